#include "input/formats/framer.hpp"

#include "input/formats/trec.hpp"
#include "input/formats/warc.hpp"
#include "input/formats/xml.hpp"
#include "input/limits.hpp"
#include "input/stream/json_framer.hpp"
#include "input/stream/rows.hpp"

namespace mpindex {
namespace {

class WholeFileFramer final : public Framer {
    Frame next(Window& window, std::uint64_t /*end*/) override {
        if (std::exchange(is_done_, true)) return Frame::end;
        return window.pass(max_record_bytes + 1) ? Frame::too_large : Frame::record;
    }

    bool is_done_ = false;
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

std::unique_ptr<Framer> make_framer(const Dialect& dialect) {
    switch (dialect.framing) {
        case Framing::lines:
            return line_framer(dialect.separator);
        case Framing::quoted_rows:
            return quoted_row_framer(dialect.separator);
        case Framing::json_values:
            return json_value_framer();
        case Framing::trec:
            return trec_framer(dialect);
        case Framing::xml:
            return xml_framer(dialect);
        case Framing::warc:
            return warc_framer();
        case Framing::columnar:
            return std::make_unique<SizedRowFramer>();
        default:
            return std::make_unique<WholeFileFramer>();
    }
}

}  // namespace mpindex
