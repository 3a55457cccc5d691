#include <optional>

#include "base/meter.hpp"
#include "batch/sharing.hpp"
#include "eval/query_reader.hpp"
#include "mpindex/batch.hpp"

namespace mpindex {

template <class Archive>
void serialize(Archive& archive, ListedQuery& query, unsigned /*version*/) {
    archive& static_cast<Topic&>(query) & query.line & query.is_blank & query.error;
}

MPINDEX_SERIALIZE(MatchCount, documents, occurrences, ids)
MPINDEX_SERIALIZE(ValueCount, text, documents)
MPINDEX_SERIALIZE(QueryCount, count, by_value, has_terms, error)

namespace {

QueryCount count_of(const Index& index, const ListedQuery& listed, const CountOptions& options) {
    if (!listed.error.empty()) return {.error = listed.error};
    try {
        const Query query = query_of(listed, index.settings(), options.syntax, options.pretokenized);
        QueryCount answer;
        if (options.by.empty()) {
            answer.count = index.count(query, options.max_ids, options.scope);
        } else {
            answer.by_value = index.count_by(query, options.by, options.scope);
        }
        answer.has_terms = answer.count.documents > 0 || !answer.by_value.empty() || index.has_terms(query);
        return answer;
    } catch (const CorruptFile&) {
        throw;
    } catch (const Error& error) {
        return {.error = error.what()};
    }
}

}  // namespace

void check_scope(const Index& index, const Scope& scope) {
    // Any term makes the index look at the scope.
    (void)index.count(Clause::term(" "), 0, scope);
}

void count_queries(const Index& index, const QueryFile& file, const CountOptions& options, const CountVisitor& visit,
                   const Communicator& ranks) {
    constexpr std::size_t per_task = 64;
    check_scope(index, options.scope);
    if (!options.by.empty()) (void)index.count_by(Clause::group({}), options.by);
    Meter meter(options.watch);
    std::optional<QueryReader> reader;
    std::vector<ListedQuery> queries;
    std::uint64_t done = 0;
    const auto read = [&] { return (reader ? *reader : reader.emplace(file)).next(); };
    const auto work = [&](std::uint64_t task) {
        std::vector<QueryCount> answers;
        for (std::size_t i = task * per_task; i < std::min(queries.size(), (task + 1) * per_task); ++i) {
            meter.check();
            answers.push_back(count_of(index, queries[i], options));
        }
        return answers;
    };
    const auto collect = [&](std::uint64_t task, const std::vector<QueryCount>& answers) {
        for (std::size_t i = 0; i < answers.size(); ++i) visit(queries[task * per_task + i], answers[i]);
        meter.report("counting", done += answers.size(), reader && reader->is_pipe() ? 0 : queries.size());
    };
    while (!(queries = batch::from_master(ranks, read)).empty()) {
        batch::share(ranks, (queries.size() + per_task - 1) / per_task, work, collect);
    }
}

}  // namespace mpindex
