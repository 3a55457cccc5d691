#pragma once

#include <cstdint>
#include <memory>

#include "base/buffer.hpp"
#include "input/document.hpp"
#include "input/plan.hpp"

namespace mpindex {

/// What a parser must know about a grain's bytes: their sources, formats and first record numbers.
struct GrainLayout {
    template <class Archive>
    void serialize(Archive& /*archive*/, unsigned /*version*/) {}
};

/// A few MiB of whole records, decompressed but not parsed. Any rank can parse it without seeing the files.
struct Grain {
    GrainLayout layout;
    Bytes bytes;
};

/// Reads a unit as a series of grains whose bounds depend on the input alone.
class GrainReader {
public:
    /// A record or a decompression window that needs more than `memory_limit` bytes throws MemoryTooSmall.
    GrainReader(const Unit& unit, const InputOptions& options, std::uint64_t memory_limit);
    ~GrainReader();

    /// Fills `grain`, reusing its memory; false after the last. Throws IoError if a file cannot be read or is not as
    /// planned. Damage in a file travels in the grain, and reaches the sink as a skip.
    [[nodiscard]] bool next(Grain& grain);

    /// How much of the unit's size on disk has been consumed.
    [[nodiscard]] std::uint64_t disk_bytes_read() const;
};

/// How far a grain moves the numbering in its last file.
struct GrainExtent {
    std::uint64_t records = 0;
    std::uint64_t lines = 0;
};

/// Turns grains into documents. Use from one thread.
class GrainParser {
public:
    GrainParser(const InputOptions& options, std::uint64_t memory_limit);
    ~GrainParser();

    /// Hands every record of `grain` to `sink`, as a document, a skip or a tally. It may overwrite the grain's bytes.
    /// A unit that is a byte range has at most one grain, whose extent numbers the records of the next.
    GrainExtent parse(Grain& grain, DocumentSink& sink);
};

}  // namespace mpindex
