#pragma once

#include <optional>
#include <vector>

#include "base/file.hpp"
#include "base/spill_buffer.hpp"
#include "index/format.hpp"
#include "index/manifest.hpp"

namespace mpindex {

/// Writes a segment's sections one after another, with their page checksums and footer.
class SegmentWriter {
public:
    /// `file` is empty, and is the caller's to sync.
    explicit SegmentWriter(File& file);

    /// Ends the current section and starts another.
    void begin(Section section);

    /// Append to the current section here, and call `settle` now and then.
    [[nodiscard]] Bytes& tail() { return tail_; }
    void settle() {
        if (tail_.size() >= write_bytes) [[unlikely]] {
            write_pages(tail_.size() / page_bytes * page_bytes);
        }
    }
    void append(std::string_view bytes);

    /// The bytes of the current section so far.
    [[nodiscard]] std::uint64_t section_bytes() const { return written_ + tail_.size() - sections_.back().offset; }

    /// Writes a whole section, emptying `content`.
    void add(Section section, SpillBuffer& content);

    [[nodiscard]] SegmentInfo finish(std::uint64_t terms);

private:
    static constexpr std::size_t write_bytes = std::size_t{256} << 10;

    void end_section();
    void write_pages(std::size_t bytes);

    File& file_;
    Bytes tail_;
    Bytes page_checksums_;
    std::vector<SectionEntry> sections_;
    std::uint64_t written_ = 0;
    std::uint64_t sync_started_ = 0;
};

}  // namespace mpindex
