#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/text.hpp"
#include "eval/packed_run.hpp"
#include "eval/pair_reader.hpp"
#include "mpindex/eval.hpp"

namespace mpindex {
namespace {

constexpr PairReader::Columns trec_run_columns{6, 0, 2, 4};
constexpr PairReader::Columns marco_run_columns{3, 0, 1, 2};
constexpr std::size_t trec_rank_column = 3;
constexpr std::size_t trec_tag_column = 5;

void refuse_repeats(const TextTable& file, std::string_view topic, const PackedResults& results) {
    std::unordered_map<std::string_view, std::uint64_t> seen(results.size());
    results.for_each([&](std::string_view id, double /*score*/, std::uint64_t line) {
        const auto [first, added] = seen.emplace(id, line);
        if (added) return;
        throw BadText(file.place_of_line(line),
                      fmt::format("topic {} already has document {}, at {}; remove one of the two lines",
                                  printable(topic), printable(id), file.place_of_line(first->second)));
    });
}

}  // namespace

PackedRun read_packed_run(const std::string& path) {
    static constexpr auto order_names = std::to_array<std::string_view>({"score", "sim", "rank"});
    static constexpr auto tag_names = std::to_array<std::string_view>({"tag", "run-id", "run", "name", "system"});
    PairReader rows(path, order_names);
    std::optional<PairReader::Columns> columns = rows.named_columns();
    const bool named = columns.has_value();
    bool by_rank = named && same_name(rows.header()[columns->value], "rank");
    std::optional<std::size_t> tag_column = find_name(rows.header(), tag_names);

    PackedRun run;
    auto topic = run.topics.end();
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
        if (const std::string_view name = rows.text(columns->topic, "topic");
            topic == run.topics.end() || name != topic->first) {
            if (topic != run.topics.end()) topic->second.trim();
            topic = run.topics.try_emplace(std::string(name)).first;
        }
        topic->second.add(rows.text(columns->document, "document"), by_rank ? -value : value, rows.line());
        if (run.tag.empty() && tag_column && *tag_column < count) run.tag = rows.cells()[*tag_column];
    }
    if (run.topics.empty()) rows.file().fail("the file holds no result; `mpindex run` writes a run");
    for (const auto& [id, results] : run.topics) refuse_repeats(rows.file(), id, results);
    if (run.tag.empty()) run.tag = "none";
    return run;
}

Run read_run(const std::string& path) {
    PackedRun packed = read_packed_run(path);
    Run run{std::move(packed.tag)};
    for (auto topic = packed.topics.begin(); topic != packed.topics.end(); topic = packed.topics.erase(topic)) {
        run.topics.emplace(topic->first, topic->second.unpack());
    }
    return run;
}

}  // namespace mpindex
