#include "input/stream/entities.hpp"

#include <array>
#include <charconv>
#include <string>
#include <unordered_map>

#include "input/stream/ascii.hpp"
#include "input/stream/charset.hpp"

namespace mpindex {
namespace {

constexpr std::size_t longest_entity = 32;
constexpr std::size_t longest_without_semicolon = 6;

using EntityTable = std::unordered_map<std::string_view, std::string>;

[[gnu::noinline]] EntityTable make_entity_table() {
    std::string_view list =
#include "input/stream/entity_names.inc"
        ;
    EntityTable table;
    while (!list.empty()) {
        std::string_view codes = ascii::take_until(list, ' ');
        std::string& text = table[ascii::take_until(codes, '=')];
        while (!codes.empty()) {
            const std::string_view code = ascii::take_until(codes, '+');
            std::uint32_t code_point = 0;
            std::from_chars(code.data(), code.data() + code.size(), code_point, 16);
            std::array<char, 4> bytes{};
            char* end = bytes.data();
            append_code_point(code_point, end);
            text.append(bytes.data(), end);
        }
    }
    return table;
}

/// HTML reads the numbers of C1 controls as bytes of windows-1252.
[[gnu::noinline]] void append_as_windows_1252(std::uint32_t number, char*& out) {
    static const std::array<std::string, 32> texts = [] {
        std::array<std::string, 32> all;
        const std::unique_ptr<Transcoder> transcoder = Transcoder::open("windows-1252");
        for (std::size_t i = 0; i < all.size(); ++i) {
            Bytes text;
            transcoder->convert(std::string(1, static_cast<char>(0x80 + i)), true, text);
            all[i] = text.view();
        }
        return all;
    }();
    out = std::copy(texts[number - 0x80].begin(), texts[number - 0x80].end(), out);
}

std::size_t decode_numeric(std::string_view text, char*& out) {
    const bool is_hex = text.size() > 2 && ascii::lower(text[2]) == 'x';
    const char* const text_end = text.data() + text.size();
    std::uint32_t number = 0;  // stays so if it overflows
    const auto [end, error] = std::from_chars(text.data() + (is_hex ? 3 : 2), text_end, number, is_hex ? 16 : 10);
    if (error == std::errc::invalid_argument) return 0;
    if (number >= 0x80 && number < 0xA0) {
        append_as_windows_1252(number, out);
    } else {
        const bool is_character = number != 0 && number <= 0x10FFFF && (number < 0xD800 || number > 0xDFFF);
        append_code_point(is_character ? number : 0xFFFD, out);
    }
    return static_cast<std::size_t>(end - text.data()) + (end < text_end && *end == ';' ? 1 : 0);
}

[[gnu::noinline]] std::size_t decode_named(std::string_view text, char*& out) {
    static const EntityTable table = make_entity_table();
    std::string_view name = text.substr(1, longest_entity);
    std::size_t size = 0;
    while (size < name.size() && (ascii::is_letter(name[size]) || ascii::is_digit(name[size]))) ++size;
    const bool is_closed = size < name.size() && name[size] == ';';
    for (name = name.substr(0, is_closed ? size + 1 : std::min(size, longest_without_semicolon)); name.size() > 1;
         name = name.substr(0, std::min(name.size() - 1, longest_without_semicolon))) {
        if (const auto found = table.find(name); found != table.end()) {
            out = std::copy(found->second.begin(), found->second.end(), out);
            return name.size() + 1;
        }
    }
    return 0;
}

}  // namespace

[[gnu::flatten]] std::size_t decode_entity(std::string_view text, char*& out) {
    const auto take = [&](std::string_view entity, std::string_view decoded) {
        out = std::copy(decoded.begin(), decoded.end(), out);
        return entity.size();
    };
    // These five are nearly all that pages use.
    if (text.starts_with("&lt;")) return take("&lt;", "<");
    if (text.starts_with("&gt;")) return take("&gt;", ">");
    if (text.starts_with("&amp;")) return take("&amp;", "&");
    if (text.starts_with("&quot;")) return take("&quot;", "\"");
    if (text.starts_with("&nbsp;")) return take("&nbsp;", "\xC2\xA0");
    const std::size_t size = text.starts_with("&#") ? decode_numeric(text, out) : decode_named(text, out);
    return size > 0 ? size : take("&", "&");
}

}  // namespace mpindex
