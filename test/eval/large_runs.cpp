// Files that are longer than the piece that a reader holds.

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "mpindex/eval.hpp"
#include "support/files.hpp"

using namespace mpindex;

TEST_CASE("a long run is read whole, and its faults have their lines", "[run]") {
    const std::string line_end = GENERATE("\n", "\r\n", "\r");
    const bool has_quotes = GENERATE(false, true);
    CAPTURE(line_end.size(), has_quotes);
    constexpr int results = 9000;
    const std::string padding(250, 'x');
    Run expected{"none"};
    Qrels qrels;
    std::string text = "qid,docid,score,note" + line_end;
    int lines = 1;
    for (int i = 0; i < results; ++i) {
        const std::string topic = std::to_string(i % 3 == 0 ? i % 7 : i / 1000);
        const std::string id = fmt::format("d{}", i);
        expected.topics[topic].push_back({id, i % 100 / 4.0});
        if (i % 11 == 0) qrels[topic][id] = i % 3;
        const bool is_quoted = has_quotes && i > results / 2;
        text += fmt::format("{},{},{},{}", topic, id, i % 100 / 4.0,
                            is_quoted ? '"' + padding + line_end + "x\"" : padding);
        text += line_end;
        lines += is_quoted ? 2 : 1;
    }
    const test::TempDir dir;
    const std::string path = dir.write("run", text).string();
    CHECK((read_run(path) == expected));
    const EvalOptions options{.measures = {"map", "ndcg", "num_ret"}};
    CHECK(format_measurements(evaluate_file(qrels, path, options).per_topic) ==
          format_measurements(evaluate(qrels, expected, options).per_topic));

    const std::string last_line = fmt::format("run: line {}: ", lines + 1);
    dir.write("run", text + "1,a,high");
    CHECK_THROWS_WITH(read_run(path), Catch::Contains(last_line + "the score 'high'"));
    dir.write("run", text + "0,d1,1");
    CHECK_THROWS_WITH(read_run(path), Catch::Contains(last_line + "topic 0 already") && Catch::Contains("line 3;"));
}
