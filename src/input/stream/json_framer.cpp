#include "input/stream/json_framer.hpp"

#include "input/stream/ascii.hpp"
#include "input/stream/scan.hpp"

namespace mpindex {
namespace {

class JsonValueFramer final : public Framer {
    Frame next(Window& window, std::uint64_t /*end*/) override {
        const std::string_view rest = window.ahead(ascii::byte_order_mark.size());
        if (rest.empty()) return std::exchange(in_array_, false) ? Frame::unclosed_array : Frame::end;
        if (rest[0] == '{') return pass_object(window);
        if (rest.starts_with(ascii::byte_order_mark)) {
            window.advance(ascii::byte_order_mark.size(), 0);
        } else if (rest[0] == (in_array_ ? ']' : '[')) {
            in_array_ = !in_array_;
            window.advance(1, 0);
        } else if (ascii::is_space(rest[0]) || rest[0] == ',' || rest[0] == '\x1A') {
            window.advance(1, rest[0] == window.newline() ? 1 : 0);
        } else {
            return pass_other(window);
        }
        return Frame::filler;
    }

    /// A line end also ends a string, so that a missing quote spoils only its own record.
    static void pass_string(Window& window) {
        for (std::string_view rest; !(rest = window.ahead()).empty();) {
            const std::size_t stop = find_any(rest, '"', '\\', window.newline());
            window.advance(stop, 0);
            if (stop == rest.size()) continue;
            if (rest[stop] == window.newline()) return;
            window.advance(1, 0);
            if (rest[stop] == '"') return;
            rest = window.ahead();
            if (!rest.empty() && rest[0] != window.newline()) window.advance(1, 0);
        }
    }

    /// Moves over a string or any other byte, and returns its first.
    static char pass_token(Window& window, char first) {
        window.advance(1, first == window.newline() ? 1 : 0);
        if (first == '"') pass_string(window);
        return first;
    }

    Frame pass_object(Window& window) {
        std::uint64_t depth = 0;
        char last = 0;
        for (std::string_view rest; !(rest = window.ahead()).empty();) {
            // No valid object has another one where a key belongs, so this is the next record.
            if (rest[0] == '{' && depth == 1 && last != ':') return Frame::unclosed_json;
            const char token = pass_token(window, rest[0]);
            if (token == '{' || token == '[') ++depth;
            if ((token == '}' || token == ']') && --depth == 0) return Frame::record;
            if (!ascii::is_space(token)) last = token;
        }
        in_array_ = false;  // one report of the cut is enough
        return Frame::unclosed_json;
    }

    Frame pass_other(Window& window) const {
        std::uint64_t depth = 0;
        for (std::string_view rest; !(rest = window.ahead()).empty();) {
            const bool ends_element = in_array_ && (rest[0] == ',' || rest[0] == ']');
            if (depth == 0 && (rest[0] == '{' || ends_element)) break;
            const char token = pass_token(window, rest[0]);
            if (token == '[' && in_array_) ++depth;
            if (token == ']' && depth > 0) --depth;
        }
        return Frame::not_json_object;
    }

    bool in_array_ = false;
};

}  // namespace

std::unique_ptr<Framer> json_value_framer() {
    return std::make_unique<JsonValueFramer>();
}

}  // namespace mpindex
