#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "batch/query_files.hpp"
#include "batch/slice_sharing.hpp"
#include "mpindex/batch.hpp"
#include "search/value_counts.hpp"

namespace mpindex {

MPINDEX_SERIALIZE(MatchCount, documents, occurrences, ids)
MPINDEX_SERIALIZE(TalliedValue, number, text, documents)

namespace {

/// What some slices give to a QueryCount.
struct PartCount {
    MatchCount count;
    std::vector<TalliedValue> values;
    std::string error;
};

MPINDEX_SERIALIZE(PartCount, count, values, error)

void check_count_options(const Index& index, const CountOptions& options) {
    check_scope(index, options.scope);
    if (!options.by.empty()) (void)index.count_by(Clause::group({}), options.by);
}

PartCount count_part(const Index& index, const Query& query, const CountOptions& options, SliceRange slices) {
    const Scope scope = options.scope.with_slices(common_slices(options.scope.slices, slices));
    if (options.by.empty()) return {index.count(query, options.max_ids, scope)};
    return {.values = tally_values(index, query, options.by, scope)};
}

QueryCount sum_of(std::vector<PartCount> parts, std::size_t max_ids) {
    QueryCount sum;
    std::vector<TalliedValue> values;
    for (PartCount& part : parts) {
        if (!part.error.empty()) return {.error = part.error};
        sum.count.documents += part.count.documents;
        sum.count.occurrences += part.count.occurrences;
        part.count.ids.resize(std::min(part.count.ids.size(), max_ids - sum.count.ids.size()));
        std::ranges::move(part.count.ids, std::back_inserter(sum.count.ids));
        std::ranges::move(part.values, std::back_inserter(values));
    }
    sum.by_value = rank_values(std::move(values));
    return sum;
}

bool found_nothing(const QueryCount& answer) {
    return answer.error.empty() && answer.count.documents == 0 && answer.by_value.empty();
}

}  // namespace

void check_scope(const Index& index, const Scope& scope) {
    // Any term makes the index look at the scope, and without slices it opens no file.
    (void)index.count(Clause::term(" "), 0, scope.with_slices(no_slices));
}

QueryCount count_query(const Index& index, const std::string& text, const CountOptions& options,
                       const Communicator& ranks) {
    check_count_options(index, options);
    const Query query{text, options.syntax, options.pretokenized};
    const Meter meter(options.watch);
    const auto work = [&](std::size_t, SliceRange slices) {
        meter.check();
        return count_part(index, query, options, slices);
    };
    QueryCount answer;
    batch::share_by_slice(index, {ranks, options.threads}, 1, work, [&](std::size_t, std::vector<PartCount> parts) {
        answer = sum_of(std::move(parts), options.max_ids);
        answer.has_terms = !found_nothing(answer) || index.has_terms(query);
    });
    return answer;
}

void count_queries(const Index& index, const QueryFile& file, const CountOptions& options, const CountVisitor& visit,
                   const Communicator& ranks) {
    check_count_options(index, options);
    Meter meter(options.watch);
    // Making a division takes a round of messages, so a conversation keeps it.
    std::optional<batch::Division> division;
    std::size_t divided_for = 0;
    batch::answer_arrivals(
        file, ranks, meter, "counting", [&](const std::vector<ListedQuery>& queries, auto note_answer) {
            const auto query_at = [&](std::size_t number) {
                return query_of(queries[number], index.settings(), options.syntax, options.pretokenized);
            };
            const auto work = [&](std::size_t number, SliceRange slices) -> PartCount {
                meter.check();
                if (!queries[number].error.empty()) return {.error = queries[number].error};
                auto part = batch::unless_refused([&] { return count_part(index, query_at(number), options, slices); });
                return part ? std::move(*part) : PartCount{.error = part.error()};
            };
            const auto collect = [&](std::size_t number, std::vector<PartCount> parts) {
                QueryCount answer = sum_of(std::move(parts), options.max_ids);
                answer.has_terms = !found_nothing(answer) || index.has_terms(query_at(number));
                visit(queries[number], answer);
                note_answer();
            };
            if (std::exchange(divided_for, queries.size()) != queries.size())
                division.emplace(index, batch::Workers{ranks, options.threads}, queries.size());
            division->run(queries.size(), work, collect);
        });
}

}  // namespace mpindex
