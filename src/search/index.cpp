#include "mpindex/index.hpp"

#include <fmt/core.h>

#include <mutex>

#include "base/column_value.hpp"
#include "index/block_contents.hpp"
#include "index/postings_cursor.hpp"
#include "index/vocabulary.hpp"
#include "search/evaluate.hpp"
#include "search/id_reader.hpp"
#include "search/query_parser.hpp"
#include "search/snippet.hpp"
#include "search/value_counts.hpp"

namespace mpindex {
namespace {

FieldWeights weights_of(const Scope& scope, const Schema& schema) {
    constexpr float lightest = 0.001F;
    constexpr float heaviest = 1000;
    FieldWeights weights(schema.texts(), scope.field_weights.empty() ? 1.0F : 0.0F);
    for (const auto& [name, weight] : scope.field_weights) {
        const std::uint32_t field = schema.number_of(name);
        if (field >= schema.texts()) {
            throw UsageError(
                fmt::format("{} is a {} field, and only text fields take weights", name, name_of(schema[field].kind)));
        }
        if (!(weight >= lightest && weight <= heaviest)) {
            throw UsageError(fmt::format(
                "the weight of {} must be between {} and {}, not {}; leave out a field that is not to be searched",
                name, lightest, heaviest, weight));
        }
        weights[field] = weight;
    }
    return weights;
}

std::uint32_t field_with_terms(std::string_view name, const Schema& schema) {
    const std::uint32_t field = name.empty() ? 0 : schema.number_of(name);
    if (field < schema.first_number()) return field;
    throw UsageError(fmt::format("{} is a {} field, which has no terms; `count --by` lists its values", name,
                                 name_of(schema[field].kind)));
}

}  // namespace

struct Index::State {
    /// What a query needs to itself, and is worth keeping for the next.
    struct Workspace {
        Analyzer analyzer;
        Accumulators accumulators;
    };

    explicit State(const std::string& folder) : reader(folder), totals(reader.live_totals()) {}

    /// Returns `work(tree, workspace)`. A workspace that an exception passes may be in any state, and is dropped.
    template <class Work>
    auto with_parsed(const Query& query, Work work) {
        std::unique_ptr<Workspace> workspace = take_workspace();
        auto result = work(parse(query, *workspace), *workspace);
        const std::scoped_lock lock(mutex);
        idle.push_back(std::move(workspace));
        return result;
    }

    /// Returns `work(plan, accumulators)`, or an empty result if the query or its filter has no terms.
    template <class Work>
    auto with_plan(const Query& query, const Scope& scope, Work work) {
        return with_parsed(query, [&](const std::optional<QueryNode>& tree, Workspace& workspace) {
            FieldWeights weights = weights_of(scope, reader.settings().schema);
            const std::optional<QueryNode> filter = scope.filter ? parse(*scope.filter, workspace) : std::nullopt;
            if (!tree || (scope.filter && !filter)) return std::invoke_result_t<Work, Plan&, Accumulators&>{};
            Plan plan(reader, *tree, filter ? &*filter : nullptr, std::move(weights));
            return work(plan, workspace.accumulators);
        });
    }

    std::optional<QueryNode> parse(const Query& query, Workspace& workspace) const {
        if (query.syntax == Syntax::phrase) require_positions(reader);
        return parse_query(query, workspace.analyzer, reader.settings());
    }

    std::unique_ptr<Workspace> take_workspace() {
        const std::scoped_lock lock(mutex);
        if (idle.empty()) return std::make_unique<Workspace>(Workspace{Analyzer(reader.settings().analyzer)});
        std::unique_ptr<Workspace> workspace = std::move(idle.back());
        idle.pop_back();
        return workspace;
    }

    [[nodiscard]] DocumentAddress address_of(DocumentNumber document) const {
        const auto& slices = reader.slices();
        if (!slices.empty() && document >= slices.front().info().base &&
            document < slices.back().info().base + slices.back().size()) {
            const DocumentAddress address = reader.address_of(document);
            if (!address.slice->is_deleted(address.document)) return address;
        }
        throw UsageError(fmt::format("{} has no document number {}", reader.folder().string(), document));
    }

    /// Returns `use(content)` for all that the index keeps of a document.
    template <class Use>
    auto with_content(DocumentNumber number, Use use) const {
        const DocumentAddress address = address_of(number);
        const DocumentBlock block = address.slice->documents().block_of(address.document, DocumentTable::Parts::whole);
        return use(BlockContents(block, reader.settings()).row(address.document - block.first_document));
    }

    void require_text() const {
        if (reader.settings().store) return;
        throw Error(fmt::format("{} holds no text; build it with --store", reader.folder().string()));
    }

    IndexReader reader;
    Counts totals;
    std::mutex mutex;
    std::vector<std::unique_ptr<Workspace>> idle;
};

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
    return state_->with_plan(query, options.scope, [&](Plan& plan, Accumulators& accumulators) {
        plan.rank_by(chosen, state_->totals);
        return find_best(plan, options, accumulators);
    });
}

MatchCount Index::count(const Query& query, std::size_t max_ids, const Scope& scope) const {
    return state_->with_plan(query, scope, [&](Plan& plan, Accumulators& accumulators) {
        if (query.syntax == Syntax::phrase) plan.count_occurrences();
        return count_matches(plan, max_ids, accumulators);
    });
}

std::vector<ValueCount> Index::count_by(const Query& query, std::string_view field, const Scope& scope) const {
    const std::uint32_t number = settings().schema.number_of(field);
    if (number < settings().schema.texts()) {
        throw UsageError(
            fmt::format("{} is a {} field; only one built with --keyword, --number or --date has values to count by",
                        field, name_of(settings().schema[number].kind)));
    }
    return state_->with_plan(
        query, scope, [&](Plan& plan, Accumulators& accumulators) { return count_values(plan, number, accumulators); });
}

bool Index::has_terms(const Query& query) const {
    return state_->with_parsed(
        query, [](const std::optional<QueryNode>& tree, State::Workspace&) { return tree.has_value(); });
}

std::optional<DocumentNumber> Index::find(std::string_view id) const {
    const auto address = state_->reader.find_id(id);
    if (!address) return std::nullopt;
    return address->slice->info().base + address->document;
}

DocumentOrigin Index::origin(DocumentNumber document) const {
    const DocumentAddress address = state_->address_of(document);
    DocumentName name = address.slice->documents().name(address.document);
    return {std::move(name.id), std::move(name.source), name.record};
}

std::string Index::text(DocumentNumber document) const {
    state_->require_text();
    return state_->with_content(document, [](const Content& content) {
        std::string joined;
        for (const std::string_view text : content.fields)
            joined.append(joined.empty() || text.empty() ? "" : "\n").append(text);
        return joined;
    });
}

std::string Index::record(DocumentNumber document) const {
    if (!settings().store_records) {
        throw Error(fmt::format("{} holds no whole records; build it with --store-records", folder()));
    }
    return state_->with_content(document, [](const Content& content) { return std::string(content.record); });
}

std::vector<FieldValues> Index::fields(DocumentNumber document) const {
    const Schema& schema = settings().schema;
    return state_->with_content(document, [&](const Content& content) {
        std::vector<FieldValues> fields;
        for (const Field& field : schema.fields()) fields.push_back({field, {}});
        for (std::size_t i = 0; i < content.fields.size(); ++i) {
            if (!content.fields[i].empty()) fields[i].values.emplace_back(content.fields[i]);
        }
        for (const auto& [keyword, value] : content.keywords)
            fields[schema.texts() + keyword].values.emplace_back(value);
        for (std::size_t i = 0; i < content.numbers.size(); ++i) {
            FieldValues& number = fields[schema.first_number() + i];
            if (content.numbers[i] != no_value)
                number.values.push_back(column_text(number.field.kind, content.numbers[i]));
        }
        if (!settings().store) fields.erase(fields.begin(), fields.begin() + schema.texts());
        return fields;
    });
}

std::string Index::snippet(DocumentNumber document, const Query& query, std::string_view open, std::string_view close,
                           const Scope& scope) const {
    state_->require_text();
    const FieldWeights weights = weights_of(scope, settings().schema);
    return state_->with_parsed(query, [&](const std::optional<QueryNode>& tree, State::Workspace& workspace) {
        return state_->with_content(document, [&](const Content& content) {
            std::vector<FieldText> texts;
            for (std::uint32_t field = 0; field < weights.size(); ++field)
                texts.push_back({field, content.fields[field], weights[field] > 0});
            return make_snippet(texts, settings().schema, tree, workspace.analyzer, open, close);
        });
    });
}

void Index::postings(std::string_view term, const std::function<void(const Posting&)>& visit,
                     std::string_view field) const {
    const std::uint32_t number = field_with_terms(field, settings().schema);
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
}

void Index::terms(std::string_view prefix, const std::function<void(const TermCounts&)>& visit,
                  std::string_view field) const {
    for (Vocabulary terms(state_->reader, {field_with_terms(field, settings().schema), prefix}); terms.next();) {
        visit({terms.term(), terms.documents(), terms.occurrences()});
    }
}

}  // namespace mpindex
