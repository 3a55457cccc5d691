#include "mpindex/index.hpp"

#include <fmt/core.h>

#include <mutex>

#include "index/postings_cursor.hpp"
#include "index/vocabulary.hpp"
#include "search/evaluate.hpp"
#include "search/id_reader.hpp"
#include "search/query_parser.hpp"
#include "search/snippet.hpp"

namespace mpindex {
namespace {

CollectionStatistics statistics_of(const Counts& totals) {
    const auto nonempty = static_cast<double>(totals.documents - totals.empty_documents);
    return {nonempty, static_cast<double>(totals.tokens),
            static_cast<double>(totals.verbosity) / verbosity_scale / nonempty};
}

}  // namespace

struct Index::State {
    /// What a query needs to itself, and is worth keeping for the next.
    struct Workspace {
        Analyzer analyzer;
        Accumulators accumulators;
    };

    explicit State(const std::string& folder)
        : reader(folder), totals(reader.live_totals()), collection(statistics_of(totals)) {}

    /// Returns `work(tree, workspace)`. A workspace that an exception passes may be in any state, and is dropped.
    template <class Work>
    auto with_parsed(const Query& query, Work work) {
        std::unique_ptr<Workspace> workspace = take_workspace();
        if (query.syntax == Syntax::phrase) require_positions(reader);
        auto result = work(parse_query(query, workspace->analyzer, reader.settings()), *workspace);
        const std::scoped_lock lock(mutex);
        idle.push_back(std::move(workspace));
        return result;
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

    IndexReader reader;
    Counts totals;
    CollectionStatistics collection;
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
    IndexStats stats{.skipped = totals.skipped_records(), .tokens = totals.tokens, .postings = totals.postings};
    for (const SliceInfo& slice : state_->reader.manifest().slices) {
        ++stats.slices;
        stats.deleted += slice.deleted;
        stats.bytes += slice.bytes();
    }
    stats.documents = totals.documents;
    return stats;
}

std::vector<Hit> Index::search(const Query& query, const SearchOptions& options) const {
    return state_->with_parsed(query, [&](const std::optional<QueryNode>& tree, State::Workspace& workspace) {
        if (!tree) {
            (void)describe(options.ranking);  // a bad ranking is an error whatever the query
            return std::vector<Hit>{};
        }
        Plan plan(state_->reader, *tree);
        plan.rank_by(options.ranking, state_->collection);
        return find_best(plan, options, workspace.accumulators);
    });
}

MatchCount Index::count(const Query& query, std::size_t max_ids) const {
    return state_->with_parsed(query, [&](const std::optional<QueryNode>& tree, State::Workspace& workspace) {
        MatchCount count =
            tree ? count_matches(Plan(state_->reader, *tree), max_ids, workspace.accumulators) : MatchCount{};
        if (query.syntax != Syntax::phrase) count.occurrences = 0;
        return count;
    });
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
    if (!settings().store) {
        throw Error(fmt::format("{} holds no text; build it with --store", state_->reader.folder().string()));
    }
    const DocumentAddress address = state_->address_of(document);
    return address.slice->documents().text(address.document);
}

std::string Index::snippet(DocumentNumber document, const Query& query, std::string_view open,
                           std::string_view close) const {
    return state_->with_parsed(query, [&](const std::optional<QueryNode>& tree, State::Workspace& workspace) {
        return make_snippet(text(document), tree, workspace.analyzer, open, close);
    });
}

void Index::postings(std::string_view term, const std::function<void(const Posting&)>& visit) const {
    IdReader ids(state_->reader);
    for (const SliceReader& slice : state_->reader.slices()) {
        const std::optional<TermInfo> list = slice.find_term(term);
        if (!list) continue;
        PostingsCursor cursor(*list);
        for (std::uint32_t block = 0; block < cursor.blocks(); ++block) {
            cursor.load_block(block);
            for (std::uint32_t i = 0; i < cursor.documents().size(); ++i) {
                if (slice.is_deleted(cursor.documents()[i])) continue;
                const DocumentNumber document = slice.info().base + cursor.documents()[i];
                Posting posting{document, ids.id(document), cursor.frequencies()[i]};
                if (list->level == PostingsLevel::positions) posting.positions = cursor.positions(i);
                visit(posting);
            }
        }
    }
}

void Index::terms(std::string_view prefix, const std::function<void(const TermCounts&)>& visit) const {
    for (Vocabulary terms(state_->reader, prefix); terms.next();) {
        visit({terms.term(), terms.documents(), terms.occurrences()});
    }
}

}  // namespace mpindex
