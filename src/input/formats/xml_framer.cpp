#include "input/formats/xml.hpp"
#include "input/formats/xml_dialect.hpp"
#include "input/key_names.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/scan.hpp"

namespace mpindex {
namespace {

class XmlFramer final : public Framer {
public:
    explicit XmlFramer(const Dialect& dialect) : is_known_(dialect.root != XmlRoot::unknown) {
        const std::span<const std::string_view> known = keys_under(dialect.root).records;
        record_tags_.assign(known.begin(), known.end());
        if (!dialect.record_tag.empty()) record_tags_ = {dialect.record_tag};
    }

private:
    enum class Token : std::uint8_t { open, close, empty, other };

    static constexpr std::size_t longest_name = 256;

    Frame next(Window& window, std::uint64_t /*end*/) override {
        if (window.ahead().empty()) return last_frame();
        if (window.ahead()[0] != '<') return pass_text(window) && !is_known_ ? Frame::stray_text : Frame::filler;
        const std::string name(name_ahead(window));
        const bool is_record = is_among(name, record_tags_);
        const bool is_below_known_root = is_known_ && depth_ == 1;
        const Token token = pass_markup(window);
        if (token == Token::close && depth_ > 0) --depth_;
        if (token == Token::close || token == Token::other) return Frame::filler;
        if (!is_record && !is_below_known_root) {
            depth_ += token == Token::open ? 1 : 0;
            return Frame::filler;
        }
        has_records_ = true;
        const Frame frame = token == Token::open ? pass_element(window, name) : Frame::record;
        if (frame != Frame::record || is_record) return frame;
        return name == "siteinfo" ? Frame::filler : Frame::not_document;
    }

    Frame last_frame() {
        const bool has_records = std::exchange(has_records_, true) || is_known_;
        if (std::exchange(depth_, 0) > 0 && has_records) return Frame::cut_xml;
        return has_records ? Frame::end : Frame::no_xml_record;
    }

    /// Moves past the end tag of an element that has just opened.
    Frame pass_element(Window& window, std::string_view name) {
        std::uint64_t depth = 1;
        bool holds_its_kind = false;
        while (pass_to_markup(window)) {
            const bool is_same = ascii::same(name_ahead(window), name);
            const std::string_view rest = window.ahead(2);
            if (!is_same && !rest.starts_with("<!") && !rest.starts_with("<?")) {
                window.advance(1, 0);
                continue;
            }
            const Token token = pass_markup(window);
            if (token == Token::close && --depth == 0) return Frame::record;
            depth += token == Token::open ? 1 : 0;
            holds_its_kind |= token == Token::open;
        }
        depth_ = 0;  // one report of the cut is enough
        return holds_its_kind ? Frame::runaway_xml : Frame::cut_xml;
    }

    static std::string_view name_ahead(Window& window) {
        const std::string_view rest = window.ahead(longest_name).substr(0, longest_name);
        return xml_name_at(rest.substr(rest.starts_with("</") ? 2 : 1));
    }

    static bool pass_to_markup(Window& window) {
        for (std::string_view rest; !(rest = window.ahead()).empty();) {
            const std::size_t tag = rest.find('<');
            window.advance(std::min(tag, rest.size()));
            if (tag != ascii::npos) return true;
        }
        return false;
    }

    /// Returns whether it was more than white space.
    static bool pass_text(Window& window) {
        bool has_text = false;
        for (std::string_view rest; !(rest = window.ahead()).empty() && rest[0] != '<';) {
            rest = rest.substr(0, rest.find('<'));
            has_text |= !ascii::trim_front(rest).empty();
            window.advance(rest.size());
        }
        return has_text;
    }

    static void pass_through(Window& window, std::string_view end) {
        for (std::string_view rest; (rest = window.ahead(end.size())).size() >= end.size();) {
            const std::size_t found = rest.find(end);
            if (found != ascii::npos) return window.advance(found + end.size());
            window.advance(rest.size() - end.size() + 1);
        }
        window.advance(window.ahead().size());
    }

    /// Moves over what starts with the `<` at the cursor. A tag that the file cuts short counts as opening.
    static Token pass_markup(Window& window) {
        const std::string_view start = window.ahead(std::string_view("<![CDATA[").size());
        const std::string_view end = start.starts_with("<!--")        ? "-->"
                                     : start.starts_with("<![CDATA[") ? "]]>"
                                     : start.starts_with("<?")        ? "?>"
                                     : start.starts_with("<!")        ? ">"
                                                                      : "";
        if (!end.empty()) {
            pass_through(window, end);
            return Token::other;
        }
        const bool is_close = start.starts_with("</");
        for (std::string_view rest; !(rest = window.ahead()).empty();) {
            const std::size_t stop = find_any(rest, '>', '"', '\'');
            window.advance(stop);
            if (stop == rest.size()) continue;
            const bool is_empty = window.previous() == '/';
            window.advance(1, 0);
            if (rest[stop] == '>') return is_close ? Token::close : is_empty ? Token::empty : Token::open;
            pass_through(window, rest[stop] == '"' ? "\"" : "'");
        }
        return is_close ? Token::other : Token::open;
    }

    std::vector<std::string> record_tags_;
    bool is_known_;
    std::uint64_t depth_ = 0;  // of the elements around the records
    bool has_records_ = false;
};

}  // namespace

std::unique_ptr<Framer> xml_framer(const Dialect& dialect) {
    return std::make_unique<XmlFramer>(dialect);
}

}  // namespace mpindex
