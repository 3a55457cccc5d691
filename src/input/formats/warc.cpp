#include "input/formats/warc.hpp"

#include <fmt/core.h>

#include "input/formats/faults.hpp"
#include "input/formats/page_keys.hpp"
#include "input/formats/warc_record.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

struct WarcBlock {
    std::string_view bytes;
    bool is_cut = false;
};

BadInput missing_segment(std::string_view which) {
    return {reasons::malformed,
            fmt::format("the WARC record was cut into segments, and {}; join the files of the crawl in order, as in "
                        "`cat *.warc.gz | mpindex build -`",
                        which)};
}

/// `frame` holds the first segment and the records that follow it.
WarcBlock join_segments(std::string_view frame, Draft& draft) {
    Bytes& joined = draft.scratch();
    std::uint64_t segments = 0;
    bool is_in_order = true;
    WarcHeader last;
    while (const std::optional<WarcHeader> header = WarcHeader::read(frame)) {
        const std::string_view block = frame.substr(header->text.size(), header->block_bytes);
        frame = ascii::trim_front(frame.substr(header->text.size() + block.size()));
        if (segments > 0 && !header->is_continuation()) {
            add_tally(draft.tallies, tallies::not_documents);
            continue;
        }
        last = *header;
        is_in_order &= last.value("WARC-Segment-Number") == std::to_string(++segments);
        joined.append(block);
    }
    if (last.is_continued()) throw missing_segment(fmt::format("segment {} does not follow", segments + 1));
    if (!is_in_order || last.value("WARC-Segment-Total-Length") != std::to_string(joined.size())) {
        throw missing_segment("their numbers or lengths show that one is missing or out of order");
    }
    return {joined.view(), header_value(last.text, "WARC-Truncated").has_value()};
}

}  // namespace

void parse_warc(std::string_view record, MarkupStripper& stripper, Mapper& mapper, Draft& draft) {
    const std::optional<WarcHeader> header = WarcHeader::read(record);
    if (!header) throw fault_of(Frame::bad_warc_header);
    if (header->is_continuation()) throw missing_segment("this one does not follow the one before it");
    const WarcBlock block =
        header->is_continued()
            ? join_segments(record, draft)
            : WarcBlock{record.substr(header->text.size()), header_value(header->text, "WARC-Truncated").has_value()};
    const WarcPayload payload = WarcPayload::of(*header, block.bytes);
    if (payload.kind == PayloadKind::other) {  // the framer saw only the start of its HTTP header
        draft.is_document = false;
        return add_tally(draft.tallies, tallies::not_documents);
    }

    if (!mapper.gives_id()) {
        draft.id = header_value(header->text, "WARC-TREC-ID");
        if (!draft.id) draft.id = header_value(header->text, "WARC-Record-ID");
        if (!draft.id) {
            throw BadInput(reasons::bad_id,
                           "the WARC record has no WARC-Record-ID header; name another with --id-field");
        }
        draft.id = draft.validate(*draft.id);
    }
    if (!mapper.slots().empty()) {
        fill_header_slots(header->text, header_value(header->text, "WARC-Target-URI").value_or(""), mapper, draft);
    }

    const std::string_view body = decode_body(payload.message, block.is_cut, draft);
    const std::string_view charset = charset_in(payload.content_type);
    if (block.is_cut) add_tally(draft.tallies, tallies::cut_pages);
    if (payload.kind == PayloadKind::plain_text) return parse_plain_page(body, charset, draft);
    parse_page(body, charset, stripper, draft, payload.kind == PayloadKind::xml ? Markup::xml : Markup::html);
}

}  // namespace mpindex
