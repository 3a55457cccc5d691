#include "index/document_names.hpp"

#include <fmt/core.h>

#include "index/format.hpp"

namespace mpindex {
namespace {

// An irregular row starts with a varint of these flags, and above them its record number less that of the row before.
constexpr std::uint64_t has_id_flag = 1;
constexpr std::uint64_t new_source_flag = 2;
constexpr unsigned row_flag_bits = 2;

// A first row has a new source, so no irregular block starts with one of these.
constexpr char narrow_lengths_mark = 0;
constexpr char wide_lengths_mark = 1;

constexpr std::size_t max_regular_id_bytes = 255;

}  // namespace

std::string numbered_id(std::string_view source, std::uint64_t record) {
    return fmt::format("{}:{}", source, record);
}

void NameEncoder::add(std::string_view id, std::string_view source, std::uint64_t record) {
    const bool new_source = size_ == 0 || source != sources_.previous() || record < record_;
    const std::uint64_t step = new_source ? record : record - record_;
    is_regular_ &= (size_++ == 0 || (!new_source && step == 1)) && !id.empty() && id.size() <= max_regular_id_bytes;
    append_varint(rows_, step << row_flag_bits | (new_source ? new_source_flag : 0) | (id.empty() ? 0 : has_id_flag));
    if (new_source) sources_.append(rows_, source);
    if (!id.empty()) ids_.append(rows_, id);
    record_ = record;
}

void NameEncoder::make_regular() {
    std::array<FrontCoded, max_block_documents> ids;
    std::size_t all_lengths = 0;
    const char* in = rows_.data();
    const std::uint64_t first_record = get_varint(in) >> row_flag_bits;
    const std::string_view source = take_front_coded(in).rest;
    for (std::uint32_t row = 0; row < size_; ++row) {
        ids[row] = take_front_coded(in);
        all_lengths |= ids[row].shared | ids[row].rest.size();
        ++in;
    }
    const bool is_narrow = all_lengths < 16;
    regular_.clear();
    regular_.push_back(is_narrow ? narrow_lengths_mark : wide_lengths_mark);
    append_varint(regular_, first_record);
    append_string(regular_, source);
    regular_.push_back(static_cast<char>(size_));
    char* out = regular_.room(2 * std::size_t{size_} + rows_.size());
    for (const auto& [shared, rest] : std::span(ids).first(size_)) {
        *out++ = static_cast<char>(is_narrow ? shared << 4 | rest.size() : shared);
        if (!is_narrow) *out++ = static_cast<char>(rest.size());
    }
    for (const auto& [shared, rest] : std::span(ids).first(size_)) {
        copy_padded(out, rest.data(), rest.size());
        out += rest.size();
    }
    regular_.set_end(out);
}

void NameEncoder::finish(Bytes& out) {
    is_regular_ &= size_ > 0;
    if (is_regular_) make_regular();
    append_string(out, (is_regular_ ? regular_ : rows_).view());
    size_ = 0;
    is_regular_ = true;
    ids_.restart();
    sources_.restart();
    rows_.clear();
}

void NameCursor::open(std::string_view names, std::uint64_t record_base) {
    at_ = names.data();
    record_base_ = record_base;
    id_bytes_.reserve(max_regular_id_bytes);
    lengths_ = nullptr;
    if (*at_ != narrow_lengths_mark && *at_ != wide_lengths_mark) return source_bytes_.reserve(0);

    has_wide_lengths_ = *at_++ == wide_lengths_mark;
    numbered_ = false;
    record_ = record_base + get_varint(at_) - 1;
    source_ = get_string(at_);
    const std::size_t rows = static_cast<unsigned char>(*at_++);
    lengths_ = std::exchange(at_, at_ + (has_wide_lengths_ ? 2 * rows : rows));
}

template <bool has_wide_lengths>
void NameCursor::next_regular(std::uint32_t rows) {
    constexpr std::size_t step = has_wide_lengths ? 32 : 16;
    char* const id = id_bytes_.data();
    const char* at = at_;
    const auto* lengths = reinterpret_cast<const unsigned char*>(lengths_);
    std::size_t size = 0;
    for (std::uint32_t left = rows; left > 0; --left) {
        const std::size_t shared = has_wide_lengths ? *lengths++ : *lengths >> 4;
        const std::size_t rest = has_wide_lengths ? *lengths++ : *lengths++ & 15;
        std::memcpy(id + shared, at, step);
        if (rest > step) copy_padded(id + shared + step, at + step, rest - step);
        at += rest;
        size = shared + rest;
    }
    at_ = at;
    lengths_ = reinterpret_cast<const char*>(lengths);
    id_ = {id, size};
    record_ += rows;
}

void NameCursor::next_irregular() {
    const std::uint64_t code = get_varint(at_);
    if ((code & new_source_flag) != 0) {
        get_front_coded(at_, source_bytes_);
        source_ = source_bytes_.view();
        record_ = record_base_;
    }
    record_ += code >> row_flag_bits;
    numbered_ = (code & has_id_flag) == 0;
    if (numbered_) return;
    get_front_coded(at_, id_bytes_);
    id_ = id_bytes_.view();
}

void NameCursor::next(std::uint32_t rows) {
    if (rows == 0) return;
    if (lengths_ != nullptr) return has_wide_lengths_ ? next_regular<true>(rows) : next_regular<false>(rows);
    for (; rows > 0; --rows) next_irregular();
}

}  // namespace mpindex
