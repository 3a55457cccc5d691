#pragma once

#include <utility>

#include "index/document_block.hpp"

namespace mpindex {

/// Goes to the names of rising documents in one block. The caller opens the next block when this one does not reach.
class NameSeeker {
public:
    [[nodiscard]] bool reaches(std::uint64_t document) const { return document + 1 >= next_ && document < end_; }

    /// The documents that are asked for count from `base`. Follow with `seek`.
    void open(const DocumentBlock& block, std::uint64_t base = 0) {
        names_.open(block);
        next_ = base + block.first_document;
        end_ = next_ + block.size();
    }

    /// The block must reach `document`.
    const NameCursor& seek(std::uint64_t document) {
        names_.next(static_cast<std::uint32_t>(document + 1 - std::exchange(next_, document + 1)));
        return names_;
    }

    /// These are of the document that was sought last. The id is valid until the next call.
    [[nodiscard]] std::uint64_t document() const { return next_ - 1; }
    [[nodiscard]] std::string_view id() { return names_.is_numbered() ? numbered_id_ = names_.id() : names_.own_id(); }

private:
    NameCursor names_;
    std::uint64_t next_ = 0;  // the document that `names_` would read next
    std::uint64_t end_ = 0;
    std::string numbered_id_;
};

}  // namespace mpindex
