#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "input/stream/byte_source.hpp"
#include "mpindex/slice_range.hpp"

namespace mpindex {

struct CiffHeader {
    std::uint32_t lists = 0;
    std::uint32_t documents = 0;
    std::string description;
};

struct CiffPosting {
    std::uint32_t document;
    std::uint32_t frequency;
};

struct CiffDocument {
    std::string_view id;
    std::uint32_t length = 0;
};

/// Streams a CIFF file, in memory that no list's length affects: the header, every list, and then every document.
/// The format has no checksum, so all that it states twice is compared. Any fault throws Error with the place.
class CiffReader {
public:
    /// `source` is decompressed already, and `name` is for messages. Refuses a file that holds only part of an index.
    CiffReader(SourcePtr source, std::string name);

    [[nodiscard]] const CiffHeader& header() const { return header_; }

    /// Moves on, once all the postings of the list before have been read. False after the last list.
    [[nodiscard]] bool next_list();

    /// Valid UTF-8. It may be empty, and is cut short if it is far longer than any term of an index.
    [[nodiscard]] const std::string& term() const { return term_; }

    /// Fills the start of `space` with the list's next postings, whose documents rise. Empty after the last.
    [[nodiscard]] std::span<CiffPosting> read_postings(std::span<CiffPosting> space);

    /// Documents come in the order of their numbers. The id lasts until the next call.
    [[nodiscard]] std::optional<CiffDocument> next_document();

    /// Throws Error with the place that has been reached.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    enum class Part : std::uint8_t { header, lists, documents, end };

    void read_header();
    void begin_message();
    /// Reads the list's other fields. Returns whether a posting follows, whose key has been read.
    bool find_posting();
    [[nodiscard]] CiffPosting read_posting();
    void end_list();

    [[nodiscard]] std::uint64_t position() const { return source_->position() + taken_; }
    [[nodiscard]] bool has_more_before(std::uint64_t end) const;
    [[nodiscard]] bool refill();
    [[nodiscard]] std::uint8_t read_byte();
    [[nodiscard]] std::uint64_t read_number();
    [[nodiscard]] std::uint32_t read_count(std::string_view what);
    /// Keeps no more than `most_bytes`.
    void read_text(std::string& text, std::size_t most_bytes);
    void skip_field(std::uint64_t key);
    void skip_bytes(std::uint64_t count);
    [[noreturn]] void fail_damaged(std::string_view cause) const;

    SourcePtr source_;
    std::string name_;
    std::string_view window_;
    std::size_t taken_ = 0;  // of the window

    CiffHeader header_;
    Part part_ = Part::header;
    std::uint32_t messages_ = 0;  // of this part, the current one included
    std::uint64_t message_end_ = 0;
    std::string term_;
    std::string id_;

    ListCounts stated_;
    ListCounts found_;
    std::uint64_t last_document_ = 0;
    bool has_posting_ = false;
};

}  // namespace mpindex
