#pragma once

#include "index/document_block.hpp"

namespace mpindex {

/// The stored texts and records of a block, by document.
class BlockTexts {
public:
    /// The block must have been read whole. Throws CorruptFile if its text does not unpack.
    BlockTexts(const DocumentBlock& block, const IndexSettings& settings)
        : texts_(block.stored),
          first_document_(block.first_document),
          documents_(block.size()),
          per_document_(stored_per_document(settings)) {}

    [[nodiscard]] bool holds(std::uint32_t document) const { return document - first_document_ < documents_; }

    /// These last as long as this object. The index must store what they ask for.
    [[nodiscard]] std::string_view text(std::uint32_t document, std::size_t field) const {
        return texts_.at((document - first_document_) * per_document_ + field);
    }
    [[nodiscard]] std::string_view record(std::uint32_t document) const { return text(document, per_document_ - 1); }

private:
    StoredTexts texts_;
    std::uint32_t first_document_;
    std::uint32_t documents_;
    std::size_t per_document_;
};

}  // namespace mpindex
