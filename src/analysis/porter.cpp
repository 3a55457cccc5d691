// M. F. Porter, "An algorithm for suffix stripping" (1980), with the author's later changes: BLI for ABLI, the LOGI
// rule, and words of two letters left alone.

#include "analysis/porter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "analysis/alphabet.hpp"

namespace mpindex {
namespace {

struct SuffixRule {
    std::string_view suffix;
    std::string_view replacement;
};

/// The rules of one step, of which only the first that fits is tried.
template <std::size_t count>
struct PorterStep {
    constexpr explicit PorterStep(const std::array<SuffixRule, count>& step_rules) : rules(step_rules) {
        for (std::size_t i = 0; i < count; ++i) {
            const std::string_view suffix = rules[i].suffix;
            by_last[suffix[suffix.size() - 1] & 31] |= 1U << i;
            by_second_last[suffix[suffix.size() - 2] & 31] |= 1U << i;
        }
    }

    std::array<SuffixRule, count> rules;
    // A bit for each rule that may fit, by the low bits of a word's last two letters.
    std::array<std::uint32_t, 32> by_last{};
    std::array<std::uint32_t, 32> by_second_last{};
};

constexpr PorterStep step_2(std::to_array<SuffixRule>({
    {"ational", "ate"}, {"tional", "tion"}, {"enci", "ence"}, {"anci", "ance"}, {"izer", "ize"},
    {"bli", "ble"},     {"alli", "al"},     {"entli", "ent"}, {"eli", "e"},     {"ousli", "ous"},
    {"ization", "ize"}, {"ation", "ate"},   {"ator", "ate"},  {"alism", "al"},  {"iveness", "ive"},
    {"fulness", "ful"}, {"ousness", "ous"}, {"aliti", "al"},  {"iviti", "ive"}, {"biliti", "ble"},
    {"logi", "log"},
}));
constexpr PorterStep step_3(std::to_array<SuffixRule>({
    {"icate", "ic"},
    {"ative"},
    {"alize", "al"},
    {"iciti", "ic"},
    {"ical", "ic"},
    {"ful"},
    {"ness"},
}));
constexpr PorterStep step_4(std::to_array<SuffixRule>({
    {"al"},
    {"ance"},
    {"ence"},
    {"er"},
    {"ic"},
    {"able"},
    {"ible"},
    {"ant"},
    {"ement"},
    {"ment"},
    {"ent"},
    {"ou"},
    {"ism"},
    {"ate"},
    {"iti"},
    {"ous"},
    {"ive"},
    {"ize"},
}));

/// A word being stemmed in place. Lucene counts UTF-16 units, and takes all beyond ASCII for consonants.
class PorterWord {
public:
    PorterWord(char* bytes, std::size_t size) : bytes_(bytes), size_(size) {}

    std::size_t stem() {
        if (size_ <= 6 && shape(size_).units <= 2) return size_;
        strip_plural();
        strip_participle();
        if (ends_with("y") && has_vowel(size_ - 1)) bytes_[size_ - 1] = 'i';
        apply(step_2, 1);
        apply(step_3, 1);
        if (ends_with("sion") || ends_with("tion")) {
            if (measure(size_ - 3) > 1) size_ -= 3;
        } else {
            apply(step_4, 2);
        }
        if (ends_with("e")) {
            const unsigned syllables = measure(size_ - 1);
            if (syllables > 1 || (syllables == 1 && !ends_short(size_ - 1))) --size_;
        }
        if (ends_with("ll") && measure(size_) > 1) --size_;
        return size_;
    }

private:
    [[nodiscard]] bool ends_with(std::string_view suffix) const {
        if (suffix.size() > size_) return false;
        for (std::size_t i = 1; i <= suffix.size(); ++i) {
            if (bytes_[size_ - i] != suffix[suffix.size() - i]) return false;
        }
        return true;
    }

    [[nodiscard]] static bool is_vowel(char byte, bool after_consonant) {
        constexpr std::uint32_t plain =
            1U << 0 | 1U << ('e' - 'a') | 1U << ('i' - 'a') | 1U << ('o' - 'a') | 1U << ('u' - 'a');
        const std::uint32_t vowels = plain | std::uint32_t{after_consonant} << ('y' - 'a');
        return (vowels >> std::min(static_cast<std::uint32_t>(byte - 'a'), 31U) & 1) != 0;
    }

    struct Shape {
        unsigned units = 0;
        unsigned measure = 0;           // how often a consonant follows a vowel
        std::uint32_t last_vowels = 0;  // a bit for each of the last units, the very last lowest
    };

    [[nodiscard]] Shape shape(std::size_t size) const {
        Shape result;
        for (std::size_t i = 0; i < size; ++i) {
            // The second byte of four stands for the second unit of a surrogate pair.
            if (i > 0 && is_continuation_byte(bytes_[i]) && static_cast<std::uint8_t>(bytes_[i - 1]) < 0xF0) continue;
            const bool vowel = is_vowel(bytes_[i], i > 0 && (result.last_vowels & 1) == 0);
            result.last_vowels = result.last_vowels << 1 | std::uint32_t{vowel};
            result.measure += (result.last_vowels & 3) == 2;
            ++result.units;
        }
        return result;
    }

    [[nodiscard]] unsigned measure(std::size_t size) const { return shape(size).measure; }

    [[nodiscard]] bool has_vowel(std::size_t size) const {
        const Shape start = shape(size);
        return start.measure > 0 || start.last_vowels != 0;
    }

    /// Consonant, vowel, consonant, the last not w, x or y: "hop", but not "snow".
    [[nodiscard]] bool ends_short(std::size_t size) const {
        const Shape start = shape(size);
        return start.units >= 3 && (start.last_vowels & 7) == 2 && (bytes_[size - 1] < 'w' || bytes_[size - 1] > 'y');
    }

    void strip_plural() {
        if (!ends_with("s")) return;
        if (ends_with("sses") || ends_with("ies")) {
            size_ -= 2;
        } else if (!ends_with("ss")) {
            --size_;
        }
    }

    void strip_participle() {
        if (ends_with("eed")) {
            if (measure(size_ - 3) > 0) --size_;
            return;
        }
        const std::size_t suffix = ends_with("ed") ? 2 : ends_with("ing") ? 3 : 0;
        if (suffix == 0 || !has_vowel(size_ - suffix)) return;
        size_ -= suffix;
        const std::string_view word(bytes_, size_);
        const std::size_t last_start = whole_characters(word, size_ - 1).size();
        const std::string_view last = word.substr(last_start);
        if (last.size() < 4 && word.substr(0, last_start).ends_with(last) && (shape(size_).last_vowels & 1) == 0) {
            if (last != "l" && last != "s" && last != "z") size_ = last_start;
        } else if (ends_with("at") || ends_with("bl") || ends_with("iz") ||
                   (measure(size_) == 1 && ends_short(size_))) {
            bytes_[size_++] = 'e';
        }
    }

    template <class Step>
    void apply(const Step& step, unsigned least_measure) {
        if (size_ < 2) return;
        for (std::uint32_t fitting = step.by_last[bytes_[size_ - 1] & 31] & step.by_second_last[bytes_[size_ - 2] & 31];
             fitting != 0; fitting &= fitting - 1) {
            const SuffixRule& rule = step.rules[static_cast<std::size_t>(std::countr_zero(fitting))];
            if (!ends_with(rule.suffix)) continue;
            if (measure(size_ - rule.suffix.size()) < least_measure) return;
            size_ -= rule.suffix.size();
            for (const char letter : rule.replacement) bytes_[size_++] = letter;
            return;
        }
    }

    char* bytes_;
    std::size_t size_;
};

}  // namespace

std::size_t porter_stem(std::string_view word, char* out) {
    std::memmove(out, word.data(), word.size());
    return PorterWord(out, word.size()).stem();
}

}  // namespace mpindex
