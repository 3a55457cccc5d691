#include "input/key_names.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/text.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {

bool is_among(std::string_view name, std::span<const std::string_view> names) {
    return std::ranges::any_of(names, [&](std::string_view one) { return ascii::same(one, name); });
}

bool is_among(std::string_view name, std::span<const std::string> names) {
    return std::ranges::any_of(names, [&](std::string_view one) { return ascii::same(one, name); });
}

bool sounds_like_id(std::string_view name) {
    std::size_t start = name.find_last_of("_-. @") + 1;
    for (std::size_t i = start + 1; i < name.size(); ++i) {
        const bool starts_word = ascii::lower(name[i]) != name[i] && ascii::lower(name[i - 1]) == name[i - 1];
        if (starts_word) start = i;
    }
    const std::string_view word = name.substr(start);
    if (ascii::is_one_of(word, {"id", "uid", "uuid", "guid", "identifier", "pmid"}) || is_among(name, known_id_keys))
        return true;
    return word.size() > 2 && ascii::same(word.substr(word.size() - 2), "id") &&
           ascii::is_one_of(word.substr(0, word.size() - 2),
                            {"article", "doc", "document", "item", "page", "paper", "passage", "post", "record"});
}

bool is_misspelling(std::string_view one, std::string_view other) {
    constexpr std::size_t shortest = 4;  // HL and HT are two tags
    if (one.size() < other.size()) std::swap(one, other);
    if (one.size() < shortest) return false;
    while (!other.empty() && ascii::lower(one.front()) == ascii::lower(other.front())) {
        one.remove_prefix(1);
        other.remove_prefix(1);
    }
    while (!other.empty() && ascii::lower(one.back()) == ascii::lower(other.back())) {
        one.remove_suffix(1);
        other.remove_suffix(1);
    }
    if (one.size() == 1) return !ascii::is_digit(one[0]);
    return one.size() == 2 && ascii::same(std::string{one[1], one[0]}, other);
}

std::optional<std::size_t> column_numbered(std::string_view name) {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
    if (error != std::errc() || end != name.data() + name.size() || number == 0) return std::nullopt;
    return number - 1;
}

std::string quoted_names(std::span<const std::string> names) {
    constexpr std::size_t most = 30;
    std::string list = names.empty() ? "none" : "";
    for (const std::string& name : names.first(std::min(names.size(), most))) {
        list += fmt::format("{}'{}'", list.empty() ? "" : ", ", printable(name.substr(0, 60)));
    }
    return names.size() > most ? list + ", ..." : list;
}

}  // namespace mpindex
