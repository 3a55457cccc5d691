#pragma once

#include <cstdint>
#include <string_view>

#include "base/content.hpp"
#include "input/stream/bad_input.hpp"

namespace mpindex {

/// Where a record stands. In a unit that continues a file, `record` and `line` count from the start of the unit.
struct Place {
    std::string_view source;   ///< the file's path below its argument, then any archive member; the index keeps it
    std::string_view path;     ///< the same file as the user would open it, for messages
    std::uint64_t record = 0;  ///< from 1, skipped records included; 0 for a file as a whole
    std::uint64_t line = 0;    ///< where the record starts, from 1; 0 if the format has no lines
};

struct Document : Content {
    Place place;
    std::string_view id;  ///< empty if the record has none: its id is then `source:record`
};

/// Receives what a grain holds, in input order. The views last until the call returns.
class DocumentSink {
public:
    virtual ~DocumentSink() = default;

    virtual void document(const Document& document) = 0;

    /// `cause` says what is wrong and what to do about it, without the place.
    virtual void skip(const Place& place, SkipReason reason, std::string_view cause) = 0;

    /// Counts what is neither a document nor a skip, under a few fixed words such as "records that are not documents".
    virtual void tally(std::string_view what, std::uint64_t count) = 0;
};

}  // namespace mpindex
