#include "cli/query_arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/parse_whole.hpp"
#include "base/text.hpp"
#include "cli/notices.hpp"
#include "mpindex/options.hpp"

namespace mpindex {

void ScopeArguments::declare(Arguments& arguments) {
    arguments.add("--filter", filter_, "Keep only the documents that also match this, at the same scores")
        .named("QUERY")
        .not_empty()
        .usual();
    arguments.add("--field-weights", weights_, "The fields to search, such as title=2,text=1")
        .named("WEIGHTS")
        .with_commas()
        .by_default("all text fields, at 1");
}

Scope ScopeArguments::scope() const {
    Scope scope;
    if (!filter_.empty()) scope.filter = Query{filter_};
    for (const std::string& pair : weights_) {
        const std::size_t sign = pair.find('=');
        double weight = 1;
        if (sign != std::string::npos && !parse_whole(pair.substr(sign + 1), weight))
            throw UsageError(fmt::format("--field-weights takes NAME=NUMBER, not '{}'", printable(pair)));
        if (!scope.field_weights.emplace(pair.substr(0, sign), static_cast<float>(weight)).second) {
            throw UsageError(fmt::format("--field-weights names '{}' twice", printable(pair.substr(0, sign))));
        }
    }
    return scope;
}

void declare_pretokenized(Arguments& arguments, bool& pretokenized) {
    arguments.flag("--pretokenized", pretokenized, "Take a query's words as terms as they are indexed");
}

void declare_threads(Arguments& arguments, unsigned& threads) {
    arguments.heading("Resources");
    arguments.add("--threads", threads, "The threads in each rank").by_default("the cores, or 1 under a launcher");
}

void QueryArguments::declare(Arguments& arguments) {
    arguments.add("INDEX", index, "The index").required();
    arguments.add("QUERY", words,
                  "Any of the words; or with AND, OR, NOT, +must, -not, (groups),\n\"a phrase\", \"near by\"~2, "
                  "prefi*, f?x, fox~1, /f[aeo]x/,\ntitle:fox and year:[2020 TO 2024], all inside single quotes");
    arguments
        .add("--queries", file.path, "Answer each line, a query or qid<TAB>query, or each topic;\n- is standard input")
        .named("FILE");
    file.on_note = print_notice;
}

void QueryArguments::declare_syntax(Arguments& arguments) {
    arguments.heading("Reading a query");
    arguments.flag("--plain", plain, "Take a query as a bag of words, whatever characters it holds");
    arguments.flag("--phrase", phrase, "Take a query as one literal phrase");
    arguments.flag("--exact", exact, "Take a query as a string of the stored text, with its case\nand punctuation");
    declare_pretokenized(arguments, pretokenized);
    scope.declare(arguments);
}

void QueryArguments::check() const {
    if (words.empty() == file.path.empty()) throw UsageError("give either a QUERY or --queries FILE");
    if (file.path.empty() && !file.topic_fields.empty()) throw UsageError("--topic-field needs --queries FILE");
    (void)syntax();
}

Syntax QueryArguments::syntax() const {
    return syntax_of({plain, phrase, exact, pretokenized});
}

Query QueryArguments::single() const {
    return {fmt::format("{}", fmt::join(words, " ")), syntax(), pretokenized};
}

void QueryArguments::explain_no_match(const Index& opened) const {
    if (opened.has_terms(single())) return;
    if (single().text.empty()) return print_notice("the query is empty");
    fmt::print(stderr, "mpindex: the {} analyzer leaves no term of this query to look for\n",
               opened.settings().analyzer.name);
}

void declare_topic_fields(Arguments& arguments, std::vector<std::string>& fields) {
    arguments.add("--topic-field", fields, "The parts of a topic that give its text, such as title,desc")
        .named("FIELDS")
        .with_commas()
        .by_default("title, query, text and the like");
}

void declare_feedback(Arguments& arguments, Feedback& feedback) {
    arguments.heading("Feedback");
    arguments.choice("--feedback", feedback.method,
                     {{"rm3", FeedbackMethod::rm3}, {"rocchio", FeedbackMethod::rocchio}},
                     "Add terms from the best documents, and search again");
    arguments.add("--fb-docs", feedback.documents, "How many documents give terms");
    arguments.add("--fb-terms", feedback.terms, "How many terms are taken");
    arguments.add("--original-weight", feedback.original_weight, "The query's own share, from 0 to 1");
}

void RankingArguments::declare(Arguments& arguments) {
    arguments.heading("Ranking");
    arguments.add("-k", k_, "How many documents to return for a query").usual();
    arguments.add("--model", ranking_.model, "The ranking model")
        .one_of(model_names())
        .by_default("bm25; for weights, impact");
    arguments.add("--k1", ranking_.k1, "For the bm25 models: how slowly repeats of a term stop counting");
    arguments.add("--b", ranking_.b, "For bm25 and bm25f: how much length counts against a document, 0 to 1");
    arguments.add("--mu", ranking_.mu, "For ql: the Dirichlet prior");
}

SearchOptions RankingArguments::options(const Index& index, Scope scope) const {
    SearchOptions chosen{.k = k_, .ranking = index.ranking(ranking_), .scope = std::move(scope)};
    check_search_options(index, chosen);
    return chosen;
}

}  // namespace mpindex
