#pragma once

#include "base/content.hpp"
#include "index/document_table.hpp"

namespace mpindex {

/// Reads one number or date field of a slice where it lies in the segments. Use from one thread.
class NumberColumn {
public:
    /// `column` counts from the schema's first such field.
    NumberColumn(const DocumentTable& table, std::uint32_t column)
        : table_(table), column_(column), columns_(table.schema().numbers()) {}

    /// `no_value` if the document has none.
    [[nodiscard]] std::int64_t at(std::uint32_t document) {
        const std::uint64_t row = row_of(document);
        return span_.segment->at<std::int64_t>(Section::numbers, row * columns_ + column_);
    }

    /// The first document from `document` on whose value lies within `wanted`, or `no_document`.
    [[nodiscard]] std::uint32_t first_within(NumberBounds wanted, std::uint32_t document);

private:
    [[nodiscard]] std::uint64_t row_of(std::uint32_t document) {
        if (document - span_.first_document >= span_.documents) span_ = table_.span_of(document);
        return span_.first_row + (document - span_.first_document);
    }

    const DocumentTable& table_;
    std::uint32_t column_;
    std::uint32_t columns_;
    DocumentTable::PlacedSpan span_{};
};

}  // namespace mpindex
