#include <optional>

#include "base/meter.hpp"
#include "batch/sharing.hpp"
#include "eval/query_reader.hpp"
#include "mpindex/batch.hpp"

namespace mpindex {

MPINDEX_SERIALIZE(ListedQuery, id, text, line, is_blank, error)
MPINDEX_SERIALIZE(MatchCount, documents, occurrences, ids)
MPINDEX_SERIALIZE(QueryCount, count, has_terms, error)

namespace {

QueryCount count_of(const Index& index, const ListedQuery& listed, const CountOptions& options) {
    if (!listed.error.empty()) return {.error = listed.error};
    try {
        const Query query{listed.text, options.syntax};
        QueryCount answer{index.count(query, options.max_ids)};
        answer.has_terms = answer.count.documents > 0 || index.has_terms(query);
        return answer;
    } catch (const CorruptFile&) {
        throw;
    } catch (const Error& error) {
        return {.error = error.what()};
    }
}

}  // namespace

void count_queries(const Index& index, const QueryFile& file, const CountOptions& options, const CountVisitor& visit,
                   const Communicator& ranks) {
    constexpr std::size_t per_task = 64;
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
