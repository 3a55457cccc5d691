#include "index/document_block.hpp"

#include <fmt/core.h>

namespace mpindex {
namespace {

// A row starts with a varint of these flags, and above them its record number less that of the row before.
constexpr std::uint64_t has_id_flag = 1;
constexpr std::uint64_t new_source_flag = 2;
constexpr unsigned row_flag_bits = 2;

}  // namespace

std::string numbered_id(std::string_view source, std::uint64_t record) {
    return fmt::format("{}:{}", source, record);
}

void DocumentBlockEncoder::add(std::string_view id, std::string_view source, std::uint64_t record,
                               const Content& content) {
    const bool new_source = size_++ == 0 || source != sources_.previous() || record < record_;
    const std::uint64_t step = new_source ? record : record - record_;
    append_varint(names_, step << row_flag_bits | (new_source ? new_source_flag : 0) | (id.empty() ? 0 : has_id_flag));
    if (new_source) sources_.append(names_, source);
    if (!id.empty()) ids_.append(names_, id);
    record_ = record;
    for (std::uint32_t field = 0; field < stored_fields_; ++field) text_.add(content.texts_of(field));
    if (stores_records_) text_.add({&content.record, 1});
    keywords_.add(content.keywords);
    for (const std::int64_t number : content.numbers) numbers_.append(bytes_of(number));
}

void DocumentBlockEncoder::finish(Bytes& out) {
    append_string(out, names_.view());
    text_.finish(out);
    keywords_.finish(out);
    append_string(out, numbers_.view());
    numbers_.clear();
    size_ = 0;
    ids_.restart();
    sources_.restart();
    names_.clear();
}

void append_stats(Bytes& out, const DocumentStats& stats) {
    char* at = put_varint(out.room(max_stats_bytes), stats.length);
    at = put_varint(at, stats.distinct_terms);
    out.set_end(store(at, stats.cosine_norm));
}

DocumentStats get_stats(const char*& in) {
    const DocumentStats stats{get_varint32(in), get_varint32(in), load<float>(in)};
    in += sizeof(float);
    return stats;
}

NameCursor::NameCursor() {
    id_.reserve(64);
    source_.reserve(64);
}

void NameCursor::open(const DocumentBlock& block) {
    at_ = block.names.data();
    record_base_ = block.record_base;
}

void NameCursor::next() {
    const std::uint64_t code = get_varint(at_);
    if ((code & new_source_flag) != 0) {
        get_front_coded(at_, source_);
        record_ = record_base_;
    }
    record_ += code >> row_flag_bits;
    numbered_ = (code & has_id_flag) == 0;
    if (!numbered_) get_front_coded(at_, id_);
}

}  // namespace mpindex
