#include "mpindex/index.hpp"

#include <fmt/core.h>

#include "index/block_contents.hpp"
#include "index/postings_cursor.hpp"
#include "index/vocabulary.hpp"
#include "search/evaluate.hpp"
#include "search/field_values.hpp"
#include "search/id_reader.hpp"
#include "search/index_state.hpp"
#include "search/snippet.hpp"
#include "search/value_counts.hpp"

namespace mpindex {
namespace {

/// Returns `use(content)` for all that the index keeps of a document.
template <class Use>
auto with_content(const Index& index, DocumentNumber number, Use use) {
    const DocumentAddress address = index.state().address_of(number);
    return trapped([&] {
        const DocumentBlock block = address.slice->documents().block_of(address.document, DocumentTable::Parts::whole);
        return use(BlockContents(block, index.settings()).row(address.document - block.first_document));
    });
}

}  // namespace

void add_statistics(QueryStatistics& sum, const QueryStatistics& part) {
    for (const auto& [key, counts] : part) {
        ListCounts& total = sum[key];
        total.documents += counts.documents;
        total.occurrences += counts.occurrences;
    }
}

std::string joined_text(std::span<const FieldValues> fields) {
    std::string text;
    for (const auto& [field, values] : fields) {
        if (field.kind <= FieldKind::weights && !values.empty())
            text.append(text.empty() ? "" : "\n").append(values[0]);
    }
    return text;
}

Index::Index(const std::string& folder) : state_(std::make_unique<State>(folder)) {}
Index::Index(Index&&) noexcept = default;
Index& Index::operator=(Index&&) noexcept = default;
Index::~Index() = default;

const std::string& Index::folder() const {
    return state_->reader.folder().native();
}

const IndexSettings& Index::settings() const {
    return state_->reader.settings();
}

IndexStats Index::stats() const {
    const Counts& totals = state_->totals;
    IndexStats stats{.documents = totals.documents,
                     .skipped = totals.skipped_records(),
                     .tokens = totals.tokens,
                     .postings = totals.postings};
    for (const SliceInfo& slice : state_->reader.manifest().slices) {
        ++stats.slices;
        stats.deleted += slice.deleted;
        stats.bytes += slice.bytes();
    }
    for (std::uint32_t field = 0; field < settings().schema.texts(); ++field) {
        const FieldCounts counts = totals.of_field(field);
        stats.fields.push_back({settings().schema[field].name, counts.documents, counts.tokens, counts.postings});
    }
    return stats;
}

Ranking Index::ranking(Ranking given) const {
    if (given.model.empty()) given.model = settings().schema.has_weights() ? "impact" : "bm25";
    return given;
}

std::vector<Hit> Index::search(const Query& query, const SearchOptions& options) const {
    const Ranking chosen = ranking(options.ranking);
    check_ranking(chosen);
    const auto best = [&](Plan& plan, Accumulators& accumulators) {
        plan.rank_by(chosen, state_->totals);
        return find_best(plan, options, accumulators);
    };
    const IndexReader& reader = state_->reader;
    if (options.statistics != nullptr || reader.slice_numbers(options.scope.slices).size() == reader.slices().size()) {
        return state_->with_plan(query, options.scope, best, options.statistics);
    }
    const QueryStatistics of_all = statistics(query, options.scope.with_slices());
    return state_->with_plan(query, options.scope, best, &of_all);
}

QueryStatistics Index::statistics(const Query& query, const Scope& scope) const {
    return state_->with_plan(query, scope, [](const Plan& plan, Accumulators&) { return plan.statistics(); });
}

MatchCount Index::count(const Query& query, std::size_t max_ids, const Scope& scope) const {
    return state_->with_plan(query, scope, [&](Plan& plan, Accumulators& accumulators) {
        if (query.syntax == Syntax::phrase || query.syntax == Syntax::exact) plan.count_occurrences();
        return count_matches(plan, max_ids, accumulators);
    });
}

std::vector<ValueCount> Index::count_by(const Query& query, std::string_view field, const Scope& scope) const {
    return rank_values(tally_values(*this, query, field, scope));
}

bool Index::has_terms(const Query& query) const {
    return state_->with_parsed(query,
                               [](const std::optional<QueryNode>& tree, Workspace&) { return tree.has_value(); });
}

std::optional<DocumentNumber> Index::find(std::string_view id) const {
    const auto address = trapped([&] { return state_->reader.find_id(id); });
    if (!address) return std::nullopt;
    return address->slice->info().base + address->document;
}

DocumentOrigin Index::origin(DocumentNumber document) const {
    const DocumentAddress address = state_->address_of(document);
    DocumentName name = trapped([&] { return address.slice->documents().name(address.document); });
    return {std::move(name.id), std::move(name.source), name.record};
}

std::string Index::text(DocumentNumber document) const {
    state_->require_text();
    return joined_text(fields(document));
}

std::string Index::record(DocumentNumber document) const {
    if (!settings().store_records) {
        throw Error(fmt::format("{} holds no whole records; build it with --store-records", folder()));
    }
    return with_content(*this, document, [](const Content& content) { return std::string(content.record); });
}

std::vector<FieldValues> Index::fields(DocumentNumber document) const {
    return with_content(*this, document, [&](const Content& row) { return field_values(row, settings()); });
}

std::string Index::snippet(DocumentNumber document, const Query& query, std::string_view open, std::string_view close,
                           const Scope& scope) const {
    state_->require_text();
    const FieldWeights weights = state_->weights_of(scope);
    return state_->with_parsed(query, [&](const std::optional<QueryNode>& tree, Workspace& workspace) {
        return with_content(*this, document, [&](const Content& content) {
            std::vector<FieldText> texts;
            for (std::uint32_t field = 0; field < weights.size(); ++field)
                texts.push_back({field, content.fields[field], weights[field] > 0});
            return make_snippet(texts, settings().schema, tree, workspace.analyzer, open, close);
        });
    });
}

void Index::postings(std::string_view term, const std::function<void(const Posting&)>& visit,
                     std::string_view field) const {
    const std::uint32_t number = state_->field_with_terms(field);
    trapped([&] {
        IdReader ids(state_->reader);
        for (const SliceReader& slice : state_->reader.slices()) {
            const std::optional<TermInfo> list = slice.find_term(term, number);
            if (!list) continue;
            const bool has_positions = list->level == PostingsLevel::positions && number < settings().schema.texts();
            PostingsCursor cursor(*list);
            for (std::uint32_t block = 0; block < cursor.blocks(); ++block) {
                cursor.load_block(block);
                for (std::uint32_t i = 0; i < cursor.documents().size(); ++i) {
                    if (slice.is_deleted(cursor.documents()[i])) continue;
                    const DocumentNumber document = slice.info().base + cursor.documents()[i];
                    Posting posting{document, ids.id(document), cursor.frequencies()[i]};
                    if (has_positions) posting.positions = cursor.positions(i);
                    visit(posting);
                }
            }
        }
    });
}

void Index::terms(std::string_view prefix, const std::function<void(const TermCounts&)>& visit,
                  std::string_view field) const {
    trapped([&] {
        for (Vocabulary terms(state_->reader, {state_->field_with_terms(field), prefix}); terms.next();) {
            visit({terms.term(), terms.documents(), terms.occurrences()});
        }
    });
}

}  // namespace mpindex
