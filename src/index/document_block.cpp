#include "index/document_block.hpp"

namespace mpindex {

void DocumentBlockEncoder::add(std::string_view id, std::string_view source, std::uint64_t record,
                               const Content& content) {
    ++size_;
    names_.add(id, source, record);
    for (std::uint32_t field = 0; field < stored_fields_; ++field) text_.add(content.texts_of(field));
    if (stores_records_) text_.add({&content.record, 1});
    keywords_.add(content.keywords);
    for (const std::int64_t number : content.numbers) numbers_.append(bytes_of(number));
}

void DocumentBlockEncoder::finish(Bytes& out) {
    names_.finish(out);
    text_.finish(out);
    keywords_.finish(out);
    append_string(out, numbers_.view());
    numbers_.clear();
    size_ = 0;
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

}  // namespace mpindex
