#include "index/document_block.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include "mpindex/error.hpp"

namespace mpindex {
namespace {

// A row starts with a varint of these flags, and above them its record number less that of the row before.
constexpr std::uint64_t has_id_flag = 1;
constexpr std::uint64_t new_source_flag = 2;
constexpr unsigned row_flag_bits = 2;

/// Higher levels are much slower, and lower ones lose in bytes written the time that they save.
constexpr int stored_text_level = -1;

std::size_t checked_zstd(std::size_t result) {
    if (ZSTD_isError(result) != 0)
        throw Error(fmt::format("zstd failed on stored text: {}", ZSTD_getErrorName(result)));
    return result;
}

}  // namespace

std::string numbered_id(std::string_view source, std::uint64_t record) {
    return fmt::format("{}:{}", source, record);
}

DocumentBlockEncoder::DocumentBlockEncoder(bool store)
    : compressor_(store ? ZSTD_createCCtx() : nullptr, ZSTD_freeCCtx) {}

void DocumentBlockEncoder::add(std::string_view id, std::string_view source, std::uint64_t record,
                               std::span<const std::string_view> fields) {
    const bool new_source = size_++ == 0 || source != sources_.previous() || record < record_;
    const std::uint64_t step = new_source ? record : record - record_;
    append_varint(names_, step << row_flag_bits | (new_source ? new_source_flag : 0) | (id.empty() ? 0 : has_id_flag));
    if (new_source) sources_.append(names_, source);
    if (!id.empty()) ids_.append(names_, id);
    record_ = record;

    if (!compressor_) return;
    std::size_t bytes = 0;
    for (const std::string_view field : fields) bytes += field.empty() ? 0 : field.size() + (bytes > 0);
    append_varint(text_, bytes);
    const std::size_t start = text_.size();
    text_.set_end(text_.room(bytes));
    for (const std::string_view field : fields) {
        if (text_.size() > start && !field.empty()) text_.push_back('\n');
        text_.append(field);
    }
}

void DocumentBlockEncoder::finish(Bytes& out) {
    if (compressor_) {
        frame_.resize(ZSTD_compressBound(text_.size()));
        frame_.resize(checked_zstd(ZSTD_compressCCtx(compressor_.get(), frame_.data(), frame_.size(), text_.data(),
                                                     text_.size(), stored_text_level)));
    }
    append_string(out, names_.view());
    append_string(out, frame_.view());
    size_ = 0;
    ids_.restart();
    sources_.restart();
    names_.clear();
    text_.clear();
    frame_.clear();
    if (text_.capacity() > (std::size_t{1} << 20)) {
        text_ = {};
        frame_ = {};
    }
}

void append_stats(Bytes& out, const DocumentStats& stats) {
    char* at = put_varint(out.room(3 * max_varint_bytes), stats.length);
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

std::vector<std::string> stored_texts(const DocumentBlock& block) {
    Bytes text(checked_zstd(ZSTD_getFrameContentSize(block.stored.data(), block.stored.size())));
    checked_zstd(ZSTD_decompress(text.data(), text.size(), block.stored.data(), block.stored.size()));
    std::vector<std::string> texts;
    for (const char* at = text.begin(); at < text.end();) texts.emplace_back(get_string(at));
    return texts;
}

}  // namespace mpindex
