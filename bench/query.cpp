// Times warm queries on one thread through the public library, and prints a row for each file and kind of query.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <limits>
#include <ranges>

#include "mpindex/analysis.hpp"
#include "mpindex/batch.hpp"
#include "mpindex/index.hpp"
#include "program.hpp"

namespace {

using namespace mpindex;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr std::string_view usage = R"(usage: bench_query INDEX QUERIES... [NAME=VALUE...]
  kinds=A,B     of or10, or1000, and10, phrase10, or-count, and-count and phrase-count; all by default
  seconds=1     the least time for a row, which has two passes or more and shows the fastest
  check=0       how many queries of each ranked row must give the same hits without pruning
  batch=0       with 1, a ranked row is one call that keeps all hits, and its latencies are the mean
  model=bm25f weights=title=2,text=1 filter=QUERY)";

struct Kind {
    std::string_view name;
    Syntax syntax;  ///< full stands for a query that requires each word
    std::size_t k;  ///< 0 to count
};

constexpr std::array<Kind, 7> all_kinds{{{"or10", Syntax::plain, 10},
                                         {"or1000", Syntax::plain, 1000},
                                         {"and10", Syntax::full, 10},
                                         {"phrase10", Syntax::phrase, 10},
                                         {"or-count", Syntax::plain, 0},
                                         {"and-count", Syntax::full, 0},
                                         {"phrase-count", Syntax::phrase, 0}}};

struct Plan {
    std::vector<std::string> files;
    std::vector<Kind> kinds{std::from_range, all_kinds};
    Seconds least_time{1};
    std::size_t checked = 0;
    bool is_batch = false;
    SearchOptions options;
};

auto items_of(const std::string& list) {
    return list | std::views::split(',') | std::ranges::to<std::vector<std::string>>();
}

std::pair<std::string, std::string> name_and_value(const std::string& word) {
    const std::size_t sign = word.find('=');
    return {word.substr(0, sign), word.substr(sign + 1)};
}

Kind kind_named(const std::string& name) {
    const auto* const found = std::ranges::find(all_kinds, name, &Kind::name);
    if (found == all_kinds.end()) throw UsageError(fmt::format("no kind '{}'\n{}", name, usage));
    return *found;
}

Plan plan_of(const bench::Arguments& arguments) {
    Plan plan;
    for (const std::string& word : arguments | std::views::drop(1)) {
        const auto [name, value] = name_and_value(word);
        if (!word.contains('=')) {
            plan.files.push_back(word);
        } else if (name == "kinds") {
            plan.kinds = items_of(value) | std::views::transform(kind_named) | std::ranges::to<std::vector>();
        } else if (name == "seconds") {
            plan.least_time = Seconds(std::stod(value));
        } else if (name == "check") {
            plan.checked = std::stoul(value);
        } else if (name == "batch") {
            plan.is_batch = std::stoul(value) > 0;
        } else if (name == "model") {
            plan.options.ranking.model = value;
        } else if (name == "filter") {
            plan.options.scope.filter = Query{value};
        } else if (name == "weights") {
            for (const auto& [field, weight] : items_of(value) | std::views::transform(name_and_value)) {
                plan.options.scope.field_weights[field] = std::stof(weight);
            }
        } else {
            throw UsageError(fmt::format("no setting '{}'\n{}", name, usage));
        }
    }
    if (plan.files.empty()) throw UsageError(std::string(usage));
    return plan;
}

/// `+word +word ...`, which requires each word that the analyzer finds in `text`.
std::string require_all(std::string_view text, Analyzer& analyzer) {
    std::string query;
    for (const Token& token : analyzer.analyze(text)) {
        query += " +\"";
        for (const char character : text.substr(token.begin, token.end - token.begin)) {
            if (character == '"' || character == '\\') query += '\\';
            query += character;
        }
        query += '"';
    }
    return query;
}

std::vector<Query> read_queries(const std::string& path, Syntax syntax, const Index& index) {
    Analyzer analyzer(index.settings().analyzer);
    std::vector<Query> queries;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        const std::string text = line.substr(line.find('\t') + 1);
        queries.push_back({syntax == Syntax::full ? require_all(text, analyzer) : text, syntax});
    }
    if (queries.empty()) throw Error("no queries can be read from " + path);
    return queries;
}

struct Pass {
    double seconds = std::numeric_limits<double>::infinity();
    std::vector<double> latencies;
    std::uint64_t results = 0;
};

Pass answer_all(const Index& index, std::span<const Query> queries, const SearchOptions& options) {
    Pass pass{.seconds = 0};
    for (const Query& query : queries) {
        const auto before = Clock::now();
        pass.results +=
            options.k > 0 ? index.search(query, options).size() : index.count(query, 0, options.scope).documents;
        pass.seconds += pass.latencies.emplace_back(Seconds(Clock::now() - before).count());
    }
    return pass;
}

Pass answer_batch(const Index& index, std::span<const Query> queries, const SearchOptions& options) {
    RunInput input;
    for (const Query& query : queries) input.topics.value.push_back({"", query.text});
    const TopicOptions batch{.search = options, .syntax = queries[0].syntax, .threads = 1};
    Pass pass;
    const auto before = Clock::now();
    {
        const RankedRun run = run_topics(index, std::move(input), batch);
        for (const RankedTopic& topic : run.topics) pass.results += topic.size();
    }
    pass.seconds = Seconds(Clock::now() - before).count();
    pass.latencies.assign(queries.size(), pass.seconds / static_cast<double>(queries.size()));
    return pass;
}

Pass fastest_pass(const Index& index, std::span<const Query> queries, const Plan& plan) {
    const auto answer = plan.is_batch && plan.options.k > 0 ? answer_batch : answer_all;
    Pass fastest;
    const auto start = Clock::now();
    for (int passes = 0; passes < 2 || Clock::now() - start < plan.least_time; ++passes) {
        Pass pass = answer(index, queries, plan.options);
        if (pass.seconds < fastest.seconds) fastest = std::move(pass);
    }
    return fastest;
}

void check_pruning(const Index& index, std::span<const Query> queries, const SearchOptions& pruned) {
    SearchOptions exhaustive = pruned;
    exhaustive.exhaustive = true;
    for (const Query& query : queries) {
        if (index.search(query, pruned) != index.search(query, exhaustive)) {
            throw Error(fmt::format("pruning changes the best {} for: {}", pruned.k, query.text));
        }
    }
}

void time_queries(const bench::Arguments& arguments, const Communicator& /*ranks*/) {
    Plan plan = plan_of(arguments);
    const Index index(arguments[0]);
    constexpr std::string_view row = "{:12} {:14} {:>10.1f} {:>10.4f} {:>10.4f} {:>12}\n";
    fmt::print("{:12} {:14} {:>10} {:>10} {:>10} {:>12}\n", "kind", "queries", "per_second", "median_ms", "p99_ms",
               "results");
    for (const Kind& kind : plan.kinds) {
        plan.options.k = kind.k;
        for (const std::filesystem::path file : plan.files) {
            const std::vector<Query> queries = read_queries(file, kind.syntax, index);
            if (kind.k > 0) check_pruning(index, std::span(queries) | std::views::take(plan.checked), plan.options);
            Pass pass = fastest_pass(index, queries, plan);
            std::ranges::sort(pass.latencies);
            fmt::print(row, kind.name, file.stem().string(), static_cast<double>(queries.size()) / pass.seconds,
                       1000 * pass.latencies[queries.size() / 2], 1000 * pass.latencies[queries.size() * 99 / 100],
                       pass.results);
        }
    }
}

}  // namespace

int main(int count, char** words) {
    return mpindex::bench::run_main(count, words, time_queries);
}
