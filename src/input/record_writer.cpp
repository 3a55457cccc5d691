#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>

#include "base/buffer.hpp"
#include "input/stream/ascii.hpp"
#include "mpindex/error.hpp"
#include "mpindex/records.hpp"

namespace mpindex {
namespace {

/// Sets the top bit of the first byte that JSON must escape, and of none before it.
std::uint64_t marks_of_escapes(std::uint64_t word) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    const auto below = [](std::uint64_t bytes, std::uint64_t limit) { return (bytes - ones * limit) & ~bytes; };
    return (below(word, ' ') | below(word ^ (ones * '"'), 1) | below(word ^ (ones * '\\'), 1)) & (ones << 7);
}

char* put_escaped(char* to, char byte) {
    if (byte == '"' || byte == '\\' || byte == '\n' || byte == '\t') {
        *to++ = '\\';
        *to++ = byte == '\n' ? 'n' : byte == '\t' ? 't' : byte;
    } else if (static_cast<unsigned char>(byte) < ' ') {
        to = fmt::format_to(to, "\\u{:04x}", static_cast<unsigned>(byte));
    } else {
        *to++ = byte;
    }
    return to;
}

constexpr std::size_t longest_escape = 6;

char* put_escaped(char* to, std::string_view text) {
    while (text.size() >= sizeof(std::uint64_t)) {
        const auto word = load<std::uint64_t>(text.data());
        store(to, word);
        const std::uint64_t marks = marks_of_escapes(word);
        if (marks == 0) [[likely]] {
            to += sizeof word;
            text.remove_prefix(sizeof word);
        } else {
            const auto plain = static_cast<std::size_t>(std::countr_zero(marks)) / 8;
            to = put_escaped(to + plain, text[plain]);
            text.remove_prefix(plain + 1);
        }
    }
    for (const char byte : text) to = put_escaped(to, byte);
    return to;
}

}  // namespace

void RecordWriter::quote(std::string_view value) {
    constexpr std::size_t piece_bytes = 16 << 10;
    lines_ += '"';
    for (std::size_t start = 0; start < value.size(); start += piece_bytes) {
        const std::string_view piece = value.substr(start, piece_bytes);
        const std::size_t size = lines_.size();
        lines_.resize_and_overwrite(size + longest_escape * piece.size(), [&](char* bytes, std::size_t) {
            return static_cast<std::size_t>(put_escaped(bytes + size, piece) - bytes);
        });
    }
    lines_ += '"';
}

void RecordWriter::end_value() {
    lines_ += depth_ > 0 ? ',' : '\n';
}

void RecordWriter::begin(char bracket) {
    lines_ += bracket;
    ++depth_;
}

void RecordWriter::end(char bracket) {
    if (depth_ == 0) throw UsageError("a source of records ended an object or an array that it had not begun");
    if (lines_.back() == ',') lines_.pop_back();
    lines_ += bracket;
    --depth_;
    end_value();
}

void RecordWriter::begin_object() {
    begin('{');
}

void RecordWriter::key(std::string_view name) {
    quote(name);
    lines_ += ':';
}

void RecordWriter::end_object() {
    end('}');
}

void RecordWriter::begin_array() {
    begin('[');
}

void RecordWriter::end_array() {
    end(']');
}

void RecordWriter::text(std::string_view value) {
    quote(value);
    end_value();
}

void RecordWriter::integer(std::int64_t value) {
    lines_ += fmt::format_int(value).c_str();
    end_value();
}

void RecordWriter::number(double value) {
    if (!std::isfinite(value)) return null();
    fmt::format_to(std::back_inserter(lines_), "{}", value);
    end_value();
}

void RecordWriter::boolean(bool value) {
    lines_ += value ? "true" : "false";
    end_value();
}

void RecordWriter::null() {
    lines_ += "null";
    end_value();
}

void RecordWriter::json(std::string_view value) {
    value = ascii::trim(value);
    // A blank line would not be counted as a record.
    if (value.empty()) return null();
    lines_ += value;
    std::replace(lines_.end() - std::ssize(value), lines_.end(), '\n', ' ');
    end_value();
}

bool RecordWriter::is_full() const {
    using namespace std::chrono_literals;
    constexpr std::size_t full_bytes = 1 << 20;
    return lines_.size() >= full_bytes || (!lines_.empty() && std::chrono::steady_clock::now() - start_ >= 50ms);
}

std::string_view RecordWriter::lines() const {
    if (depth_ > 0 || (!lines_.empty() && lines_.back() != '\n'))
        throw UsageError("a source of records returned in the middle of a record");
    return lines_;
}

void RecordWriter::clear() {
    lines_.clear();
    depth_ = 0;
    start_ = std::chrono::steady_clock::now();
}

}  // namespace mpindex
