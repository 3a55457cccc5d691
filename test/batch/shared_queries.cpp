// Queries that ranks and threads share.

#include <fmt/core.h>

#include <atomic>
#include <catch2/catch.hpp>
#include <ranges>

#include "batch/ordered_work.hpp"
#include "batch/sliced_index.hpp"
#include "mpindex/index.hpp"
#include "support/program.hpp"

using namespace mpindex;

namespace {

/// A command, without its index.
test::Outcome ask(const std::string& index, test::Words command, int ranks, unsigned threads) {
    command.insert(command.begin() + 1, {index, "--threads", std::to_string(threads)});
    return test::run_mpindex(command, {.ranks = ranks});
}

std::string numbered_queries(std::size_t count) {
    std::string lines;
    for (std::size_t i = 0; i < count; ++i) lines += fmt::format("q{}\tw{} w{} only{}\n", i, i % 40, i * 7 % 23, i);
    return lines;
}

}  // namespace

TEST_CASE("some slices, given the statistics of all, score as the whole index does", "[sharing]") {
    const test::SlicedIndex sliced(5, 2);
    delete_documents(sliced.folder, {"d3", "d70"});
    const Index index(sliced.folder);
    const std::string model = GENERATE("bm25", "bm25f", "ql", "cosine");
    for (const Query& query : {Query{"w1 w9 w1 only5"}, Query{"+\"w0 w1\" title:w2 w3* colour:c1"}}) {
        CAPTURE(model, query.text);
        SearchOptions options{.k = sliced.documents, .ranking = {.model = model}, .scope = {Query{"-w4 the"}}};
        std::vector<Hit> expected = index.search(query, options);
        REQUIRE(expected.size() > 5);

        QueryStatistics sum;
        const std::vector<SliceRange> parts{{0, 1}, {1, 3}, {3, 99}};
        for (const SliceRange part : parts)
            add_statistics(sum, index.statistics(query, {options.scope.filter, {}, part}));
        for (const SliceRange part : parts) {
            options.scope.slices = part;
            options.statistics = nullptr;
            const std::vector<Hit> hits = index.search(query, options);
            options.statistics = &sum;
            CHECK(index.search(query, options) == hits);
            for (const Hit& hit : hits) CHECK(std::erase(expected, hit) == 1);
        }
        CHECK(expected.empty());
        CHECK_THROWS_AS(index.search({"w30"}, options), UsageError);
    }
}

TEST_CASE("search, count and run print the same on any ranks, threads and slices", "[sharing]") {
    const test::SlicedIndex sliced(5, 4);
    const std::string whole = sliced.build_whole();
    for (const std::string& index : {sliced.folder, whole}) delete_documents(index, {"d3", "d70"});
    const std::string mixed =
        sliced.dir.write("mixed", "w1 w5\n\"w0 w1\"\n(w1\n!!\nnone\nw2* -colour:c1\nthe\n").string();
    const std::string sound = sliced.dir.write("sound", numbered_queries(40)).string();
    const std::string many = sliced.dir.write("many", numbered_queries(210)).string();

    struct Case {
        test::Words command;
        int ranks;
    };
    const std::vector<Case> cases{
        {{"search", "w1 w5 \"the w0\"", "--filter", "size:<9", "--snippets"}, 2},
        {{"search", "--queries", mixed, "--json", "-k", "4"}, 3},
        {{"search", "w2 (", "-k", "4"}, 2},
        {{"count", "--phrase", "w0 w1", "--list", "12"}, 3},
        {{"count", "--queries", sound, "--by", "size"}, 8},
        {{"count", "--queries", many, "--list", "2"}, 2},
        {{"run", sound, "-o", "-", "-k", "7", "--feedback", "rm3"}, 8},
        {{"run", many, "-o", "-", "-k", "3", "--model", "dph"}, 2},
    };
    for (const auto& [command, ranks] : cases) {
        CAPTURE(command, ranks);
        const test::Outcome expected = ask(whole, command, 0, 1);
        REQUIRE((expected.out.size() > 20 || expected.status == 2));
        for (const test::Outcome& shared : {ask(sliced.folder, command, 0, 1), ask(sliced.folder, command, 0, 30),
                                            ask(sliced.folder, command, ranks, ranks == 3 ? 2 : 1)}) {
            CHECK(shared.status == expected.status);
            CHECK(shared.out == expected.out);
            // Under a launcher, the last message goes on to name its rank.
            CHECK_THAT(shared.err, Catch::StartsWith(expected.err.substr(0, expected.err.rfind('\n'))));
        }
    }
}

TEST_CASE("ranks that share slices each open only their own", "[sharing]") {
    const test::SlicedIndex sliced(6, 4);
    const std::string topics = sliced.dir.write("topics", numbered_queries(20)).string();
    test::OpenCounter counter(sliced.folder);
    for (const test::Words& command : {test::Words{"run", topics, "-o", "-"}, {"count", "--queries", topics}}) {
        CAPTURE(command);
        REQUIRE(ask(sliced.folder, command, 3, 1).status == 0);
        const auto opens = counter.take();
        CHECK(opens.size() == Index(sliced.folder).stats().slices);
        for (const auto& [slice, files] : opens) CHECK(std::ranges::max(files | std::views::values) == 1);
    }
}

TEST_CASE("threads conclude their tasks in order, up to the first that fails", "[sharing]") {
    std::vector<std::size_t> concluded;
    const auto work = [&](std::size_t task) -> batch::Conclusion {
        if (task >= 900) throw Error(std::to_string(task));
        if (task % 300 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(5));
        return [&, task] { concluded.push_back(task); };
    };
    CHECK_THROWS_WITH(batch::work_in_order(1000, 4, work), "900");
    CHECK(std::ranges::equal(concluded, std::views::iota(0UZ, 900UZ)));
}

TEST_CASE("a stream gives its tasks' pieces in order, and does not run far ahead", "[sharing]") {
    constexpr std::size_t piece_bytes = 1 << 20;
    std::atomic<std::size_t> emitted = 0;
    batch::PieceStream stream(50, 3, [&](std::size_t task, const batch::Emit& emit) {
        for (int i = 0; i < 20; ++i, ++emitted) emit(std::string(piece_bytes, static_cast<char>(task)));
    });
    for (std::size_t taken = 0; taken < 70; ++taken) {
        REQUIRE(stream.next().value_or("-")[0] == static_cast<char>(taken / 20));
        REQUIRE(emitted <= taken + 16);
    }
}
