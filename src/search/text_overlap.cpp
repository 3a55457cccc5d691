#include "search/text_overlap.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/utf8.hpp"
#include "index/block_texts.hpp"
#include "search/id_reader.hpp"
#include "search/index_state.hpp"
#include "search/shared_runs.hpp"

namespace mpindex {
namespace {

/// The first word and the end. In their order, a run comes after all that hold it.
struct RunBounds {
    std::uint64_t first = 0;
    std::uint64_t end = 0;

    bool operator<(const RunBounds& other) const { return std::tie(first, other.end) < std::tie(other.first, end); }
};

template <class Value>
void drop_inner_runs(std::map<RunBounds, Value>& runs) {
    std::uint64_t reached = 0;
    for (auto run = runs.begin(); run != runs.end();) {
        const bool is_inner = run->first.end <= reached;
        reached = std::max(reached, run->first.end);
        run = is_inner ? runs.erase(run) : std::next(run);
    }
}

/// Where one run of the text was found.
struct RunSightings {
    std::uint64_t documents = 0;
    std::vector<DocumentNumber> first_documents;
    DocumentNumber document = UINT64_MAX;  ///< the very first; it has the run in `field` at `position`
    std::uint32_t field = 0;
    std::uint32_t position = 0;
};

void add_sightings(const SliceReader& slice, std::uint32_t fields, std::span<const Token> words,
                   const OverlapOptions& options, TermCache& terms, std::map<RunBounds, RunSightings>& all) {
    std::map<RunBounds, std::vector<std::uint32_t>> holders;
    for (std::uint32_t field = 0; field < fields; ++field) {
        find_shared_runs(slice, field, words, options.min_words, terms, options.watch.stop, [&](const SharedRun& run) {
            std::vector<std::uint32_t>& documents = holders[{run.first, run.end}];
            if (!documents.empty() && documents.back() == run.document) return;
            documents.push_back(run.document);
            RunSightings& seen = all[{run.first, run.end}];
            if (slice.info().base + run.document >= seen.document) return;
            seen.document = slice.info().base + run.document;
            seen.field = field;
            seen.position = run.position;
        });
    }
    for (auto& [bounds, documents] : holders) {
        std::ranges::sort(documents);
        documents.erase(std::ranges::unique(documents).begin(), documents.end());
        RunSightings& seen = all[bounds];
        seen.documents += documents.size();
        for (std::size_t i = 0; i < documents.size() && seen.first_documents.size() < options.max_ids; ++i) {
            seen.first_documents.push_back(slice.info().base + documents[i]);
        }
    }
    drop_inner_runs(all);
}

/// The part of a stored text that has the run. The index puts it at `position`, which is later than the stored text
/// does by a gap for each text of the field before it.
std::string_view find_run_in(std::string_view text, std::span<const Token> run, std::uint32_t position,
                             Analyzer& analyzer) {
    const std::uint32_t extent = run.back().position - run.front().position;
    std::vector<std::pair<std::string, std::string_view>> recent(extent + 1);  // terms and words, by position
    std::uint32_t next = 0;
    std::string_view found;
    analyzer.for_each_token(text, [&](std::string_view term, std::uint32_t last, std::string_view word) {
        if (!found.empty()) return;
        for (; next < last; ++next) recent[next % recent.size()].first.clear();
        auto& newest = recent[next++ % recent.size()];
        newest.first = term;
        newest.second = word;
        if (last < extent || (last - extent) % field_gap != position % field_gap) return;
        const auto at = [&](const Token& token) -> const auto& {
            return recent[(last - (run.back().position - token.position)) % recent.size()];
        };
        if (std::ranges::all_of(run, [&](const Token& token) { return at(token).first == token.term; })) {
            found = {at(run.front()).second.begin(), word.end()};
        }
    });
    return found;
}

std::string context_of(const IndexReader& index, const RunSightings& seen, std::span<const Token> run,
                       Analyzer& analyzer) {
    constexpr std::size_t bytes_beside = 80;
    const DocumentAddress address = index.address_of(seen.document);
    const DocumentBlock block = address.slice->documents().block_of(address.document, DocumentTable::Parts::whole);
    const BlockTexts texts(block, index.settings());
    const std::string_view text = texts.text(address.document, seen.field);
    const std::string_view found = find_run_in(text, run, seen.position, analyzer);
    // Another release of ICU or Snowball may give the stored text other terms than the index has.
    if (found.empty()) return "";
    const auto begin = static_cast<std::size_t>(found.data() - text.data());
    return std::string(whole_characters(text, begin + found.size() + bytes_beside)
                           .substr(whole_characters(text, begin - std::min(begin, bytes_beside)).size()));
}

/// Turns ascending offsets in bytes into offsets in code points.
class CodePointCounter {
public:
    explicit CodePointCounter(std::string_view text) : text_(text) {}

    [[nodiscard]] std::uint64_t before(std::size_t offset) {
        for (; bytes_ < offset; ++bytes_) code_points_ += is_continuation_byte(text_[bytes_]) ? 0 : 1;
        return code_points_;
    }

private:
    std::string_view text_;
    std::size_t bytes_ = 0;
    std::uint64_t code_points_ = 0;
};

}  // namespace

std::uint64_t Overlap::covered() const {
    std::uint64_t total = 0;
    for (std::uint64_t reached = 0; const OverlapSpan& span : spans) {
        const std::uint64_t first = std::max(reached, span.first_word);
        reached = span.first_word + span.words;
        total += reached - first;
    }
    return total;
}

std::uint64_t Overlap::longest() const {
    return spans.empty() ? 0 : std::ranges::max_element(spans, {}, &OverlapSpan::words)->words;
}

void check_overlap_options(const Index& index, const OverlapOptions& options) {
    if (options.min_words == 0) throw UsageError("--min-words must be at least 1");
    if (index.settings().postings == PostingsLevel::positions) return;
    throw Error(fmt::format("{} holds no positions, which overlap needs; build it from text, with --postings positions",
                            index.folder()));
}

Overlap overlap_in(const Index& index, SliceRange slices, std::string_view text, const OverlapOptions& options) {
    const IndexReader& reader = index.state().reader;
    return index.state().with_workspace([&](Workspace& workspace) {
        std::vector<Token> words = workspace.analyzer.analyze(text);
        std::erase_if(words, [](const Token& token) { return token.kind == Token::Kind::pair; });
        std::map<RunBounds, RunSightings> runs;
        for (const SliceReader& slice : reader.slices_in(slices)) {
            add_sightings(slice, reader.settings().schema.texts(), words, options, workspace.terms, runs);
        }
        Overlap overlap{.words = words.size()};
        CodePointCounter starts(text);
        CodePointCounter ends(text);
        IdReader ids(reader);
        for (const auto& [bounds, seen] : runs) {
            const auto run = std::span(words).subspan(bounds.first, bounds.end - bounds.first);
            OverlapSpan& span =
                overlap.spans.emplace_back(starts.before(run.front().begin), ends.before(run.back().end), bounds.first,
                                           run.size(), seen.documents);
            for (const DocumentNumber document : seen.first_documents) span.ids.emplace_back(ids.id(document));
            if (reader.settings().store) span.context = context_of(reader, seen, run, workspace.analyzer);
        }
        return overlap;
    });
}

Overlap join_overlaps(std::vector<Overlap> parts, std::size_t max_ids) {
    std::map<RunBounds, OverlapSpan> runs;
    for (Overlap& part : parts) {
        for (OverlapSpan& span : part.spans) {
            OverlapSpan& joined = runs[{span.first_word, span.first_word + span.words}];
            if (joined.documents == 0) {
                joined = std::move(span);
                continue;
            }
            joined.documents += span.documents;
            joined.ids.append_range(span.ids);
            joined.ids.resize(std::min(joined.ids.size(), max_ids));
        }
    }
    drop_inner_runs(runs);
    return {parts.front().words, runs | std::views::values | std::views::as_rvalue | std::ranges::to<std::vector>()};
}

Overlap find_overlap(const Index& index, std::string_view text, const OverlapOptions& options) {
    check_overlap_options(index, options);
    if (valid_utf8_bytes(text) < text.size()) throw UsageError("the text is not UTF-8; convert it first");
    return overlap_in(index, {}, text, options);
}

}  // namespace mpindex
