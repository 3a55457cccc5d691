#pragma once

#include "input/stream/window.hpp"

namespace mpindex {

/// What a framer found between the window's mark and its cursor.
enum class Frame : std::uint8_t {
    end,           ///< nothing: the file or the byte range is finished
    filler,        ///< white space, comments and the like
    stray_text,    ///< words that belong to no record
    not_document,  ///< a record that holds no text
    record,
    // Bad records:
    too_large,
    unclosed_quote,  ///< in the last line
    runaway_quote,
    unclosed_json,
    unclosed_array,
    not_json_object,
    unclosed_doc,
    unopened_doc,
    bad_warc_header,
    wrong_warc_length,
    cut_warc,
    cut_xml,
    runaway_xml,
    no_xml_record,
};

/// Finds the bounds of one format's records, without parsing them. What it finds never depends on how reads are cut.
class Framer {
public:
    virtual ~Framer() = default;

    /// Moves over the next frame. A byte range owns the records that start before `end`.
    [[nodiscard]] virtual Frame next(Window& window, std::uint64_t end) = 0;

    /// For framings that can be entered anywhere: moves to the first record that starts at `begin` or later, from up to
    /// `resume_context` bytes before it. False if none starts before `end`.
    [[nodiscard]] virtual bool resume(Window& /*window*/, std::uint64_t /*begin*/, std::uint64_t /*end*/) {
        return false;
    }
};

inline constexpr std::uint64_t resume_context = 1;

}  // namespace mpindex
