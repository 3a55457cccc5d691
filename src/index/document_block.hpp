#pragma once

#include <span>
#include <string>

#include "codec/front_coding.hpp"
#include "index/format.hpp"
#include "index/stored_text.hpp"

namespace mpindex {

struct DocumentStats {
    std::uint32_t length = 0;
    std::uint32_t distinct_terms = 0;
    float cosine_norm = 0;  ///< the root of the sum of (1 + ln frequency)^2

    bool operator==(const DocumentStats&) const = default;
};

/// Up to `max_block_documents` consecutive rows of the document table, in their encoded parts.
struct DocumentBlock {
    std::uint32_t first_document = 0;
    std::uint64_t record_base = 0;  ///< to be added to the record numbers in `names`
    std::string_view names;
    std::string_view stats;
    std::string_view norms;   ///< a byte per document
    std::string_view stored;  ///< for StoredTexts; empty if the index keeps no text

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(norms.size()); }
};

/// The id of a record that has none.
[[nodiscard]] std::string numbered_id(std::string_view source, std::uint64_t record);

/// Encodes the names and stored text of one block after another.
class DocumentBlockEncoder {
public:
    explicit DocumentBlockEncoder(bool store) : store_(store) {}

    /// An empty `id` stands for the numbered one.
    void add(std::string_view id, std::string_view source, std::uint64_t record,
             std::span<const std::string_view> fields);

    [[nodiscard]] std::uint32_t size() const { return size_; }
    [[nodiscard]] bool full() const { return size_ == max_block_documents || text_.full(); }

    /// Appends the block's names and stored text, each as a string, and starts the next block.
    void finish(Bytes& out);

private:
    bool store_;
    std::uint32_t size_ = 0;
    std::uint64_t record_ = 0;
    FrontCoder ids_;
    FrontCoder sources_;
    Bytes names_;
    StoredTextEncoder text_;
};

inline constexpr std::size_t max_stats_bytes = 5 + 5 + sizeof(float);

void append_stats(Bytes& out, const DocumentStats& stats);
[[nodiscard]] DocumentStats get_stats(const char*& in);

/// Walks the rows of a block's padded `names`. It starts before the first.
class NameCursor {
public:
    NameCursor();

    void open(const DocumentBlock& block);
    void next();

    [[nodiscard]] bool is_numbered() const { return numbered_; }
    [[nodiscard]] std::string id() const {
        return numbered_ ? numbered_id(source(), record_) : std::string(id_.view());
    }
    /// Only of a row that is not numbered.
    [[nodiscard]] std::string_view own_id() const { return id_.view(); }
    [[nodiscard]] std::string_view source() const { return source_.view(); }
    [[nodiscard]] std::uint64_t record() const { return record_; }

private:
    const char* at_ = nullptr;
    Bytes id_;
    Bytes source_;
    std::uint64_t record_base_ = 0;
    std::uint64_t record_ = 0;
    bool numbered_ = false;
};

}  // namespace mpindex
