#include "input/formats/faults.hpp"

#include <fmt/core.h>

#include "input/limits.hpp"

namespace mpindex {

BadInput fault_of(Frame frame) {
    const auto malformed = [](const char* cause) { return BadInput(reasons::malformed, cause); };
    switch (frame) {
        case Frame::unclosed_quote:
            return malformed(
                "a quote opens in this row and never closes; if quotes are plain text here, give --quotes no");
        case Frame::runaway_quote:
            return {
                reasons::runaway_quote,
                "a quote opens in this row and never closes, so the rest of the file is part of it; mend the row, or "
                "give --quotes no if quotes are plain text here"};
        case Frame::unclosed_json:
            return malformed("the JSON object never closes");
        case Frame::unclosed_array:
            return {reasons::damaged, "the file is truncated: its JSON array never closes"};
        case Frame::not_json_object:
            return malformed("expected a JSON object");
        case Frame::unclosed_doc:
            return malformed("this <DOC> has no </DOC>");
        case Frame::unopened_doc:
            return malformed("a record ends with </DOC> but has no <DOC>");
        case Frame::bad_warc_header:
            return malformed("expected a WARC header with a version line and a Content-Length");
        case Frame::wrong_warc_length:
            return malformed("the WARC record does not end where its Content-Length says");
        case Frame::cut_warc:
            return {reasons::damaged, "the file is truncated: it ends before this WARC record does"};
        case Frame::cut_xml:
            return {reasons::damaged, "the file is truncated: it ends inside an XML element"};
        case Frame::runaway_xml:
            return {{"element that swallows records", true, false},
                    "this element never closes, so the records after it are part of it; add its end tag"};
        case Frame::no_xml_record:
            return {reasons::wrong_format, "no element has the name that --record-tag gives"};
        default:
            return {reasons::too_large,
                    fmt::format("the record is larger than the limit of {} MiB; check --format, or split the record",
                                max_record_bytes >> 20)};
    }
}

}  // namespace mpindex
