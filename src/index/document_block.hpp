#pragma once

#include <span>
#include <string>

#include "index/counts.hpp"
#include "index/document_names.hpp"
#include "index/format.hpp"
#include "index/keyword_column.hpp"
#include "index/stored_text.hpp"
#include "mpindex/settings.hpp"

namespace mpindex {

inline constexpr std::size_t max_stats_bytes = 5 + 5 + sizeof(float);

void append_stats(Bytes& out, const DocumentStats& stats);
[[nodiscard]] DocumentStats get_stats(const char*& in);

/// Up to `max_block_documents` consecutive rows of the document table, in their encoded parts.
struct DocumentBlock {
    std::uint32_t first_document = 0;
    std::uint64_t record_base = 0;  ///< to be added to the record numbers in `names`
    std::string_view names;
    std::string_view stats;     ///< for each document, of each text field
    std::string_view stored;    ///< for StoredTexts; empty if the index keeps no text
    std::string_view keywords;  ///< for KeywordCursor
    std::string_view numbers;   ///< for each document, eight bytes for each number field
    std::uint32_t documents = 0;
    std::uint32_t text_fields = 1;

    [[nodiscard]] std::uint32_t size() const { return documents; }

    /// Calls `visit(row, std::span<const DocumentStats>)` for each document, with an entry for each text field.
    template <class Visit>
    void for_each_stats(Visit visit) const {
        std::array<DocumentStats, max_fields> by_field;
        const char* at = stats.data();
        for (std::uint32_t row = 0, rows = size(); row < rows; ++row) {
            for (std::uint32_t field = 0; field < text_fields; ++field) by_field[field] = get_stats(at);
            visit(row, std::span<const DocumentStats>(by_field.data(), text_fields));
        }
    }

    /// Takes the parts that DocumentBlockEncoder::finish wrote, and moves `in` past them.
    void take_encoded(const char*& in) {
        for (std::string_view* part : {&names, &stored, &keywords, &numbers}) *part = get_string(in);
    }
};

/// How many stored texts a document has: one for each text field, and then its record.
[[nodiscard]] inline std::size_t stored_per_document(const IndexSettings& settings) {
    return (settings.store ? settings.schema.texts() : 0) + (settings.store_records ? 1 : 0);
}

/// Encodes one block after another, but for its statistics.
class DocumentBlockEncoder {
public:
    explicit DocumentBlockEncoder(const IndexSettings& settings)
        : stored_fields_(settings.store ? settings.schema.texts() : 0),
          stores_records_(settings.store_records),
          keywords_(settings.schema.keywords()) {}

    /// An empty `id` stands for the numbered one.
    void add(std::string_view id, std::string_view source, std::uint64_t record, const Content& content);

    [[nodiscard]] std::uint32_t size() const { return size_; }
    [[nodiscard]] bool full() const { return size_ == max_block_documents || text_.full() || keywords_.full(); }

    /// Appends the block's parts for DocumentBlock::take_encoded, and starts the next block.
    void finish(Bytes& out);

private:
    std::uint32_t stored_fields_;
    bool stores_records_;
    std::uint32_t size_ = 0;
    NameEncoder names_;
    StoredTextEncoder text_;
    KeywordEncoder keywords_;
    Bytes numbers_;
};

}  // namespace mpindex
