#include <string>

#include "input/formats/warc.hpp"
#include "input/formats/warc_record.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

/// A document that was cut into segments is one frame, along with any records of the crawler's that part them.
class WarcFramer final : public Framer {
    static constexpr std::size_t examined_bytes = 16 << 10;
    /// How far a wrong Content-Length may reach into the next record without losing that one too.
    static constexpr std::size_t overlap_bytes = 4096;

    Frame next(Window& window, std::uint64_t /*end*/) override {
        if (window.ahead().empty()) return Frame::end;
        if (ascii::is_space(window.ahead()[0])) {
            window.advance(1, 0);
            return Frame::filler;
        }
        const std::optional<WarcHeader> header = header_ahead(window);
        if (!header) {
            pass_to_record(window);
            return Frame::bad_warc_header;
        }
        const std::string_view block =
            window.ahead().substr(header->text.size(), std::min<std::uint64_t>(header->block_bytes, examined_bytes));
        const bool is_document = WarcPayload::of(*header, block).kind != PayloadKind::other &&
                                 (left_out_id_.empty() || header->value("WARC-Segment-Origin-ID") != left_out_id_);
        const bool starts_segments = header->is_continued() && !header->is_continuation();
        const std::string id(starts_segments ? header->value("WARC-Record-ID") : "");
        if (starts_segments && !is_document) left_out_id_ = id;

        const Frame frame = pass_record(*header, window);
        if (frame != Frame::record) return frame;
        if (!is_document) return Frame::not_document;
        return starts_segments ? pass_continuations(id, window) : frame;
    }

    /// Leaves the start of the block in the window too.
    static std::optional<WarcHeader> header_ahead(Window& window) {
        std::optional<WarcHeader> header = WarcHeader::read(window.ahead(examined_bytes));
        if (!header && is_warc_version_line(window.ahead()) && !has_second_version_line(window.ahead())) {
            header = WarcHeader::read(window.ahead(warc_header_limit));
        }
        if (header) header->text = window.ahead(header->text.size() + examined_bytes).substr(0, header->text.size());
        return header;
    }

    static Frame pass_record(const WarcHeader& header, Window& window) {
        window.advance(header.text.size(), 0);
        const std::size_t tail = std::min<std::uint64_t>(header.block_bytes, overlap_bytes);
        if (!window.pass(header.block_bytes - tail)) return Frame::cut_warc;
        const std::string_view rest = window.ahead(tail + overlap_bytes).substr(0, tail + overlap_bytes);
        if (rest.size() < tail) {
            pass_to_record(window);
            return window.ahead().empty() ? Frame::cut_warc : Frame::wrong_warc_length;
        }
        const std::string_view after = ascii::trim_front(rest.substr(tail));
        if (!after.empty() && !after.starts_with("WARC/") && !std::string_view("WARC/").starts_with(after)) {
            pass_to_record(window);
            return Frame::wrong_warc_length;
        }
        window.advance(tail, 0);
        return Frame::record;
    }

    /// Whether all the segments were there is for the parser to say.
    static Frame pass_continuations(std::string_view id, Window& window) {
        for (bool is_last = false; !is_last;) {
            while (!window.ahead().empty() && ascii::is_space(window.ahead()[0])) window.advance(1, 0);
            const std::optional<WarcHeader> header = header_ahead(window);
            if (!header) break;
            if (header->is_continuation() && header->value("WARC-Segment-Origin-ID") == id) {
                is_last = !header->is_continued();
            } else if (!ascii::is_one_of(header->value("WARC-Type"), {"warcinfo", "request", "metadata"})) {
                break;
            }
            if (const Frame frame = pass_record(*header, window); frame != Frame::record) return frame;
        }
        return Frame::record;
    }

    static bool has_second_version_line(std::string_view text) {
        return text.substr(0, examined_bytes).find("\nWARC/") != ascii::npos;
    }

    static void pass_to_record(Window& window) {
        while (window.pass_line() && !is_warc_version_line(window.ahead(warc_version_line_bytes))) continue;
    }

    std::string left_out_id_;  // of the last record in segments that was no document
};

}  // namespace

std::unique_ptr<Framer> warc_framer() {
    return std::make_unique<WarcFramer>();
}

}  // namespace mpindex
