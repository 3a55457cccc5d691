#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "index/document_block.hpp"
#include "index/segment_file.hpp"

namespace mpindex {

struct DocumentName {
    std::string id;
    std::string source;
    std::uint64_t record = 0;
};

/// The documents of one slice, which its segments hold between them. Reads nothing until asked; any number of threads
/// may ask. Damage throws CorruptFile.
class DocumentTable {
public:
    enum class Text : bool { without, with };

    DocumentTable(std::span<const SegmentFile> segments, std::uint32_t documents)
        : segments_(segments), documents_(documents) {}

    /// The block that holds `document`.
    [[nodiscard]] DocumentBlock block_of(std::uint32_t document, Text text = Text::without) const;

    /// Calls `visit` for each block in document order.
    void for_each_block(const std::function<void(const DocumentBlock&)>& visit, Text text = Text::without) const;

    [[nodiscard]] DocumentName name(std::uint32_t document) const;

    /// The index must store text.
    [[nodiscard]] std::string text(std::uint32_t document) const;

    /// Every document's length in the one-byte code, and its exact statistics. Each is read whole on first use.
    [[nodiscard]] std::span<const std::uint8_t> norms() const;
    [[nodiscard]] std::span<const DocumentStats> stats() const;

private:
    struct PlacedSpan : DocumentSpan {
        const SegmentFile* segment;
    };

    [[nodiscard]] const std::vector<PlacedSpan>& spans() const;

    std::span<const SegmentFile> segments_;
    std::uint32_t documents_;
    mutable std::mutex loading_;
    mutable std::atomic<bool> has_spans_ = false;
    mutable std::atomic<bool> has_norms_ = false;
    mutable std::atomic<bool> has_stats_ = false;
    mutable std::vector<PlacedSpan> spans_;
    mutable Buffer<std::uint8_t> norms_;
    mutable Buffer<DocumentStats> stats_;
};

}  // namespace mpindex
