#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/text.hpp"
#include "eval/pair_reader.hpp"
#include "mpindex/eval.hpp"

namespace mpindex {

Qrels read_qrels(const std::string& path) {
    static constexpr auto grade_names = std::to_array<std::string_view>(
        {"score", "relevance", "rel", "label", "grade", "judgment", "judgement", "relevant", "qrel"});
    PairReader rows(path, grade_names);
    std::optional<PairReader::Columns> columns = rows.named_columns();
    Qrels qrels;
    while (rows.next()) {
        const std::size_t count = rows.cells().size();
        if (!columns && (count == 3 || count == 4)) columns = {count, 0, count - 2, count - 1};
        if (!columns) {
            rows.fail(fmt::format(
                "a judgment is 'topic 0 document grade' or 'topic document grade', but this line has {} fields{}",
                count, count == 6 ? "; if this is the run, name the qrels first" : ""));
        }
        if (rows.named_columns() ? count > columns->count : count != columns->count) {
            rows.fail(fmt::format("the line has {} fields, but the first has {}", count, columns->count));
        }
        const std::string_view topic = rows.text(columns->topic, "topic");
        const std::string_view document = rows.text(columns->document, "document");
        const double grade = rows.number(columns->value, "grade");
        if (grade != std::floor(grade) || std::abs(grade) > std::numeric_limits<int>::max()) {
            rows.fail(fmt::format("the grade {} is not a whole number of 32 bits", grade));
        }
        const auto [judgment, added] = qrels[std::string(topic)].emplace(document, static_cast<int>(grade));
        if (!added && judgment->second != grade) {
            rows.fail(fmt::format("document {} already has the grade {} for topic {}; remove one of the two lines",
                                  printable(document), judgment->second, printable(topic)));
        }
    }
    if (qrels.empty()) rows.file().fail("the file holds no judgment; each line should be 'topic 0 document grade'");
    return qrels;
}

}  // namespace mpindex
