#include <fmt/core.h>

#include <algorithm>
#include <catch2/catch.hpp>

#include "searchable.hpp"

using namespace mpindex;
using Catch::Contains;
using test::error_of;
using test::output_of;
using test::Searchable;
using test::Words;

TEST_CASE("search prints ranks, ids and scores, with snippets or as JSON", "[search]") {
    const Searchable small;
    CHECK(output_of({"search", small.index, "foxes"}) == "1\tb\t0.305197\n2\ta\t0.259671\n");
    CHECK(output_of({"search", small.index, "-k", "1", "--model", "tfidf", "owl", "OR", "fox"}) == "1\tc\t1.098612\n");
    CHECK(output_of({"search", small.index, "fo*", "--snippets"}) ==
          "1\ta\t1.000000\tThe red [fox]\\x1b\n2\tb\t1.000000\tred [fox], red [foxes]\n");
    CHECK(output_of({"search", small.index, "fo*", "-k", "1", "--json", "--snippets"}) ==
          R"({"hits":[{"rank":1,"score":1,"id":"a","source":"in.jsonl","record":1,"text":"The red fox\u001b",)"
          R"("snippet":"The red [fox]\\x1b"}]})"
          "\n");
    CHECK(output_of({"search", small.index, "--", "-fox"}) == "1\tc\t0.000000\n");
    CHECK(output_of({"search", small.index, "-k1", "--", "fox", "-owl"}) == "1\tb\t0.305197\n");
    CHECK_THAT(output_of({"search", small.index, "--plain", "(owl AND"}), Catch::StartsWith("1\tc\t"));
    CHECK_THAT(error_of({"search", small.index, "the"}, {}, 0), Contains("leaves no term"));
    CHECK_THAT(error_of({"count", small.index, ""}, {}, 0), Contains("the query is empty"));
}

TEST_CASE("what an index was not built to keep is refused with the option that keeps it", "[search]") {
    const Searchable bare({"--postings", "freqs"});
    CHECK_THAT(error_of({"search", bare.index, "\"red fox\""}), Contains("--postings positions"));
    CHECK_THAT(error_of({"search", bare.index, "fox", "--snippets"}), Contains("--store"));
    CHECK_THAT(error_of({"get", bare.index, "a"}), Contains("--store"));
    CHECK(output_of({"get", bare.index, "c", "--source"}) == "in.jsonl\t3\n");
    CHECK(output_of({"postings", bare.index, "red"}) == "a\t1\nb\t2\n");
}

TEST_CASE("search answers every line of its input, and goes on after a bad query", "[search]") {
    const Searchable small;
    const test::Launch lines{.input = "q1\tow*\n\n(\nde*"};
    const test::Outcome text = test::run_mpindex({"search", small.index, "--queries", "-"}, lines);
    CHECK(text.out == "q1\t1\tc\t1.000000\n\n\n\n4\t1\tc\t1.000000\n\n");
    CHECK_THAT(text.err, Contains("standard input, line 3: bad query"));
    CHECK(text.status == 1);
    CHECK_THAT(test::run_mpindex({"search", small.index, "--queries", "-", "--json"}, lines).out,
               Contains("{\"qid\":\"2\",\"hits\":[]}\n{\"qid\":\"3\",\"error\":\"bad query"));
}

TEST_CASE("search and get answer a line before the next is sent", "[search]") {
    const Searchable small;
    const std::string converse =
        R"(coproc "$@"; echo "$0" >&"${COPROC[1]}"; read -rt 60 -u "${COPROC[0]}" && echo "$REPLY")";
    for (const Words& arguments : {Words{"search", small.index, "--json", "--queries", "-"},
                                   Words{"get", small.index, "--json", "--ids", "-"}}) {
        Words command{"bash", "-c", converse, arguments[0] == "get" ? "c" : "owl"};
        std::ranges::copy(test::mpindex_command(arguments), std::back_inserter(command));
        CHECK_THAT(test::Process(command).wait().out, Contains(R"("text":"an owl's den")"));
    }
}

TEST_CASE("count gives documents, occurrences and ids, from a file however it was saved", "[count]") {
    const Searchable small;
    CHECK(output_of({"count", small.index, "fox OR owl"}) == "3\n");
    CHECK(output_of({"count", small.index, "red fox", "--phrase", "--list", "1"}) == "2\t3\ta\n");
    for (const char* lines :
         {"p\tred fox\n\nowl (\n", "\xEF\xBB\xBFp\tred fox\r\n \r\nowl (", "p\tred fox\r\rowl (\r"}) {
        CHECK(output_of({"count", small.index, "--queries", small.file("q", lines), "--phrase", "--list", "9"}) ==
              "p\t2\t3\ta\tb\n3\t1\t1\tc\n");
    }
    CHECK_THAT(error_of({"count", small.index, "--queries", small.file("q", "1\tfox\t\n2\tfox\tnote\n")}),
               Contains("q, line 2") && Contains("third column"));
    CHECK_THAT(error_of({"count", small.index, "--queries", small.file("q", "fox\ncaf\xE9\n")}),
               Contains("q, line 2") && Contains("UTF-8"));
    CHECK(output_of({"count", small.index, "--queries", small.file("q", {"\xFF\xFEo\0w\0l\0", 8})}) == "1\t1\n");
    for (const auto& [input, cause] :
         {std::pair{"\xFF\xFEx", "UTF-16"}, {"\x1F\x8B\x08", "gzip"}, {"red fox\t\n", "no query follows this tab"}}) {
        CHECK_THAT(error_of({"count", small.index, "--queries", "-", "--phrase"}, {.input = input}), Contains(cause));
    }
}

TEST_CASE("count and run write the same at any number of ranks", "[count][run]") {
    std::string records;
    std::string queries;
    for (int i = 0; i < 500; ++i) {
        records += fmt::format("{{\"id\":\"d{}\",\"contents\":\"same w{} w{}\"}}\n", i, i % 7, i % 11);
        queries += fmt::format("q{}\tw{} w{}\n", i, i % 13, i % 5);
    }
    const Searchable many({}, records);
    const Words count{"count", many.index, "--queries", "-", "--phrase", "--list", "2"};
    const std::string counts = output_of(count, {.input = queries});
    CHECK(std::ranges::count(counts, '\n') == 500);
    CHECK(output_of(count, {.ranks = 3, .input = queries}) == counts);

    const std::string topics = many.file("topics.tsv", queries);
    const std::string lines = output_of({"run", many.index, topics, "-k", "10", "-o", "-"});
    CHECK(std::ranges::count(lines, '\n') == 5000);
    const fs::path run = many.dir.path() / "run";
    output_of({"run", many.index, topics, "-k", "10", "-o", run.string()}, {.ranks = 3});
    CHECK(read_file(run) == lines);
}

TEST_CASE("run takes topics as plain words and keeps their ids as typed", "[run]") {
    const Searchable small;
    const auto run = [&](std::string_view topics, const Words& options = {}) {
        Words arguments{"run", small.index, small.file("topics.txt", topics), "-o", "-", "-k", "1"};
        arguments.insert(arguments.end(), options.begin(), options.end());
        return test::run_mpindex(arguments);
    };
    CHECK(run("q1\tfox\n007\tfox\n7\tfox\n", {"--tag", "t"}).out ==
          "q1 Q0 b 1 0.305200 t\n007 Q0 b 1 0.305200 t\n7 Q0 b 1 0.305200 t\n");

    const test::Outcome odd = run("1\tfox's den?\n2\ta/b {c} \"d\n3\t\n4\tfox\n");
    CHECK(odd.status == 0);
    CHECK_THAT(odd.out, Catch::StartsWith("1 Q0 c 1 ") && Catch::EndsWith("\n4 Q0 b 1 0.305200 mpindex\n"));
    CHECK_THAT(odd.err, Contains("topic 2 matches no document") && Contains("topic 3 has no terms") &&
                            Contains("english") && Contains("bm25 (k1 0.9, b 0.4)"));

    CHECK(run("b\tfox\n", {"--remove-query"}).out == "b Q0 a 1 0.259700 mpindex\n");
    CHECK(run("1\towl\n2\tfox\n", {"--only-judged", small.file("qrels", "2 0 a 1\n")}).out ==
          "2 Q0 b 1 0.305200 mpindex\n");
    CHECK_THAT(run("<top>\n<num> 5\n<title> owl\n<desc> fox\n</top>\n", {"--topic-field", "desc"}).out,
               Catch::StartsWith("5 Q0 b "));
}

TEST_CASE("run refuses an id that a run file cannot hold, and leaves no file", "[run]") {
    const Searchable spaced({}, R"({"id":"a b","contents":"x"})");
    const std::string run = (spaced.dir.path() / "run").string();
    CHECK_THAT(error_of({"run", spaced.index, spaced.file("topics", "1\tx\n"), "-o", run}), Contains("'a b'"));
    CHECK_THROWS_WITH(read_file(run), Contains("No such file"));
}

TEST_CASE("get and postings give what was indexed, and nothing that was deleted", "[get]") {
    const Searchable small;
    CHECK(output_of({"get", small.index, "c", "b"}) == "an owl's den\nred fox,\nred foxes\n");
    CHECK(output_of({"postings", small.index, "fox"}) == "a\t1\t2\nb\t2\t1,3\n");
    CHECK_THAT(error_of({"postings", small.index, "Foxes"}, {}, 0), Contains("indexed as 'fox'"));

    output_of({"delete", small.index, "a"});
    CHECK(output_of({"postings", small.index, "fox"}) == "b\t2\t1,3\n");
    CHECK(output_of({"count", small.index, "fox"}) == "1\n");
    const test::Outcome got =
        test::run_mpindex({"get", small.index, "--json", "--ids", small.file("ids", "a\r\n\r\nc")});
    CHECK(got.out == R"({"id":"a","error":"no document has this id"}
{"id":"c","source":"in.jsonl","record":3,"text":"an owl's den"}
)");
    CHECK_THAT(got.err, Contains("no document with the id 'a'"));
    CHECK(got.status == 1);
}

TEST_CASE("queries without terms are named, and counted if they are many", "[search][count]") {
    const Searchable small;
    std::string lines = "zebra\n";
    for (int i = 0; i < 70; ++i) lines += "the\n";
    for (const char* command : {"search", "count"}) {
        CHECK_THAT(error_of({command, small.index, "--queries", "-"}, {.input = lines}, 0),
                   Contains("line 2: the query has no terms") && !Contains("line 1:") && !Contains("line 12:") &&
                       Contains("70 queries in all"));
    }
}

TEST_CASE("get and delete take an id as it is printed", "[get]") {
    const Searchable odd({"--store"}, R"({"id":"a\tb","contents":"tab"}
{"id":"a\\tb","contents":"backslash"}
{"id":"c\n\u001b\u0085\\d","contents":"controls"}
)");
    const std::string printed = R"(c\n\x1b\x85\d)";
    CHECK(output_of({"count", odd.index, "controls", "--list", "1"}) == "1\t" + printed + '\n');
    CHECK(output_of({"get", odd.index, printed, R"(a\x5ctb)", R"(a\x09b)"}) == "controls\nbackslash\ntab\n");
    CHECK_THAT(error_of({"get", odd.index, R"(a\tb)"}), Contains(R"(write \x5c)"));
    CHECK_THAT(error_of({"delete", odd.index, printed, R"(a\tb)"}), Contains("nothing was deleted"));
    output_of({"delete", odd.index, printed, R"(a\x5ctb)"});
    CHECK(output_of({"count", odd.index, "tab OR backslash OR controls"}) == "1\n");
    CHECK(output_of({"get", odd.index, R"(a\tb)"}) == "tab\n");
}

TEST_CASE("PISA's lists refuse a carriage return inside an id", "[export]") {
    const Searchable odd({}, R"({"id":"a\rb","contents":"x"})");
    CHECK_THAT(error_of({"export", odd.index, "--to", "pisa", "-o", odd.index + "-pisa"}),
               Contains(R"(the id 'a\rb')"));
}
