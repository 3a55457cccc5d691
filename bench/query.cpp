// Times warm queries on one thread through the public library, and prints a line of JSON.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "mpindex/analysis.hpp"
#include "mpindex/index.hpp"
#include "program.hpp"

namespace {

using namespace mpindex;
using Clock = std::chrono::steady_clock;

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

std::vector<Query> read_queries(const std::string& path, std::string_view mode, const Index& index) {
    Analyzer analyzer(index.settings().analyzer);
    std::vector<Query> queries;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        const std::string text = line.substr(line.find('\t') + 1);
        queries.push_back(mode == "and" ? Query{require_all(text, analyzer)}
                                        : Query{text, mode == "phrase" ? Syntax::phrase : Syntax::plain});
    }
    if (queries.empty()) throw Error("no queries can be read from " + path);
    return queries;
}

void time_queries(const bench::Arguments& arguments, const Communicator& /*ranks*/) {
    const std::vector<std::string> modes{"top10", "top1000", "and", "phrase"};
    if (arguments.size() != 4 || std::ranges::count(modes, arguments[2]) == 0) {
        throw UsageError("usage: bench_query INDEX QUERIES top10|top1000|and|phrase WARMUP_PASSES");
    }
    const Index index(arguments[0]);
    const std::string& mode = arguments[2];
    const std::vector<Query> queries = read_queries(arguments[1], mode, index);
    const SearchOptions options{.k = mode == "top10" ? 10U : 1000U};

    std::vector<double> latencies;
    const auto pass = [&] {
        std::uint64_t results = 0;
        for (const Query& query : queries) {
            const auto before = Clock::now();
            results += mode.starts_with("top") ? index.search(query, options).size() : index.count(query).documents;
            latencies.push_back(std::chrono::duration<double, std::milli>(Clock::now() - before).count());
        }
        return results;
    };
    for (int left = std::stoi(arguments[3]); left > 0; --left) pass();

    latencies.clear();
    std::uint64_t results = 0;
    const auto start = Clock::now();
    while (Clock::now() - start < std::chrono::seconds(1)) results = pass();
    const std::chrono::duration<double> elapsed = Clock::now() - start;
    std::ranges::sort(latencies);
    fmt::print("{{\"queries_per_second\": {:.1f}, \"median_ms\": {:.4f}, \"p99_ms\": {:.4f}, \"results\": {}}}\n",
               static_cast<double>(latencies.size()) / elapsed.count(), latencies[latencies.size() / 2],
               latencies[latencies.size() * 99 / 100], results);
}

}  // namespace

int main(int count, char** words) {
    return mpindex::bench::run_main(count, words, time_queries);
}
