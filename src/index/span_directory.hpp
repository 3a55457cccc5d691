#pragma once

#include "index/segment_writer.hpp"

namespace mpindex {

/// Writes, into a slice's first segment, which segment holds each span of its documents.
class SpanDirectoryWriter {
public:
    explicit SpanDirectoryWriter(SegmentWriter& segment) : segment_(segment) { segment_.begin(Section::span_ranges); }

    /// The documents from this one to that of the next call, at least one, are in `range`.
    void add(std::uint32_t first_document, std::uint32_t range) {
        if (std::exchange(range_, range) != range) segment_.append(bytes_of(SpanRange{first_document, range}));
    }

private:
    SegmentWriter& segment_;
    std::uint32_t range_ = max_ranges;
};

}  // namespace mpindex
