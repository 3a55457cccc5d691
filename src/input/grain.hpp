#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "base/buffer.hpp"
#include "input/document.hpp"
#include "input/mapping.hpp"
#include "input/unit.hpp"

namespace mpindex {

/// How far a grain moves the numbering in its last file.
struct GrainExtent {
    std::uint64_t records = 0;
    std::uint64_t lines = 0;
};

/// A row of a grain's table of records.
struct RecordEntry {
    std::uint32_t offset;  ///< in the grain's bytes
    std::uint32_t size;    ///< from `first_fault` up, the Frame of a bad record
    std::uint32_t record;  ///< these two count from its piece's
    std::uint32_t line;

    static constexpr std::uint32_t first_fault = 0xFFFFFF00;
    static constexpr std::size_t words = 4;
};

/// The part of one file, or archive member, that lies in a grain.
struct GrainPiece {
    std::string source;
    std::string path;
    std::string id;  ///< of a file that is one document
    Dialect dialect;
    std::uint64_t records_before = 0;
    std::uint64_t lines_before = 0;
    std::uint32_t entries = 0;
    FileSkip skip;  ///< comes after the entries

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive & source & path & id & dialect & records_before & lines_before & entries & skip;
    }
};

/// What a parser must know about a grain's bytes: their sources, formats and first record numbers.
struct GrainLayout {
    std::vector<GrainPiece> pieces;
    std::vector<std::uint32_t> entries;  ///< each a RecordEntry, flat so that it is serialised in one copy
    std::vector<Tally> tallies;
    GrainExtent extent;
    Mapping mapping;

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive & pieces & entries & tallies & extent.records & extent.lines & mapping;
    }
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
    GrainReader(const Unit& unit, std::uint64_t memory_limit);
    ~GrainReader();

    /// Fills `grain`, reusing its memory; false after the last. Throws IoError if a file cannot be read or is not as
    /// planned. Damage in a file travels in the grain, and reaches the sink as a skip.
    [[nodiscard]] bool next(Grain& grain);

    /// How much of the unit's size on disk has been consumed.
    [[nodiscard]] std::uint64_t disk_bytes_read() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

class KeySurvey;

/// Turns grains into documents. Use from one thread.
class GrainParser {
public:
    GrainParser(const InputOptions& options, std::uint64_t memory_limit);
    ~GrainParser();

    /// Hands every record of `grain` to `sink`, as a document, a skip or a tally. It may overwrite the grain's bytes.
    /// A unit that is a byte range has at most one grain, whose extent numbers the records of the next.
    GrainExtent parse(Grain& grain, DocumentSink& sink);

    /// One record, which lasts until the next call; nothing if it is no document. Throws BadInput for a bad one.
    /// Call `leave_grain` before `grain` changes.
    [[nodiscard]] std::optional<Document> parse_one(const Grain& grain, const GrainPiece& piece,
                                                    const RecordEntry& entry);
    void leave_grain();

    /// Shows `survey` the records of the formats that its mapping has not decided.
    void survey(const Grain& grain, KeySurvey& survey);

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace mpindex
