#include "analysis/word_breaker.hpp"

#include <algorithm>

namespace mpindex {
namespace {

constexpr char32_t text_selector = 0xFE0E;
constexpr char32_t emoji_selector = 0xFE0F;
constexpr char32_t keycap = 0x20E3;
constexpr char32_t first_tag = 0xE0020;
constexpr char32_t cancel_tag = 0xE007F;

constexpr Roles pictographs{Role::pictograph, Role::pictographic_letter};
constexpr Roles alphanumerics{letters, Role::digit};

/// Stands on one character; past the end, on a separator.
class CharacterCursor {
public:
    CharacterCursor(const Alphabet& alphabet, std::string_view text)
        : alphabet_(&alphabet), begin_(text.data()), at_(begin_), end_(begin_ + text.size()) {
        step();
    }

    [[nodiscard]] Role role() const { return current_.role; }
    [[nodiscard]] char32_t code() const { return current_.code; }
    [[nodiscard]] bool on(Roles roles) const { return roles.has(current_.role); }

    /// The text before the cursor.
    [[nodiscard]] Word passed() const { return {{begin_, at_}, changes_ != 0}; }

    [[gnu::always_inline]] void step() {
        changes_ |= current_.code ^ current_.folded;
        at_ += current_.size;
        current_ = at_ < end_ ? alphabet_->read(at_, end_) : Character{};
    }

    [[gnu::always_inline]] void skip(Roles roles) {
        while (on(roles)) step();
    }

    /// Passes one character with its extenders, and returns its role.
    Role pass() {
        const Role passed_role = role();
        do step();
        while (on(extenders));
        return passed_role;
    }

    bool take(char32_t wanted) {
        if (code() != wanted) return false;
        step();
        return true;
    }

    [[nodiscard]] bool on_emoji_extender() const {
        return on(extenders) && code() != text_selector && code() != emoji_selector;
    }

private:
    const Alphabet* alphabet_;
    const char* begin_;
    const char* at_;
    const char* end_;
    Character current_;
    char32_t changes_ = 0;
};

/// What may follow the characters of a word so far.
struct Continuations {
    Roles direct{alphanumerics, Role::connector};
    Roles middles{};  // punctuation that joins if one of `after_middle` comes next
    Roles after_middle{};
};

Continuations continuations_after(Role role) {
    using enum Role;
    if (letters.has(role)) return {.middles = {mid_letter, mid_either, single_quote}, .after_middle = letters};
    if (role == digit) return {.middles = {mid_digit, mid_either, single_quote}, .after_middle = digit};
    if (role == katakana) return {.direct = {katakana, connector}};
    if (role == connector) return {.direct = {alphanumerics, katakana, connector}};
    return {};
}

/// Rules WB4 to WB13b.
Word match_word(CharacterCursor cursor) {
    while (cursor.on(Role::connector)) cursor.pass();
    if (!cursor.on({alphanumerics, Role::katakana})) return {};
    bool after_middle = false;
    for (;;) {
        const Role last = cursor.pass();
        // Lucene lets a Hebrew letter take a quote only if punctuation did not lead to it.
        const bool takes_quote = last == Role::hebrew_letter && !after_middle;
        Continuations next = continuations_after(last);
        if (takes_quote && cursor.on(Role::single_quote)) {
            next = continuations_after(cursor.pass());
        } else if (takes_quote && cursor.on(Role::double_quote)) {
            const Word before = cursor.passed();
            cursor.pass();
            if (!cursor.on(Role::hebrew_letter)) return before;
            cursor.pass();
            next = {};
        }
        after_middle = cursor.on(next.middles);
        if (after_middle) {
            const Word before = cursor.passed();
            cursor.pass();
            if (!cursor.on(next.after_middle)) return before;
        } else if (!cursor.on(next.direct)) {
            return cursor.passed();
        }
    }
}

/// Pictographs and skin tones, linked by zero-width joiners, or one that a tag sequence follows.
Word match_emoji(CharacterCursor cursor) {
    Word emoji;
    for (;;) {
        const bool first = emoji.text.empty();
        const bool skin_tone = cursor.on(Role::skin_tone);
        cursor.skip(Role::zero_width_joiner);
        if (!skin_tone && !cursor.on(pictographs)) return emoji;
        bool joined = false;
        for (cursor.step(); cursor.on_emoji_extender(); cursor.step()) joined = cursor.on(Role::zero_width_joiner);
        emoji = cursor.passed();
        if (joined && cursor.on(pictographs)) continue;
        if (skin_tone || !cursor.take(emoji_selector)) return emoji;
        emoji = cursor.passed();
        if (first && cursor.code() >= first_tag && cursor.code() < cancel_tag) {
            while (cursor.code() >= first_tag && cursor.code() < cancel_tag) cursor.step();
            return cursor.take(cancel_tag) ? cursor.passed() : emoji;
        }
        if (!cursor.on(Role::zero_width_joiner)) return emoji;
        cursor.step();
    }
}

Word match_keycap(CharacterCursor cursor) {
    bool capped = false;
    for (cursor.step(); cursor.on_emoji_extender(); cursor.step()) capped |= cursor.code() == keycap;
    const Word unselected = capped ? cursor.passed() : Word{};
    if (!cursor.take(emoji_selector) || !cursor.take(keycap)) return unselected;
    while (cursor.on_emoji_extender()) cursor.step();
    return cursor.passed();
}

/// The longest word at the very start of `text`; empty if there is none.
Word match(const Alphabet& alphabet, std::string_view text) {
    CharacterCursor cursor(alphabet, text);
    switch (cursor.role()) {
        case Role::letter:
        case Role::hebrew_letter:
        case Role::digit:
        case Role::katakana:
        case Role::connector:
            return match_word(cursor);
        case Role::pictographic_letter:
            return std::ranges::max(match_word(cursor), match_emoji(cursor), {},
                                    [](const Word& word) { return word.text.size(); });
        case Role::pictograph:
        case Role::skin_tone:
        case Role::zero_width_joiner:
            return match_emoji(cursor);
        case Role::keycap_base:
            return match_keycap(cursor);
        case Role::regional_indicator:
            cursor.pass();
            return cursor.pass() == Role::regional_indicator ? cursor.passed() : Word{};
        case Role::southeast_asian:
        case Role::southeast_asian_mark:
            cursor.skip({Role::southeast_asian, extenders});
            return cursor.passed();
        case Role::ideograph:
            cursor.pass();
            return cursor.passed();
        default:
            return {};
    }
}

/// True if `text` is one ideograph, or just letters, digits and connectors after a letter or digit, as nearly every
/// piece is.
bool is_plain_word(const Alphabet& alphabet, std::string_view text, Word& word) {
    CharacterCursor cursor(alphabet, text);
    if (cursor.on(alphanumerics)) {
        cursor.skip({alphanumerics, Role::connector, extenders});
    } else if (cursor.on(Role::ideograph)) {
        cursor.step();
    }
    word = cursor.passed();
    return word.text.size() == text.size();
}

std::string_view within_limit(std::string_view text) {
    std::size_t units = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (!is_continuation_byte(text[i])) units += static_cast<std::uint8_t>(text[i]) >= 0xF0 ? 2 : 1;
        if (units > WordBreaker::max_utf16_units) return text.substr(0, i);
    }
    return text;
}

}  // namespace

Word WordBreaker::match_in_long_text() {
    constexpr std::size_t max_bytes = 3 * max_utf16_units;
    const char* const end = rest_.data() + rest_.size();
    if (Roles{Role::connector, Role::zero_width_joiner}.has(alphabet_.read(rest_.data(), end).role)) {
        // These only lead in to a word. Trying each of a long run would read the run over and over.
        if (lead_in_end_ <= rest_.data()) {
            CharacterCursor cursor(alphabet_, rest_);
            cursor.skip({Role::connector, extenders});
            lead_in_end_ = rest_.data() + cursor.passed().text.size();
        }
        if (static_cast<std::size_t>(lead_in_end_ - rest_.data()) > max_bytes) return {};
    }
    const Word whole = match(alphabet_, whole_characters(rest_, max_bytes + 16));
    if (whole.text.size() <= max_utf16_units) return whole;
    const std::string_view allowed = whole_characters(within_limit(whole.text), max_bytes);
    if (allowed.size() == whole.text.size()) return whole;
    Word start = match(alphabet_, allowed);
    start.cut = true;
    return start;
}

Word WordBreaker::match_in_dictionary() {
    constexpr std::size_t max_run_bytes = 4096;
    while (!word_ends_.empty() && word_ends_.front() <= rest_.data()) word_ends_ = word_ends_.subspan(1);
    if (word_ends_.empty()) {
        const std::string_view run = match(alphabet_, whole_characters(rest_, max_run_bytes)).text;
        word_ends_ = dictionary_->word_ends(run);
        // Where the run may go on, its last words were chosen without what follows, and are looked at again.
        if (run.size() + U8_MAX_LENGTH > max_run_bytes) word_ends_ = word_ends_.first((word_ends_.size() * 7 + 7) / 8);
    }
    const std::string_view whole(rest_.data(), word_ends_.front());
    Word word = match(alphabet_, whole_characters(within_limit(whole), 3 * max_utf16_units));
    word.cut = word.text.size() < whole.size();
    return word;
}

[[gnu::noinline]] Word WordBreaker::match_any() {
    const Role first = alphabet_.read(rest_.data(), rest_.data() + rest_.size()).role;
    if (dictionary_ != nullptr && southeast_asians.has(first)) return match_in_dictionary();
    // The scanner makes a piece of each such character, and of each pair.
    if (first == Role::ideograph && alphabet_.language().pairs) return {rest_};
    return rest_.size() > max_utf16_units ? match_in_long_text() : match(alphabet_, rest_);
}

bool WordBreaker::find(Word& word) {
    while (!rest_.empty()) {
        if (rest_.size() > max_utf16_units || !is_plain_word(alphabet_, rest_, word)) word = match_any();
        if (!word.text.empty()) {
            rest_.remove_prefix(word.text.size());
            return true;
        }
        rest_.remove_prefix(alphabet_.read(rest_.data(), rest_.data() + rest_.size()).size);
    }
    return false;
}

}  // namespace mpindex
