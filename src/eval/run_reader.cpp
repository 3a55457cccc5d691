#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/text.hpp"
#include "eval/pair_reader.hpp"
#include "mpindex/eval.hpp"

namespace mpindex {
namespace {

constexpr PairReader::Columns trec_run_columns{6, 0, 2, 4};
constexpr PairReader::Columns marco_run_columns{3, 0, 1, 2};
constexpr std::size_t trec_rank_column = 3;
constexpr std::size_t trec_tag_column = 5;

void refuse_repeats(const TextTable& file, std::string_view topic, const std::vector<Retrieved>& documents,
                    const std::vector<const char*>& places) {
    std::unordered_map<std::string_view, const char*> seen(documents.size());
    for (std::size_t i = 0; i < documents.size(); ++i) {
        const auto [first, added] = seen.emplace(documents[i].id, places[i]);
        if (added) continue;
        file.fail(places[i], fmt::format("topic {} already has document {}, at {}; remove one of the two lines",
                                         printable(topic), printable(documents[i].id), file.place(first->second)));
    }
}

}  // namespace

Run read_run(const std::string& path) {
    static constexpr auto order_names = std::to_array<std::string_view>({"score", "sim", "rank"});
    static constexpr auto tag_names = std::to_array<std::string_view>({"tag", "run-id", "run", "name", "system"});
    PairReader rows(path, order_names);
    std::optional<PairReader::Columns> columns = rows.named_columns();
    const bool named = columns.has_value();
    bool by_rank = named && same_name(rows.header()[columns->value], "rank");
    std::optional<std::size_t> tag_column = find_name(rows.header(), tag_names);

    Run run;
    std::map<std::string_view, std::vector<const char*>> places;
    std::string_view topic;
    std::vector<Retrieved>* documents = nullptr;
    std::vector<const char*>* topic_places = nullptr;
    while (rows.next()) {
        const std::size_t count = rows.cells().size();
        if (!columns) {
            by_rank = count == marco_run_columns.count;
            columns = by_rank ? marco_run_columns : trec_run_columns;
            if (!by_rank) tag_column = trec_tag_column;
        }
        // As for trec_eval, anything may follow TREC's six fields.
        if (named ? count > columns->count : by_rank ? count != columns->count : count < columns->count) {
            rows.fail(fmt::format("the line has {} fields, but a result here is {}", count,
                                  named     ? "as in the header"
                                  : by_rank ? "'topic document rank'"
                                            : "'topic Q0 document rank score tag'"));
        }
        // A space in an id would shift the rank into the score's place.
        if (!named && !by_rank) (void)rows.number(trec_rank_column, "rank");
        const double value = rows.number(columns->value, by_rank ? "rank" : "score");
        if (by_rank && value != std::floor(value)) {
            rows.fail("the rank is not a whole number; a file with scores needs TREC's six fields, or a header");
        }
        if (const std::string_view row_topic = rows.text(columns->topic, "topic"); !documents || row_topic != topic) {
            topic = row_topic;
            documents = &run.topics[std::string(topic)];
            topic_places = &places[topic];
        }
        documents->push_back({std::string(rows.text(columns->document, "document")), by_rank ? -value : value});
        topic_places->push_back(rows.row_start());
        if (run.tag.empty() && tag_column && *tag_column < count) run.tag = rows.cells()[*tag_column];
    }
    if (run.topics.empty()) rows.file().fail("the file holds no result; `mpindex run` writes a run");
    for (const auto& [id, retrieved] : run.topics) refuse_repeats(rows.file(), id, retrieved, places[id]);
    if (run.tag.empty()) run.tag = "none";
    return run;
}

}  // namespace mpindex
