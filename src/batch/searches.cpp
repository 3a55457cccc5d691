#include "batch/query_files.hpp"
#include "batch/shared_searches.hpp"
#include "mpindex/batch.hpp"

namespace mpindex {

MPINDEX_SERIALIZE(QueryAnswer, text, has_terms, error)

BestHits search_query(const Index& index, const std::string& text, const TopicOptions& options,
                      const Communicator& ranks) {
    check_topic_options(index, options);
    const std::vector<batch::TopicTask> one{{.topic = {.text = text}}};
    const batch::Division division(index, {ranks, options.threads}, 1);
    BestHits best;
    if (division.cuts_slices()) {
        batch::search_by_slice(index, division, one, options,
                               [&](std::size_t, std::span<const batch::Finder> finders) { best = finders[0](); });
    } else {
        on_master(ranks, [&] {
            best = batch::search_alone(index, one[0], options);
            return std::string();
        });
    }
    return best;
}

void search_queries(const Index& index, const QueryFile& file, const QueryFileOptions& options,
                    const AnswerVisitor& visit, const Communicator& ranks) {
    check_topic_options(index, options);
    Meter meter(options.watch);
    batch::answer_arrivals(
        file, ranks, meter, "searching", [&](const std::vector<ListedQuery>& queries, auto note_answer) {
            std::vector<batch::TopicTask> tasks;
            tasks.reserve(queries.size());
            for (const Topic& topic : queries) tasks.push_back({topic});
            const auto answer = [&](std::size_t number, const batch::Finder& find) -> QueryAnswer {
                meter.check();
                const ListedQuery& listed = queries[number];
                if (!listed.error.empty()) return {.error = listed.error};
                auto made = batch::unless_refused([&] {
                    const BestHits best = find();
                    return QueryAnswer{options.format(listed, best), !best.hits.empty() || index.has_terms(best.query)};
                });
                return made ? std::move(*made) : QueryAnswer{.error = made.error()};
            };
            batch::share_searches(index, tasks, options, ranks, answer,
                                  [&](std::size_t number, const QueryAnswer& made) {
                                      visit(queries[number], made);
                                      note_answer();
                                  });
        });
}

}  // namespace mpindex
