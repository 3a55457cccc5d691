#pragma once

#include <algorithm>
#include <bit>
#include <string_view>

#include "codec/varint.hpp"

namespace mpindex {

/// Copies in steps of 16 bytes, which beats memcpy on short texts. Both sides need that much padding.
inline void copy_padded(char* to, const char* from, std::size_t size) {
    std::memcpy(to, from, 16);
    for (std::size_t done = 16; done < size; done += 16) std::memcpy(to + done, from + done, 16);
}

/// How many leading bytes two padded texts share.
inline std::size_t shared_prefix(std::string_view left, std::string_view right) {
    const std::size_t limit = std::min(left.size(), right.size());
    std::size_t shared = 0;
    for (; shared < limit; shared += 8) {
        const auto difference = load<std::uint64_t>(left.data() + shared) ^ load<std::uint64_t>(right.data() + shared);
        if (difference != 0) return std::min(limit, shared + std::countr_zero(difference) / 8);
    }
    return limit;
}

/// The first eight bytes of a padded text, as a number that sorts as the text does.
inline std::uint64_t sort_prefix(std::string_view text) {
    const std::uint64_t prefix = __builtin_bswap64(load<std::uint64_t>(text.data()));
    const std::size_t missing_bits = 64 - 8 * std::min<std::size_t>(text.size(), 8);
    return missing_bits == 64 ? 0 : prefix >> missing_bits << missing_bits;
}

/// Writes `text` as the length it shares with `previous`, the length of the rest, and the rest. The two lengths are
/// the halves of one byte; 15 means that the excess follows as a varint. Both texts must be padded.
inline void append_front_coded(Bytes& out, std::string_view previous, std::string_view text) {
    const std::size_t shared = shared_prefix(previous, text);
    const std::size_t rest = text.size() - shared;
    char* at = out.room(1 + 2 * max_varint_bytes + rest);
    *at++ = static_cast<char>(std::min<std::size_t>(shared, 15) << 4 | std::min<std::size_t>(rest, 15));
    if (shared >= 15) at = put_varint(at, shared - 15);
    if (rest >= 15) at = put_varint(at, rest - 15);
    copy_padded(at, text.data() + shared, rest);
    out.set_end(at + rest);
}

/// A text of a front-coded list: how many bytes it shares with the one before, and the rest.
struct FrontCoded {
    std::size_t shared;
    std::string_view rest;
};

/// Moves `in` past the text, of which it reads only the lengths.
inline FrontCoded take_front_coded(const char*& in) {
    const auto lengths = static_cast<unsigned char>(*in++);
    std::size_t shared = lengths >> 4;
    std::size_t rest = lengths & 15;
    if (shared == 15) shared += get_varint(in);
    if (rest == 15) rest += get_varint(in);
    in += rest;
    return {shared, {in - rest, rest}};
}

/// Turns `text` into the next text of a padded, front-coded list, and moves `in` past it.
[[gnu::always_inline]] inline void get_front_coded(const char*& in, Bytes& text) {
    const auto [shared, rest] = take_front_coded(in);
    text.set_end(text.data() + shared);
    char* at = text.room(rest.size());
    copy_padded(at, rest.data(), rest.size());
    text.set_end(at + rest.size());
}

/// Writes a front-coded list, remembering the last text.
class FrontCoder {
public:
    FrontCoder() { previous_.reserve(0); }

    /// `text` needs no padding.
    void append(Bytes& out, std::string_view text) {
        current_.clear();
        current_.append(text);
        append_front_coded(out, previous_.view(), current_.view());
        previous_.swap(current_);
    }
    void restart() { previous_.clear(); }
    [[nodiscard]] std::string_view previous() const { return previous_.view(); }

private:
    Bytes previous_;
    Bytes current_;
};

}  // namespace mpindex
