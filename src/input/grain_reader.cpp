#include <fmt/core.h>

#include "base/text.hpp"
#include "input/files/unpacker.hpp"
#include "input/formats/framer.hpp"
#include "input/formats/parquet.hpp"
#include "input/grain.hpp"
#include "input/limits.hpp"
#include "input/record_source.hpp"
#include "input/sampling.hpp"

namespace mpindex {
namespace {

/// What a piece takes in a layout, in bytes; it keeps a grain of empty archive members from growing without bound.
constexpr std::uint64_t cost_of_a_piece = 256;

}  // namespace

class GrainReader::State {
public:
    State(Unit unit, std::uint64_t memory_limit)
        : unit_(std::move(unit)),
          files_(unit_.files.unpack()),
          options_(unit_.mapping.options),
          memory_limit_(memory_limit) {
        for (const InputFile& file : files_) planned_bytes_ += file.size;
    }

    bool next(Grain& grain) {
        // One huge record should not hold memory for good.
        if (grain.bytes.capacity() > 4 * std::max(unit_.grain_bytes, default_grain_bytes)) grain.bytes = Bytes();
        grain.bytes.clear();
        grain.bytes.reserve(std::min(unit_.grain_bytes, default_grain_bytes) * 3 / 2);
        GrainLayout& layout = grain.layout;
        layout.pieces.clear();
        layout.entries.clear();
        layout.extent = {};
        for (filled_ = 0; !is_full() && (content_ || open_next()); filled_ += cost_of_a_piece) read_piece(grain);
        layout.tallies = std::exchange(unit_.tallies, {});
        attach_mapping(unit_.mapping, grain, memory_limit_);
        return !layout.pieces.empty() || !layout.tallies.empty();
    }

    [[nodiscard]] std::uint64_t disk_bytes_read() const {
        if (unit_.kind == UnitKind::pipe) return disk_bytes_;
        const std::uint64_t size = is_range() ? unit_.end - unit_.begin : planned_bytes_;
        return std::min(disk_bytes_, size);
    }

private:
    [[nodiscard]] bool is_range() const {
        return unit_.kind == UnitKind::file_start || unit_.kind == UnitKind::file_rest;
    }
    [[nodiscard]] bool has_dialect() const { return is_range() || unit_.dialect.is_from_memory; }
    [[nodiscard]] bool is_full() const { return filled_ >= unit_.grain_bytes && !is_range(); }

    bool open_next() {
        while (!unpacker_ || !(content_ = unpacker_->next())) {
            unpacker_.reset();
            if (next_file_ == files_.size()) return false;
            const InputFile& file = files_[next_file_++];
            if (has_dialect()) {
                content_ = name_content(file);
                content_->dialect = unit_.dialect;
                content_->bytes = is_range() ? open_input(file, range_start(), &disk_bytes_)
                                             : open_records(unit_.records, disk_bytes_);
                break;
            }
            unpacker_.emplace(file, options_, memory_limit_, unit_.tallies, disk_bytes_,
                              file.storage == Storage::pipe ? open_pipe(file) : nullptr);
        }
        if (!has_dialect()) unit_.company.judge(*content_, options_);
        records_ = 0;
        has_stray_text_ = false;
        if (!content_->skip && content_->dialect.framing == Framing::columnar) open_rows();
        return true;
    }

    /// The plan could not look into a pipe.
    SourcePtr open_pipe(const InputFile& pipe) {
        SourcePtr source = open_input(pipe, 0, &disk_bytes_);
        const std::size_t size = std::clamp<std::uint64_t>(unit_.grain_bytes, head_bytes, default_grain_bytes / 2);
        unit_.company.meet_pipe(pipe, source->peek(size).substr(0, size), options_);
        return source;
    }

    [[nodiscard]] std::uint64_t range_start() const {
        return unit_.kind == UnitKind::file_rest ? unit_.begin - resume_context : 0;
    }

    void open_rows() {
        const InputFile& file = files_[next_file_ - 1];
        try {
            if (!content_->is_direct || !file.member.empty()) {
                throw BadInput(reasons::wrong_format, "Parquet can be read only from a plain file; unpack it first");
            }
            disk_bytes_ -= content_->bytes->peek(1).size();  // the head will be read again
            ParquetRows opened = open_parquet(file, {unit_.begin, unit_.end, memory_limit_}, unit_.mapping,
                                              content_->dialect, disk_bytes_);
            content_->bytes = std::move(opened.rows);
            records_ = opened.rows_before;
        } catch (const BadInput& bad) {
            content_->skip = FileSkip(bad);
        }
    }

    /// Returns false if the byte range owns no record.
    bool begin_content(Grain& grain) {
        const Dialect& dialect = content_->dialect;
        WindowShape shape{dialect.newline, largest_record(memory_limit_), range_start()};
        if (is_range()) shape.expected_end = unit_.end;
        // Large enough for shared file systems, and small enough to be scanned while still in the cache.
        shape.read_bytes = std::min(unit_.grain_bytes, default_grain_bytes) / 4;
        window_.emplace(std::move(content_->bytes), shape);
        if (is_range()) grain.bytes.assign((range_start() + 2048) % 4096, ' ');
        window_->attach(grain.bytes);
        framer_ = make_framer(dialect);
        if (unit_.kind == UnitKind::file_rest) {
            const bool owns_record = framer_->resume(*window_, unit_.begin, unit_.end);
            window_->restart_lines();
            return owns_record;
        }
        (void)window_->ahead(dialect.preamble_bytes);
        window_->advance(dialect.preamble_bytes);
        add_tally(unit_.tallies, tallies::above_header, dialect.title_lines);
        return true;
    }

    void read_piece(Grain& grain) {
        GrainPiece& piece = grain.layout.pieces.emplace_back();
        bool has_more = false;
        if (!content_->skip) {
            const std::uint64_t lines_before = window_ ? window_->lines() : 0;
            piece.records_before = records_;
            piece.lines_before = lines_before;
            if (window_) window_->attach(grain.bytes);
            if (window_ || begin_content(grain)) has_more = read_records(piece, grain);
            grain.layout.extent = {records_ - piece.records_before, window_->lines() - lines_before};
            window_->detach();
        }
        if (has_more) {
            piece.source = content_->source;
            piece.path = content_->path;
            piece.dialect = content_->dialect;
            return;
        }
        piece.source = std::move(content_->source);
        piece.path = std::move(content_->path);
        piece.id = std::move(content_->id);
        piece.dialect = std::move(content_->dialect);
        piece.skip = std::move(content_->skip);
        if (piece.skip.is_error && piece.skip.record == 0) add_tally(unit_.tallies, tallies::unknown_loss);
        window_.reset();
        content_.reset();
    }

    /// Returns whether it stopped because the grain is full.
    bool read_records(GrainPiece& piece, Grain& grain) {
        Window& window = *window_;
        const std::uint64_t end = is_range() ? unit_.end : UINT64_MAX;
        const bool is_whole = content_->dialect.framing == Framing::whole_file;
        do {
            window.mark();
            Frame frame = framer_->next(window, end);
            if (frame == Frame::end || window.damage() != nullptr) {
                explain_end();
                return false;
            }
            filled_ += window.marked_size();
            if (frame == Frame::filler) continue;
            if (frame == Frame::stray_text) {
                has_stray_text_ = true;
                add_tally(unit_.tallies, tallies::stray_text);
                continue;
            }
            ++records_;
            if (frame == Frame::not_document) {
                add_tally(unit_.tallies, tallies::not_documents);
                continue;
            }
            if (frame == Frame::record && window.marked_size() > largest_record(memory_limit_)) frame = refuse_record();
            add_entry(frame, piece, grain);
        } while (!is_whole && !is_full());
        return !is_whole;
    }

    [[nodiscard]] Frame refuse_record() const {
        if (window_->marked_size() > max_record_bytes) return Frame::too_large;
        throw_record_needs_memory(content_->path, window_->marked_size(), window_->head());
    }

    void add_entry(Frame frame, GrainPiece& piece, Grain& grain) {
        const std::string_view record = window_->marked();
        grain.layout.entries.insert(
            grain.layout.entries.end(),
            {static_cast<std::uint32_t>(record.data() - grain.bytes.data()),
             frame == Frame::record ? static_cast<std::uint32_t>(record.size())
                                    : RecordEntry::first_fault + static_cast<std::uint32_t>(frame),
             static_cast<std::uint32_t>(records_ - piece.records_before),
             static_cast<std::uint32_t>(window_->marked_line() - piece.lines_before)});
        ++piece.entries;
        if (content_->dialect.framing != Framing::whole_file) filled_ += sizeof(RecordEntry);
    }

    /// Gives a skip to a file that ends in damage, or that held nothing.
    void explain_end() {
        if (const BadInput* damage = window_->damage()) {
            content_->skip = FileSkip(*damage);
            if (content_->dialect.framing == Framing::whole_file) content_->skip.record = 1;
            if (records_ > 0)
                content_->skip.cause += fmt::format("; reading stopped after record {}", with_commas(records_));
        } else if (records_ > 0 || has_dialect() || unit_.end != UINT64_MAX) {
            return;
        } else if (has_stray_text_ && content_->dialect.framing == Framing::trec) {
            content_->skip = {reasons::wrong_format,
                              "the file holds no TREC record (<DOC> ... </DOC>); name its format with --format"};
        } else {
            content_->skip = {reasons::empty, "the file holds no records"};
            content_->skip.is_error = content_->named;
        }
    }

    Unit unit_;  // its tallies are those not yet handed out
    std::vector<InputFile> files_;
    InputOptions options_;
    std::uint64_t memory_limit_;
    std::uint64_t planned_bytes_ = 0;
    std::uint64_t disk_bytes_ = 0;
    std::uint64_t filled_ = 0;  // counts what was read and not what is held, which would depend on the memory

    std::size_t next_file_ = 0;
    std::optional<Unpacker> unpacker_;
    std::optional<OpenedFile> content_;
    std::optional<Window> window_;
    std::unique_ptr<Framer> framer_;
    std::uint64_t records_ = 0;
    bool has_stray_text_ = false;
};

GrainReader::GrainReader(const Unit& unit, std::uint64_t memory_limit)
    : state_(std::make_unique<State>(unit, memory_limit)) {}

GrainReader::~GrainReader() = default;

bool GrainReader::next(Grain& grain) {
    return state_->next(grain);
}

std::uint64_t GrainReader::disk_bytes_read() const {
    return state_->disk_bytes_read();
}

}  // namespace mpindex
