#include "cli/query_arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mpindex {

void QueryArguments::declare(Arguments& arguments) {
    arguments.add("INDEX", index, "The index").required();
    arguments.add("QUERY", words, "Words, AND, OR, NOT, +must, -not, (groups), \"a phrase\", \"near by\"~2, prefi*");
    arguments.add("--queries", file, "Answer each line, which is a query or qid<TAB>query; - is standard input")
        .named("FILE");
    arguments.flag("--plain", plain, "Take a query as a bag of words, whatever characters it holds");
    arguments.flag("--phrase", phrase, "Take a query as one literal phrase");
}

void QueryArguments::check() const {
    if (words.empty() == file.empty()) throw UsageError("give either a QUERY or --queries FILE");
    if (plain && phrase) throw UsageError("give either --plain or --phrase, not both");
}

Query QueryArguments::single() const {
    return {fmt::format("{}", fmt::join(words, " ")), syntax()};
}

void QueryArguments::explain_no_match(const Index& opened) const {
    if (opened.has_terms(single())) return;
    fmt::print(stderr, "mpindex: the {} analyzer leaves no term of this query to look for\n",
               opened.settings().analyzer.name);
}

void RankingArguments::declare(Arguments& arguments) {
    arguments.add("-k", k_, "How many documents to return for a query");
    arguments.add("--model", model_, "The ranking model").one_of(model_names());
    arguments.add("--k1", k1_, "For bm25 and bm25va: how slowly repeats of a term stop counting");
    arguments.add("--b", b_, "For bm25: how much length counts against a document, from 0 to 1");
    arguments.add("--mu", mu_, "For ql: the Dirichlet prior");
}

SearchOptions RankingArguments::options() const {
    if (k_ == 0) throw UsageError("-k must be at least 1");
    const Ranking ranking{model_, static_cast<float>(k1_), static_cast<float>(b_), static_cast<float>(mu_)};
    const std::string description = describe(ranking);
    for (const auto& [name, parameter] :
         {std::pair{"--k1", &Ranking::k1}, {"--b", &Ranking::b}, {"--mu", &Ranking::mu}}) {
        Ranking without = ranking;
        without.*parameter = Ranking().*parameter;
        if (without.*parameter != ranking.*parameter && describe(without) == description) {
            throw UsageError(fmt::format("the model {} has no {}; choose another with --model", model_, name));
        }
    }
    return {k_, ranking};
}

}  // namespace mpindex
