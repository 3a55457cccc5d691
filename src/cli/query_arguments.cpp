#include "cli/query_arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/notices.hpp"

namespace mpindex {

void QueryArguments::declare(Arguments& arguments) {
    arguments.add("INDEX", index, "The index").required();
    arguments.add("QUERY", words,
                  "Any of the words; or with AND, OR, NOT, +must, -not, (groups),\n\"a phrase\", \"near by\"~2 and "
                  "prefi*, all inside single quotes");
    arguments
        .add("--queries", file.path, "Answer each line, a query or qid<TAB>query, or each topic;\n- is standard input")
        .named("FILE");
    declare_topic_fields(arguments, file.topic_fields);
    file.on_note = print_notice;
    arguments.flag("--plain", plain, "Take a query as a bag of words, whatever characters it holds");
    arguments.flag("--phrase", phrase, "Take a query as one literal phrase");
}

void QueryArguments::check() const {
    if (words.empty() == file.path.empty()) throw UsageError("give either a QUERY or --queries FILE");
    if (file.path.empty() && !file.topic_fields.empty()) throw UsageError("--topic-field needs --queries FILE");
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

void declare_topic_fields(Arguments& arguments, std::vector<std::string>& fields) {
    arguments.add("--topic-field", fields, "The fields to search for, such as title,desc")
        .named("FIELDS")
        .with_commas()
        .by_default("title");
}

void RankingArguments::declare(Arguments& arguments) {
    arguments.add("-k", k_, "How many documents to return for a query");
    arguments.add("--model", ranking_.model, "The ranking model").one_of(model_names());
    arguments.add("--k1", ranking_.k1, "For bm25 and bm25va: how slowly repeats of a term stop counting");
    arguments.add("--b", ranking_.b, "For bm25: how much length counts against a document, from 0 to 1");
    arguments.add("--mu", ranking_.mu, "For ql: the Dirichlet prior");
}

SearchOptions RankingArguments::options() const {
    if (k_ == 0) throw UsageError("-k must be at least 1");
    (void)describe(ranking_);
    const std::vector<ModelParameter> used = parameters_of(ranking_.model);
    for (const ModelParameter& parameter : model_parameters()) {
        if (ranking_.*parameter.value != Ranking().*parameter.value &&
            std::ranges::find(used, parameter.name, &ModelParameter::name) == used.end()) {
            throw UsageError(
                fmt::format("the model {} has no --{}; choose another with --model", ranking_.model, parameter.name));
        }
    }
    return {k_, ranking_};
}

}  // namespace mpindex
