#include "input/formats/html.hpp"

#include <array>
#include <bit>

#include "input/stream/ascii.hpp"
#include "input/stream/entities.hpp"

namespace mpindex {
namespace {

enum class TagKind : std::uint8_t {
    block,
    inline_text,
    hidden,   ///< its content is not markup, and not text
    literal,  ///< its content is not markup, but text
};

/// The kinds of tags, by their lower-case names packed into a word. No name that matters is longer.
class TagTable {
public:
    constexpr TagTable() {
        std::string_view inline_names =
            "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q s samp small span "
            "strike strong sub sup time tt u var wbr";
        while (!inline_names.empty()) add(ascii::take_until(inline_names, ' '), TagKind::inline_text);
        add("script", TagKind::hidden);
        add("style", TagKind::hidden);
        add("title", TagKind::literal);
        add("textarea", TagKind::literal);
    }

    [[nodiscard]] constexpr TagKind kind_of(std::uint64_t name) const {
        const std::size_t slot = slot_of(name);
        return static_cast<TagKind>(kinds_[slot] & -static_cast<int>(names_[slot] == name));
    }

private:
    /// The multiplier gives each name a slot of its own; `add` does not compile otherwise.
    static constexpr std::size_t slot_of(std::uint64_t name) { return name * 0x1D3B993F79490EAB >> 57; }

    constexpr void add(std::string_view name, TagKind kind) {
        std::uint64_t word = 0;
        for (std::size_t i = 0; i < name.size(); ++i) word |= static_cast<std::uint64_t>(name[i]) << 8 * i;
        if (names_[slot_of(word)] != 0) throw std::logic_error("two tag names share a slot");
        names_[slot_of(word)] = word;
        kinds_[slot_of(word)] = static_cast<std::uint8_t>(kind);
    }

    std::array<std::uint64_t, 128> names_{};
    std::array<std::uint8_t, 128> kinds_{};
};

constexpr TagTable tag_table;

constexpr bool ends_tag_name(char c) {
    return ascii::is_space(c) || c == '/' || c == '>';
}

/// The 57 or more bits from `position` on.
std::uint64_t bits_at(const std::uint64_t* words, std::size_t position) {
    return load<std::uint64_t>(reinterpret_cast<const char*>(words) + position / 8) >> position % 8;
}

std::size_t next_bit(const std::uint64_t* words, std::size_t position) {
    for (;; position += 56) {
        if (const std::uint64_t bits = bits_at(words, position); bits != 0) [[likely]] {
            return position + std::countr_zero(bits);
        }
    }
}

/// One pass over a page. Positions never pass the page's size, where the bit maps have a stop.
class StripPass {
public:
    StripPass(std::string_view page, Markup markup, const MarkupBits& bits, char* out)
        : page_(page),
          specials_(bits.specials.data()),
          closers_(bits.closers.data()),
          doubtful_(bits.doubtful.data()),
          is_sgml_(markup == Markup::sgml),
          is_html_(markup == Markup::html),
          text_start_(out),
          title_end_(out) {}

    /// Returns the end of the text.
    char* run() {
        // Locals, since the compiler must assume that writing text changes any member.
        const std::string_view page = page_;
        const std::uint64_t* const specials = specials_;
        const std::uint64_t* const closers = closers_;
        const std::uint64_t* const doubtful = doubtful_;
        const std::size_t fast_end = is_sgml_ ? 0 : page.size() - std::min(page.size(), short_text);
        char* out = text_start_;
        for (std::size_t at = 0;;) {
            const std::size_t special = next_bit(specials, at);
            if (special - at <= short_text && at < fast_end) [[likely]] {
                std::memcpy(out, &page[at], short_text);
            } else {
                std::memcpy(out, page.data() + at, special - at);
            }
            out += special - at;
            at = special;
            if (at < fast_end && page[at] == '<') [[likely]] {
                const std::size_t name = at + 1 + (page[at + 1] == '/' ? 1 : 0);
                const std::size_t end = ascii::is_letter(page[name]) ? next_bit(closers, at) : page.size();
                const TagKind kind = kind_at(&page[name]);
                if (kind <= TagKind::inline_text && end < page.size() && (bits_at(doubtful, end) & 1) == 0) [[likely]] {
                    *out = '\n';
                    out += kind == TagKind::block ? 1 : 0;
                    at = end + 1;
                    continue;
                }
            }
            if (at == page.size()) return out;
            out_ = out;
            at = page[at] == '&' ? at + decode_entity(page.substr(at), out_) : pass_markup(at);
            out = out_;
        }
    }

    [[nodiscard]] const char* title_end() const { return title_end_; }

private:
    static constexpr std::size_t short_text = 32;
    static constexpr std::string_view cdata_start = "<![CDATA[";

    /// Reads 9 bytes. The name ends at the first byte that is not a letter, found for all 8 at once.
    static TagKind kind_at(const char* name) {
        constexpr std::uint64_t ones = 0x0101010101010101;
        const std::uint64_t lower = load<std::uint64_t>(name) | 0x20 * ones;
        const std::uint64_t seven_bits = lower & 0x7F * ones;
        const std::uint64_t letters = (seven_bits + (0x80 - 'a') * ones) & ~(seven_bits + (0x7F - 'z') * ones) & ~lower;
        const std::uint64_t others = ~letters & 0x80 * ones;
        const TagKind kind = tag_table.kind_of(lower & (((others & -others) >> 7) - 1));
        const auto after = static_cast<std::uint8_t>(name[std::countr_zero(others) / 8]);
        constexpr std::uint64_t name_ends = 1ULL << '>' | 1ULL << '/' | 1ULL << ' ' | 0x1FULL << '\t';
        const std::uint64_t is_whole_name = name_ends >> (after & 63) & static_cast<std::uint64_t>(after < 64);
        return static_cast<TagKind>(static_cast<std::uint64_t>(kind) & -is_whole_name);
    }

    [[nodiscard]] char byte_at(std::size_t position) const { return position < page_.size() ? page_[position] : '\0'; }
    [[nodiscard]] std::size_t after(std::size_t position) const { return std::min(position + 1, page_.size()); }

    /// Handles the `<` at `at`, whatever follows it, and returns where to go on.
    [[gnu::noinline]] std::size_t pass_markup(std::size_t at) {
        const std::string_view rest = page_.substr(at);
        const bool is_closing = rest.starts_with("</");
        const std::size_t name = at + (is_closing ? 2 : 1);
        if (rest.starts_with("<!--")) return pass_comment(at);
        if (rest.starts_with(cdata_start) && (!is_html_ || is_in_foreign_element(at)))
            return pass_cdata(at, page_.size());
        const bool is_tag = ascii::is_letter(byte_at(name));
        const bool is_declaration =
            !is_tag && (is_closing ? rest.size() > 2 : byte_at(name) == '!' || byte_at(name) == '?');
        if ((!is_tag && !is_declaration) || (is_sgml_ && !is_plainly_tag(name))) return keep_as_text(at);
        const std::size_t end = is_tag && !is_sgml_ ? find_tag_end(name) : next_bit(closers_, at);
        if (is_declaration || end == page_.size()) return after(end);

        std::array<char, 9> padded{};
        page_.copy(padded.data(), padded.size(), name);
        const TagKind kind = kind_at(padded.data());
        if (kind != TagKind::inline_text) *out_++ = '\n';
        if (is_closing || page_[end - 1] == '/' || kind <= TagKind::inline_text) return end + 1;
        const std::string_view tag = page_.substr(name, page_.find_first_of("> \t\r\n\f\v/", name) - name);
        if (kind == TagKind::hidden) return pass_hidden(tag, end + 1);
        return is_sgml_ ? end + 1 : pass_literal(tag, end + 1);
    }

    std::size_t keep_as_text(std::size_t at) {
        *out_++ = '<';
        return at + 1;
    }

    /// A name, and then `>` before any other `<`.
    [[nodiscard]] bool is_plainly_tag(std::size_t name) const {
        const std::size_t end = name + find_any(page_.substr(name), '<', '>', '>');
        if (byte_at(end) != '>') return false;
        const std::string_view inside = page_.substr(name, end - name);
        const std::string_view word =
            inside.substr(0, std::find_if(inside.begin(), inside.end(), ends_tag_name) - inside.begin());
        if (word.starts_with('!') || word.starts_with('?')) return true;
        const bool is_name = !word.empty() && std::all_of(word.begin(), word.end(), [](char c) {
            return ascii::is_letter(c) || ascii::is_digit(c) || c == '-' || c == '_' || c == ':' || c == '.';
        });
        // In `a <b and c> d` the words are text; a real tag has attributes with values, or hardly any.
        const std::string_view attributes = ascii::trim(inside.substr(word.size()));
        return is_name && (attributes.find('=') != ascii::npos || attributes.find_first_of(" \n") == ascii::npos);
    }

    /// The standard's states between a tag's name and its `>`.
    [[nodiscard]] std::size_t find_tag_end(std::size_t at) const {
        while (at < page_.size() && !ends_tag_name(page_[at])) ++at;
        for (bool has_name = false; at < page_.size() && page_[at] != '>';) {
            const char c = page_[at++];
            if (c != '=' || !has_name) {
                has_name = c != '/' && (has_name || !ascii::is_space(c));
                continue;
            }
            has_name = false;
            while (ascii::is_space(byte_at(at))) ++at;
            if (byte_at(at) == '"' || byte_at(at) == '\'') {
                at = after(std::min(page_.find(page_[at], at + 1), page_.size()));
            } else {
                while (at < page_.size() && !ascii::is_space(page_[at]) && page_[at] != '>') ++at;
            }
        }
        return at;
    }

    std::size_t pass_comment(std::size_t at) {
        std::size_t end = at;
        while (!lacks_comment_end_ && (end = next_bit(closers_, end + 1)) < page_.size()) {
            const std::string_view comment = page_.substr(at, end - at);
            if (comment.ends_with("--") || (comment.size() >= 7 && comment.ends_with("--!"))) return end + 1;
        }
        lacks_comment_end_ = true;
        return is_sgml_ ? keep_as_text(at) : page_.size();
    }

    std::size_t pass_cdata(std::size_t at, std::size_t limit) {
        const std::string_view rest = page_.substr(0, limit).substr(at + cdata_start.size());
        const std::string_view text = rest.substr(0, rest.find("]]>"));
        out_ = std::copy(text.begin(), text.end(), out_);
        return std::min(static_cast<std::size_t>(text.data() - page_.data()) + text.size() + 3, limit);
    }

    /// Whether `end` lies in <svg> or <math>, which follow XML's rules even in HTML.
    bool is_in_foreign_element(std::size_t end) {
        for (std::size_t& at = foreign_counted_to_; (at = next_bit(specials_, at)) < end; ++at) {
            const bool is_closing = byte_at(at + 1) == '/';
            const std::size_t name = after(at + (is_closing ? 1 : 0));
            if (page_[at] != '<' || !(is_name_at(name, "svg") || is_name_at(name, "math"))) continue;
            if (foreign_tag_end_ <= at) foreign_tag_end_ = next_bit(closers_, at);
            if (is_closing) {
                foreign_depth_ -= foreign_depth_ > 0 ? 1 : 0;
            } else if (page_[foreign_tag_end_ - 1] != '/') {
                ++foreign_depth_;
            }
        }
        return foreign_depth_ > 0;
    }

    [[nodiscard]] bool is_name_at(std::size_t at, std::string_view tag) const {
        return ascii::starts(page_.substr(at), tag) && ends_tag_name(byte_at(at + tag.size()));
    }

    /// The next `</tag`, or the page's size. In a script, `<!-- <script>` makes the end tag after it part of the
    /// script.
    [[nodiscard]] std::size_t find_end_tag(std::string_view tag, std::size_t at) {
        const bool is_script = ascii::same(tag, "script");
        std::size_t comment_end = 0;
        bool is_nested = false;
        for (; (at = next_bit(specials_, at)) < page_.size(); ++at) {
            if (page_[at] != '<') continue;
            if (byte_at(at + 1) == '/' && is_name_at(at + 2, tag)) {
                if (!std::exchange(is_nested, false) || at >= comment_end) break;
            } else if (is_script && at >= comment_end && page_.substr(at).starts_with("<!--")) {
                if (next_comment_end_ < at + 2) next_comment_end_ = page_.find("-->", at + 2);
                comment_end = next_comment_end_;
                is_nested = false;
            } else if (at < comment_end && is_name_at(at + 1, tag)) {
                is_nested = true;
            }
        }
        return at;
    }

    /// In newswire, <STYLE> without an end tag is only another tag.
    std::size_t pass_hidden(std::string_view tag, std::size_t at) {
        if (is_sgml_ && lacks_end_tag_) return at;
        const std::size_t end = find_end_tag(tag, at);
        if (!is_sgml_ || end < page_.size()) return end;
        lacks_end_tag_ = true;
        return at;
    }

    /// A browser would show the rest of the page, tags and all, after a <title> that never closes. Here it is markup.
    std::size_t pass_literal(std::string_view tag, std::size_t at) {
        const std::size_t end = lacks_end_tag_ ? page_.size() : find_end_tag(tag, at);
        lacks_end_tag_ = end == page_.size();
        if (lacks_end_tag_) return at;
        const bool is_title = !has_title_ && ascii::same(tag, "title") && !is_in_foreign_element(at);
        char* const start = out_;
        while (at < end) {
            if (page_[at] == '&') {
                at += decode_entity(page_.substr(at, end - at), out_);
            } else if (!is_html_ && page_.substr(at, end - at).starts_with(cdata_start)) {
                at = pass_cdata(at, end);
            } else {
                *out_++ = page_[at++];
            }
        }
        if (is_title) move_title_to_front(start);
        return end;
    }

    /// Each run of white space in it becomes one space, as in a browser, so that it can serve as an exact value.
    void move_title_to_front(char* title) {
        std::replace_if(title, out_, ascii::is_space, ' ');
        out_ = std::unique(title, out_, [](char a, char b) { return a == ' ' && b == ' '; });
        title_end_ = std::rotate(text_start_, title, out_);
        has_title_ = true;
    }

    std::string_view page_;
    const std::uint64_t* specials_;
    const std::uint64_t* closers_;
    const std::uint64_t* doubtful_;
    bool is_sgml_;
    bool is_html_;
    char* text_start_;
    char* title_end_;
    char* out_ = nullptr;
    bool has_title_ = false;
    // No stretch is searched twice, so that time stays linear.
    bool lacks_comment_end_ = false;
    std::size_t next_comment_end_ = 0;
    bool lacks_end_tag_ = false;
    std::size_t foreign_counted_to_ = 0;
    std::size_t foreign_tag_end_ = 0;
    std::size_t foreign_depth_ = 0;
};

}  // namespace

std::size_t MarkupStripper::strip(std::string_view page, Markup markup, Bytes& out) {
    if (page.empty()) return out.size();
    find_markup(page, bits_);
    StripPass pass(page, markup, bits_, out.room(page.size() + page.size() / 5));
    out.set_end(pass.run());
    return static_cast<std::size_t>(pass.title_end() - out.data());
}

}  // namespace mpindex
