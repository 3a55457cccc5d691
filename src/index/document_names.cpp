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
constexpr char counting_mark = 4;

constexpr std::size_t max_regular_id_bytes = 255;

/// Whether `id` is `previous` with the decimal number at its end one higher, in as many digits.
bool counts_on(std::string_view previous, std::string_view id) {
    if (previous.size() != id.size()) return false;
    std::size_t last = id.size() - 1;
    while (last > 0 && previous[last] == '9' && id[last] == '0') --last;
    return previous[last] >= '0' && previous[last] < '9' && id[last] == previous[last] + 1 &&
           previous.substr(0, last) == id.substr(0, last);
}

}  // namespace

std::string numbered_id(std::string_view source, std::uint64_t record) {
    return fmt::format("{}:{}", source, record);
}

void NameEncoder::add(std::string_view id, std::string_view source, std::uint64_t record) {
    const bool new_source = size_ == 0 || source != sources_.previous() || record < record_;
    const std::uint64_t step = new_source ? record : record - record_;
    is_regular_ &= (size_++ == 0 || (!new_source && step == 1)) && !id.empty() && id.size() <= max_regular_id_bytes;
    is_counting_ = is_counting_ && is_regular_ && (size_ == 1 || counts_on(ids_.previous(), id));
    append_varint(rows_, step << row_flag_bits | (new_source ? new_source_flag : 0) | (id.empty() ? 0 : has_id_flag));
    if (new_source) sources_.append(rows_, source);
    if (!id.empty()) ids_.append(rows_, id);
    record_ = record;
}

void NameEncoder::make_regular() {
    const char* in = rows_.data();
    regular_.clear();
    regular_.push_back(counting_mark);
    append_varint(regular_, get_varint(in) >> row_flag_bits);
    append_string(regular_, take_front_coded(in).rest);
    if (is_counting_) return append_string(regular_, take_front_coded(in).rest);

    std::array<FrontCoded, max_block_documents> ids;
    std::size_t all_lengths = 0;
    for (std::uint32_t row = 0; row < size_; ++row) {
        ids[row] = take_front_coded(in);
        all_lengths |= ids[row].shared | ids[row].rest.size();
        ++in;
    }
    const bool is_narrow = all_lengths < 16;
    regular_[0] = is_narrow ? narrow_lengths_mark : wide_lengths_mark;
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
    is_regular_ = is_counting_ = true;
    ids_.restart();
    sources_.restart();
    rows_.clear();
}

void NameCursor::open(std::string_view names, std::uint64_t record_base) {
    at_ = names.data();
    record_base_ = record_base;
    id_bytes_.reserve(max_regular_id_bytes);
    source_bytes_.reserve(0);
    form_ = *at_;
    if (form_ != narrow_lengths_mark && form_ != wide_lengths_mark && form_ != counting_mark) return;

    numbered_ = false;
    record_ = record_base + get_varint(++at_) - 1;
    source_ = get_string(at_);
    if (form_ == counting_mark) {
        const std::string_view first = get_string(at_);
        copy_padded(id_bytes_.data(), first.data(), first.size());
        id_ = {id_bytes_.data(), first.size()};
        id_record_ = record_ + 1;
        return;
    }
    const std::size_t rows = static_cast<unsigned char>(*at_++);
    lengths_ = std::exchange(at_, at_ + (form_ == wide_lengths_mark ? 2 * rows : rows));
}

void NameCursor::next_counting(std::uint32_t rows) {
    record_ += rows;
    char* digit = id_bytes_.data() + id_.size();
    for (std::uint64_t carry = record_ - std::exchange(id_record_, record_); carry > 0; carry /= 10) {
        carry += static_cast<std::uint64_t>(*--digit - '0');
        *digit = static_cast<char>('0' + carry % 10);
    }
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
    if (form_ == counting_mark) return next_counting(rows);
    if (form_ == narrow_lengths_mark) return next_regular<false>(rows);
    if (form_ == wide_lengths_mark) return next_regular<true>(rows);
    for (; rows > 0; --rows) next_irregular();
}

}  // namespace mpindex
