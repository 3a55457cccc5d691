#include "input/formats/framer.hpp"

#include <fmt/core.h>

#include "input/formats/json.hpp"
#include "input/formats/table.hpp"
#include "input/formats/trec.hpp"
#include "input/formats/warc.hpp"
#include "input/limits.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

class WholeFileFramer final : public Framer {
    Frame next(Window& window, std::uint64_t /*end*/) override {
        if (std::exchange(is_done_, true)) return Frame::end;
        return window.pass(max_record_bytes + 1) ? Frame::too_large : Frame::record;
    }

    bool is_done_ = false;
};

class LineFramer final : public Framer {
public:
    explicit LineFramer(char separator) : separator_(separator) {}

private:
    Frame next(Window& window, std::uint64_t end) override {
        if (window.offset() >= end || window.ahead().empty()) return Frame::end;
        window.pass_line();
        return is_blank_row(window, separator_) ? Frame::filler : Frame::record;
    }

    bool resume(Window& window, std::uint64_t /*begin*/, std::uint64_t end) override {
        return window.pass_line(end - 1);
    }

    char separator_;
};

/// Rows that start with their size, as `open_parquet` writes them.
class SizedRowFramer final : public Framer {
    Frame next(Window& window, std::uint64_t /*end*/) override {
        const std::string_view rest = window.ahead(sizeof(std::uint64_t));
        if (rest.size() < sizeof(std::uint64_t)) return Frame::end;
        window.pass(sizeof(std::uint64_t) + load<std::uint64_t>(rest.data()));
        return Frame::record;
    }
};

}  // namespace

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
        default:
            return {reasons::too_large,
                    fmt::format("the record is larger than the limit of {} MiB; check --format, or split the record",
                                max_record_bytes >> 20)};
    }
}

std::unique_ptr<Framer> make_framer(const Dialect& dialect) {
    switch (dialect.framing) {
        case Framing::lines:
            return std::make_unique<LineFramer>(dialect.separator);
        case Framing::quoted_rows:
            return quoted_row_framer(dialect.separator);
        case Framing::json_values:
            return json_value_framer();
        case Framing::trec:
            return trec_framer(dialect);
        case Framing::warc:
            return warc_framer();
        case Framing::columnar:
            return std::make_unique<SizedRowFramer>();
        default:
            return std::make_unique<WholeFileFramer>();
    }
}

}  // namespace mpindex
