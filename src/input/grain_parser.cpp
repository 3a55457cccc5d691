#include <fmt/core.h>

#include "input/formats/html.hpp"
#include "input/formats/json.hpp"
#include "input/formats/table.hpp"
#include "input/formats/trec.hpp"
#include "input/formats/warc.hpp"
#include "input/grain.hpp"
#include "input/limits.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

void parse_line(std::string_view record, Draft& draft) {
    std::string_view text = ascii::trim(ascii::without_bom(draft.decode(record)));
    if (draft.dialect().columns.id != Columns::none) {
        constexpr std::string_view no_break_space = "\u00A0";
        const std::string_view word = text.substr(0, text.find_first_of(" \t"));
        draft.id = word.substr(0, word.find(no_break_space));
        text.remove_prefix(draft.id->size());
        while (text.starts_with(no_break_space)) text.remove_prefix(no_break_space.size());
        text = ascii::trim_front(text);
    }
    draft.fields.push_back(text);
}

/// A row as `open_parquet` writes it.
void parse_columnar(std::string_view row, Draft& draft) {
    const Dialect& dialect = draft.dialect();
    for (row.remove_prefix(sizeof(std::uint64_t)); !row.empty();) {
        const std::string_view value = row.substr(sizeof(std::uint32_t), load<std::uint32_t>(row.data()));
        row.remove_prefix(sizeof(std::uint32_t) + value.size());
        if (dialect.columns.id != Columns::none && !draft.id) {
            draft.id = draft.validate(value);
        } else {
            draft.fields.push_back(draft.validate(value));
        }
    }
    if (draft.report != nullptr) *draft.report = FieldReport::of(dialect.header, dialect.columns);
}

void check_id(std::string_view id) {
    if (id.size() > max_id_bytes) {
        throw BadInput(reasons::long_id, fmt::format("the id has {} bytes, and the limit is {}; check --id-field",
                                                     id.size(), max_id_bytes));
    }
    if (ascii::trim_front(id).empty())
        throw BadInput(reasons::bad_id, "the id is empty; fill it in, or name another with --id-field");
}

bool has_lines(Framing framing) {
    return framing != Framing::whole_file && framing != Framing::warc && framing != Framing::columnar;
}

}  // namespace

class GrainParser::State {
public:
    State(InputOptions options, std::uint64_t memory_limit)
        : options_(std::move(options)), draft_(options_, memory_limit), json_(options_) {}

    void parse(const Grain& grain, DocumentSink& sink) {
        const std::uint32_t* words = grain.layout.entries.data();
        for (const GrainPiece& piece : grain.layout.pieces) {
            for (std::uint32_t i = 0; i < piece.entries; ++i, words += RecordEntry::words) {
                parse_entry(load<RecordEntry>(words), piece, grain.bytes, sink);
            }
            if (const FileSkip& skip = piece.skip) {
                sink.skip({piece.source, piece.path, skip.record}, {skip.reason, skip.is_error, skip.may_skip},
                          skip.cause);
            }
        }
        for (const Tally& tally : grain.layout.tallies) sink.tally(tally.what, tally.count);
        for (const Tally& tally : std::exchange(draft_.tallies, {})) sink.tally(tally.what, tally.count);
    }

    void report_fields(FieldReport& report) { draft_.report = &report; }

private:
    void parse_entry(const RecordEntry& entry, const GrainPiece& piece, const Bytes& bytes, DocumentSink& sink) {
        const Place place{piece.source, piece.path, piece.records_before + entry.record,
                          has_lines(piece.dialect.framing) ? piece.lines_before + entry.line : 0};
        draft_.begin(piece.dialect, piece.path);
        try {
            if (entry.size >= RecordEntry::first_fault) {
                throw fault_of(static_cast<Frame>(entry.size - RecordEntry::first_fault));
            }
            if (piece.dialect.framing == Framing::whole_file) draft_.id = piece.id;
            parse_record(bytes.view().substr(entry.offset, entry.size));
            if (!draft_.is_document) return;
            if (draft_.id) check_id(*draft_.id);
        } catch (const BadInput& bad) {
            return sink.skip(place, bad.reason(), bad.what());
        }
        sink.document({place, draft_.id.value_or(""), draft_.fields});
    }

    void parse_record(std::string_view record) {
        switch (draft_.dialect().format) {
            case Format::jsonl:
                return json_.parse(record, draft_);
            case Format::tsv:
            case Format::csv:
                return rows_.parse(record, draft_);
            case Format::lines:
                return parse_line(record, draft_);
            case Format::trec:
            case Format::trecweb:
                return parse_trec(record, stripper_, draft_);
            case Format::warc:
                return parse_warc(record, stripper_, draft_);
            case Format::html:
                return parse_page(record, "", stripper_, draft_);
            case Format::parquet:
                return parse_columnar(record, draft_);
            default:
                return draft_.fields.push_back(draft_.decode(record));
        }
    }

    InputOptions options_;
    Draft draft_;
    JsonParser json_;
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

void GrainParser::report_fields(FieldReport& report) {
    state_->report_fields(report);
}

}  // namespace mpindex
