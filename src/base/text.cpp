#include "base/text.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>

namespace mpindex {

std::string printable(std::string_view text) {
    std::string safe;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        const bool c1_control =
            byte == 0xC2 && i + 1 < text.size() && (static_cast<unsigned char>(text[i + 1]) & 0xE0) == 0x80;
        if (byte == '\t') {
            safe += "\\t";
        } else if (byte == '\n') {
            safe += "\\n";
        } else if (byte == '\r') {
            safe += "\\r";
        } else if (c1_control) {
            safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[++i]));
        } else if (byte < 0x20 || byte == 0x7F) {
            safe += fmt::format("\\x{:02x}", byte);
        } else {
            safe += text[i];
        }
    }
    return safe;
}

std::string unescaped(std::string_view text) {
    std::string raw;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::string_view escape = text[i] == '\\' ? text.substr(i + 1, 3) : "";
        const char* const end = escape.data() + escape.size();
        unsigned code = 0;
        if (const std::size_t named = std::string_view("tnr").find_first_of(escape.substr(0, 1));
            named != std::string_view::npos) {
            raw += "\t\n\r"[named];
            ++i;
        } else if (escape.size() == 3 && escape[0] == 'x' &&
                   std::from_chars(escape.data() + 1, end, code, 16).ptr == end && code < 0xA0) {
            if (code >= 0x80) raw += '\xC2';
            raw += static_cast<char>(code);
            i += 3;
        } else {
            raw += text[i];
        }
    }
    return raw;
}

std::string with_commas(std::uint64_t number) {
    return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string safe_for_terminal(std::string_view text) {
    std::string safe;
    for (std::size_t end = 0; (end = text.find_first_of("\n\t")) != std::string_view::npos;) {
        safe += printable(text.substr(0, end)) + text[end];
        text.remove_prefix(end + 1);
    }
    return safe + printable(text);
}

std::string table_cell(std::string_view text) {
    if (text.size() < 2 || std::string_view("=+-@\"").find(text[0]) == std::string_view::npos) return printable(text);
    return fmt::format("\\x{:02x}{}", static_cast<unsigned>(text[0]), printable(text.substr(1)));
}

std::string counted(std::uint64_t number, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string human_bytes(std::uint64_t bytes) {
    if (bytes < 1000) return fmt::format("{} B", bytes);
    constexpr std::array units{"kB", "MB", "GB", "TB", "PB", "EB"};
    double amount = static_cast<double>(bytes) / 1000;
    std::size_t unit = 0;
    for (; amount >= 1000; ++unit) amount /= 1000;
    return fmt::format("{:.1f} {}", amount, units[unit]);
}

}  // namespace mpindex
