#include "input/word_count.hpp"

#include <charconv>

#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

class WordCounter {
public:
    void add(char byte) {
        const auto code = static_cast<std::uint8_t>(byte);
        const bool leads_unspaced_script = code == 0xE0 || (code >= 0xE3 && code <= 0xE9);
        if (!in_word_ && (ascii::is_letter(byte) || code >= 0x80)) {
            halves_ += 2;
        } else if (leads_unspaced_script) {
            ++halves_;
        }
        in_word_ = !ascii::is_space(byte);
    }

    [[nodiscard]] std::uint64_t words() const { return halves_ / 2; }

private:
    std::uint64_t halves_ = 0;
    bool in_word_ = false;
};

/// Removes what follows a backslash from `rest`, and returns a byte like the first of the character that it means.
char take_escape(std::string_view& rest) {
    const std::string_view escape = rest.substr(0, rest.starts_with('u') ? 5 : 1);
    rest.remove_prefix(escape.size());
    if (escape.size() < 5) return escape == "n" || escape == "r" || escape == "t" ? ' ' : '\\';
    unsigned unit = 0;
    std::from_chars(escape.data() + 1, escape.data() + 5, unit, 16);
    return static_cast<char>(unit < 0x80 ? unit : unit < 0x800 ? 0xC2 : 0xE0 | unit >> 12);
}

}  // namespace

std::uint64_t count_words(std::string_view text) {
    WordCounter counter;
    for (const char byte : text) counter.add(byte);
    return counter.words();
}

std::uint64_t count_json_words(std::string_view json) {
    std::uint64_t words = 0;
    for (std::string_view before; before = ascii::trim(ascii::take_until(json, '"')), !json.empty();) {
        WordCounter counter;
        bool is_alphabetic = true;
        while (!json.empty()) {
            char byte = json.front();
            json.remove_prefix(1);
            if (byte == '"') break;
            if (byte == '\\') byte = take_escape(json);
            is_alphabetic &= ascii::is_letter(byte) || (byte & 0x80) != 0;
            counter.add(byte);
        }
        if (ascii::trim_front(json).starts_with(':')) continue;
        const bool is_listed_word = is_alphabetic && !before.ends_with(':');
        if (counter.words() > 1 || is_listed_word) words += counter.words();
    }
    return words;
}

}  // namespace mpindex
