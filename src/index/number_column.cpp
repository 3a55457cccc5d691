#include "index/number_column.hpp"

namespace mpindex {

std::uint32_t NumberColumn::first_within(NumberBounds wanted, std::uint32_t document) {
    const std::size_t row_bytes = columns_ * sizeof(std::int64_t);
    while (document < table_.size()) {
        const std::uint64_t row = row_of(document);
        const auto rows = static_cast<std::uint32_t>(std::min<std::uint64_t>(
            rows_per_bound - row % rows_per_bound, span_.first_document + span_.documents - document));
        const SegmentFile& segment = *span_.segment;
        const auto bounds = segment.at<NumberBounds>(Section::number_bounds, row / rows_per_bound * columns_ + column_);
        if (bounds.low <= wanted.high && bounds.high >= wanted.low) {
            const char* const values = segment.read(Section::numbers, row * row_bytes, rows * row_bytes);
            for (std::uint32_t i = 0; i < rows; ++i) {
                if (wanted.contains(load<std::int64_t>(values + i * row_bytes + column_ * sizeof(std::int64_t)))) {
                    return document + i;
                }
            }
        }
        document += rows;
    }
    return no_document;
}

}  // namespace mpindex
