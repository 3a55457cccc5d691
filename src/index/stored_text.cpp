#include "index/stored_text.hpp"

#include <lz4.h>

#include "codec/varint.hpp"
#include "mpindex/error.hpp"

namespace mpindex {

void StoredTextEncoder::add(std::span<const std::string_view> fields) {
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

void StoredTextEncoder::finish(Bytes& out) {
    packed_.clear();
    if (!text_.empty()) {
        if (text_.size() > LZ4_MAX_INPUT_SIZE) throw Error("a document has 2 GB of text; split it, or drop --store");
        const auto size = static_cast<int>(text_.size());
        const int bound = LZ4_compressBound(size);
        append_varint(packed_, text_.size());
        char* const packed = packed_.room(static_cast<std::size_t>(bound));
        packed_.set_end(packed + LZ4_compress_default(text_.data(), packed, size, bound));
    }
    append_string(out, packed_.view());
    text_.clear();
    if (text_.capacity() > (std::size_t{1} << 20)) *this = {};
}

StoredTexts::StoredTexts(std::string_view block) {
    if (block.empty()) return;
    const char* packed = block.data();
    unpacked_.resize(get_varint32(packed));
    const auto size = static_cast<int>(unpacked_.size());
    const auto packed_size = static_cast<int>(block.data() + block.size() - packed);
    if (LZ4_decompress_safe(packed, unpacked_.data(), packed_size, size) != size) {
        throw CorruptFile("the index is damaged: its stored text does not unpack; build again with --overwrite");
    }
    for (const char* at = unpacked_.begin(); at < unpacked_.end();) texts_.push_back(get_string(at));
}

}  // namespace mpindex
