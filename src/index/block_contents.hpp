#pragma once

#include "index/block_texts.hpp"

namespace mpindex {

/// All that a block keeps of its records, decoded: stored text and records, keywords and numbers.
class BlockContents {
public:
    /// The block must have been read whole, and must outlive this. Throws CorruptFile if its text does not unpack.
    BlockContents(const DocumentBlock& block, const IndexSettings& settings);

    /// Each text field has one text, which is empty unless the index stores it. Valid until the next call.
    [[nodiscard]] Content row(std::uint32_t row);

private:
    struct Keyword {
        std::uint32_t keyword;
        std::string value;
    };

    const IndexSettings& settings_;
    BlockTexts stored_;
    std::uint32_t first_document_;
    std::string_view all_numbers_;
    std::vector<std::vector<Keyword>> all_keywords_;  // by row

    std::vector<std::string_view> texts_;
    std::vector<std::uint32_t> text_ends_;
    std::vector<KeywordValue> keywords_;
    std::vector<std::int64_t> numbers_;
};

}  // namespace mpindex
