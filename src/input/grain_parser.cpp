#include <fmt/core.h>

#include "input/formats/faults.hpp"
#include "input/formats/html.hpp"
#include "input/formats/json.hpp"
#include "input/formats/page_keys.hpp"
#include "input/formats/parquet_row.hpp"
#include "input/formats/table.hpp"
#include "input/formats/trec.hpp"
#include "input/formats/warc.hpp"
#include "input/formats/xml.hpp"
#include "input/grain.hpp"
#include "input/key_survey.hpp"
#include "input/limits.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

void parse_line(std::string_view record, Draft& draft) {
    std::string_view text = ascii::trim(ascii::without_bom(draft.decode(record)));
    if (draft.dialect().starts_with_id) {
        constexpr std::string_view no_break_space = "\u00A0";
        const std::string_view word = text.substr(0, text.find_first_of(" \t"));
        draft.id = word.substr(0, word.find(no_break_space));
        text.remove_prefix(draft.id->size());
        while (text.starts_with(no_break_space)) text.remove_prefix(no_break_space.size());
        text = ascii::trim_front(text);
    }
    draft.fields.push_back(text);
}

void check_id(std::string_view id) {
    if (id.size() > max_id_bytes) {
        throw BadInput(reasons::long_id, fmt::format("the id has {} bytes, and the limit is {}; check --id-field",
                                                     id.size(), max_id_bytes));
    }
    if (ascii::trim_front(id).empty())
        throw BadInput(reasons::bad_id, "the id is empty; fill it in, or name another with --id-field");
}

bool is_page_or_text(Format format) {
    return format == Format::html || format == Format::warc || format == Format::text || format == Format::lines;
}

/// A line's end and a byte order mark are not part of a record.
std::string_view whole_record(std::string_view record, Draft& draft) {
    const Framing framing = draft.dialect().framing;
    if (framing == Framing::columnar) return parquet_row_as_json(record, draft);
    if (framing != Framing::lines && framing != Framing::quoted_rows) return record;
    return ascii::without_bom(record.substr(0, record.find_last_not_of("\r\n") + 1));
}

bool has_lines(const Dialect& dialect) {
    const Framing framing = dialect.framing;
    return !dialect.is_from_memory && framing != Framing::whole_file && framing != Framing::warc &&
           framing != Framing::columnar;
}

}  // namespace

class GrainParser::State {
public:
    State(InputOptions options, std::uint64_t memory_limit)
        : options_(std::move(options)), draft_(options_, memory_limit), json_(mapper_) {}

    void parse(const Grain& grain, DocumentSink& sink) {
        const Mapping& mapping = grain.layout.mapping;
        stores_records_ = mapping.stores_records;
        if (!mapping.doubt.empty())
            sink.skip({mapping.doubt_path, mapping.doubt_path}, reasons::in_doubt, mapping.doubt);
        const std::uint32_t* words = grain.layout.entries.data();
        for (const GrainPiece& piece : grain.layout.pieces) {
            if (piece.entries > 0) mapper_.begin_piece(mapping, piece.dialect, draft_.tallies);
            for (std::uint32_t i = 0; i < piece.entries; ++i, words += RecordEntry::words) {
                parse_entry(load<RecordEntry>(words), piece, grain.bytes, sink);
            }
            if (const FileSkip& skip = piece.skip) {
                sink.skip({piece.source, piece.path, skip.record}, {skip.reason, skip.is_error, skip.may_skip},
                          skip.cause);
            }
        }
        mapper_.end_grain(draft_.tallies);
        for (const Tally& tally : grain.layout.tallies) sink.tally(tally.what, tally.count);
        for (const Tally& tally : std::exchange(draft_.tallies, {})) sink.tally(tally.what, tally.count);
    }

    void survey(const Grain& grain, KeySurvey& survey) {
        const Mapping& mapping = survey.mapping();
        mapper_.report_to(&survey);
        const std::uint32_t* words = grain.layout.entries.data();
        for (const GrainPiece& piece : grain.layout.pieces) {
            const std::uint32_t* const first = std::exchange(words, words + piece.entries * RecordEntry::words);
            if (!needs_sample(piece.dialect, mapping.options) || mapping.choice_for(piece.dialect.format).is_decided)
                continue;
            mapper_.begin_piece(mapping, piece.dialect, draft_.tallies);
            for (const std::uint32_t* entry = first; entry < words; entry += RecordEntry::words) {
                try {
                    make_draft(load<RecordEntry>(entry), piece, grain.bytes);
                } catch (const BadInput&) {
                    continue;  // it is reported when the grain is parsed
                }
            }
        }
        leave_grain();
        mapper_.report_to(nullptr);
    }

    std::optional<Document> parse_one(const Grain& grain, const GrainPiece& piece, const RecordEntry& entry) {
        stores_records_ = grain.layout.mapping.stores_records;
        mapper_.begin_piece(grain.layout.mapping, piece.dialect, draft_.tallies);
        std::string_view whole;
        if (!make_document(entry, piece, grain.bytes, whole)) return std::nullopt;
        return document_at(place_of(entry, piece), whole);
    }

    void leave_grain() {
        mapper_.end_grain(draft_.tallies);
        draft_.tallies.clear();
    }

private:
    static Place place_of(const RecordEntry& entry, const GrainPiece& piece) {
        return {piece.source, piece.path, piece.records_before + entry.record,
                has_lines(piece.dialect) ? piece.lines_before + entry.line : 0};
    }

    void parse_entry(const RecordEntry& entry, const GrainPiece& piece, const Bytes& bytes, DocumentSink& sink) {
        std::string_view whole;
        try {
            if (!make_document(entry, piece, bytes, whole)) return;
        } catch (const BadInput& bad) {
            return sink.skip(place_of(entry, piece), bad.reason(), bad.what());
        }
        sink.document(document_at(place_of(entry, piece), whole));
    }

    /// Returns whether the record is one.
    bool make_document(const RecordEntry& entry, const GrainPiece& piece, const Bytes& bytes, std::string_view& whole) {
        make_draft(entry, piece, bytes);
        if (!draft_.is_document) return false;
        if (draft_.id) check_id(*draft_.id);
        if (stores_records_) whole = whole_record(bytes.view().substr(entry.offset, entry.size), draft_);
        return true;
    }

    [[nodiscard]] Document document_at(const Place& place, std::string_view whole) const {
        Document document{mapper_.content(draft_), place, draft_.id.value_or("")};
        document.record = whole;
        return document;
    }

    void make_draft(const RecordEntry& entry, const GrainPiece& piece, const Bytes& bytes) {
        draft_.begin(piece.dialect, piece.path);
        mapper_.begin_record();
        if (entry.size >= RecordEntry::first_fault) {
            throw fault_of(static_cast<Frame>(entry.size - RecordEntry::first_fault));
        }
        if (piece.dialect.framing == Framing::whole_file) draft_.id = piece.id;
        parse_record(bytes.view().substr(entry.offset, entry.size));
        if (!draft_.is_document) return;
        if (is_page_or_text(piece.dialect.format) && !mapper_.slots().empty()) fill_page_slots(mapper_, draft_);
        mapper_.finish(draft_);
    }

    void parse_record(std::string_view record) {
        switch (draft_.dialect().format) {
            case Format::jsonl:
                return json_.parse(record, draft_);
            case Format::tsv:
            case Format::csv:
                return rows_.parse(record, mapper_, draft_);
            case Format::lines:
                return parse_line(record, draft_);
            case Format::trec:
            case Format::trecweb:
                return parse_trec(record, stripper_, mapper_, draft_);
            case Format::xml:
                return xml_.parse(record, mapper_, draft_);
            case Format::warc:
                return parse_warc(record, stripper_, mapper_, draft_);
            case Format::html:
                return parse_page(record, "", stripper_, draft_);
            case Format::parquet:
                return parse_parquet_row(record, mapper_, draft_);
            default:
                return draft_.fields.push_back(draft_.decode(record));
        }
    }

    InputOptions options_;
    bool stores_records_ = false;
    Draft draft_;
    Mapper mapper_;
    JsonParser json_;
    XmlParser xml_;
    RowParser rows_;
    MarkupStripper stripper_;
};

GrainParser::GrainParser(const InputOptions& options, std::uint64_t memory_limit)
    : state_(std::make_unique<State>(options, memory_limit)) {}

GrainParser::~GrainParser() = default;

GrainExtent GrainParser::parse(Grain& grain, DocumentSink& sink) {
    state_->parse(grain, sink);
    return grain.layout.extent;
}

std::optional<Document> GrainParser::parse_one(const Grain& grain, const GrainPiece& piece, const RecordEntry& entry) {
    return state_->parse_one(grain, piece, entry);
}

void GrainParser::leave_grain() {
    state_->leave_grain();
}

void GrainParser::survey(const Grain& grain, KeySurvey& survey) {
    state_->survey(grain, survey);
}

}  // namespace mpindex
