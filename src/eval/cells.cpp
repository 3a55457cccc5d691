#include "eval/cells.hpp"

#include <charconv>
#include <cmath>
#include <string>

#include "input/stream/ascii.hpp"

namespace mpindex {

bool same_name(std::string_view a, std::string_view b) {
    const auto plain = [](std::string_view name) {
        std::string kept(name);
        std::erase_if(kept, [](char c) { return c == '_' || c == '-' || c == ' '; });
        return kept;
    };
    return ascii::same(plain(a), plain(b));
}

std::optional<std::size_t> find_name(const Cells& cells, Names names) {
    for (const std::string_view name : names) {
        const auto found = std::ranges::find_if(cells, [&](std::string_view cell) { return same_name(cell, name); });
        if (found != cells.end()) return static_cast<std::size_t>(found - cells.begin());
    }
    return std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || std::isnan(number)) return std::nullopt;
    if (end == text.data() + text.size()) return number;
    // With three digits after it, a comma might separate thousands.
    if (*end != ',' || text.data() + text.size() - end == 4 || text.size() > 64) return std::nullopt;
    std::string pointed(text);
    pointed[static_cast<std::size_t>(end - text.data())] = '.';
    return pointed.find(',') == ascii::npos ? parse_number(pointed) : std::nullopt;
}

}  // namespace mpindex
