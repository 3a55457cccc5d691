#pragma once

#include <optional>

#include "base/meter.hpp"
#include "batch/sharing.hpp"
#include "eval/query_reader.hpp"

namespace mpindex::batch {

/// Calls `answer(queries, note_answer)` on every rank with the queries of a file, as many at a time as have arrived on
/// the master. There it must call `note_answer()` after each, which reports progress, at the latest before more are
/// awaited.
template <class Answer>
void answer_arrivals(const QueryFile& file, const Communicator& ranks, Meter& meter, std::string_view stage,
                     Answer answer) {
    constexpr std::uint64_t between_reports = 64;
    std::optional<QueryReader> reader;
    const auto read = [&] { return (reader ? *reader : reader.emplace(file)).next(); };
    std::uint64_t done = 0;
    for (std::vector<ListedQuery> queries; !(queries = from_master(ranks, read)).empty();) {
        answer(queries, [&, end = done + queries.size()] {
            if (++done % between_reports == 0 || done == end)
                meter.report(stage, done, reader && reader->is_pipe() ? 0 : end);
        });
    }
}

}  // namespace mpindex::batch
