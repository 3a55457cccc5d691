// Does through the public library what mpindex does for the same arguments, but prints only the number of results.
// It knows the options that the wide suite uses, and refuses any other.

#include <map>
#include <ranges>
#include <set>

#include "mpindex/analysis.hpp"
#include "mpindex/batch.hpp"
#include "mpindex/build.hpp"
#include "mpindex/compare.hpp"
#include "mpindex/eval.hpp"
#include "mpindex/export.hpp"
#include "mpindex/fusion.hpp"
#include "mpindex/import.hpp"
#include "mpindex/index.hpp"
#include "mpindex/lists.hpp"
#include "mpindex/overlap.hpp"
#include "mpindex/report.hpp"
#include "mpindex/scoring.hpp"
#include "mpindex/selection.hpp"
#include "mpindex/term_counts.hpp"
#include "program.hpp"

namespace mpindex::bench {
namespace {

struct Call {
    Arguments operands;
    std::map<std::string, std::string> options;  ///< those that have not been taken
    const Communicator& ranks;

    [[nodiscard]] const std::string& index() const { return operands.at(0); }

    /// Empty if the option was not given.
    std::string take(const std::string& option) {
        const auto given = options.extract(option);
        return given ? given.mapped() : "";
    }
    bool take_flag(const std::string& option) { return options.erase(option) > 0; }
    Arguments take_list(const std::string& option) {
        return take(option) | std::views::split(',') | std::ranges::to<Arguments>();
    }

    Scope take_scope() {
        Scope scope;
        if (options.contains("--filter")) scope.filter = Query{take("--filter")};
        for (const std::string& pair : take_list("--field-weights")) {
            const std::size_t sign = pair.find('=');
            scope.field_weights[pair.substr(0, sign)] = std::stof(pair.substr(sign + 1));
        }
        return scope;
    }
};

std::uint64_t build(Call& call) {
    BuildOptions options;
    options.inputs = call.operands;
    options.input.text_fields = call.take_list("--text-field");
    options.input.record_tag = call.take("--record-tag");
    options.input.fields = call.take_list("--field");
    options.input.keywords = call.take_list("--keyword");
    options.input.numbers = call.take_list("--number");
    options.input.dates = call.take_list("--date");
    options.input.vector_field = call.take("--vector-field");
    if (call.options.contains("--scale")) options.input.scale = std::stod(call.take("--scale"));
    options.analyzer = make_analyzer_settings("", "", "", call.take("--language")).name;
    options.store_records = call.take_flag("--store-records");
    return build_index(call.take("-o"), options, call.ranks).documents;
}

std::uint64_t read_ciff(Call& call) {
    return import_ciff(call.operands.at(0), call.take("-o")).documents;
}

std::uint64_t add(Call& call) {
    AddOptions options;
    options.inputs = {call.operands.at(1)};
    return add_documents(call.index(), options, call.ranks).documents;
}

std::uint64_t erase(Call& call) {
    if (call.options.contains("--query")) return delete_matches(call.index(), {call.take("--query")}).documents;
    return delete_documents(call.index(), read_list(call.take("--ids"))).documents;
}

std::uint64_t compact(Call& call) {
    return compact_index(call.index(), {}, call.ranks).documents;
}

std::uint64_t merge(Call& call) {
    return merge_indexes(call.operands, call.take("-o"), {}, call.ranks).documents;
}

std::uint64_t verify(Call& call) {
    return verify_index(call.index(), call.ranks).documents;
}

std::uint64_t search(Call& call) {
    const Index index(call.index());
    SearchOptions options;
    options.ranking.model = call.take("--model");
    options.scope = call.take_scope();
    const bool pretokenized = call.take_flag("--pretokenized");
    const bool explains = call.take_flag("--explain");
    std::uint64_t results = 0;
    for_each_query({call.take("--queries")}, [&](const ListedQuery& listed) {
        const Query query{.text = listed.text, .pretokenized = pretokenized};
        for (const Hit& hit : index.search(query, options)) {
            results += explains ? explain(index, query, hit.document, options).size() : 1;
        }
    });
    return results;
}

std::uint64_t count(Call& call) {
    const Index index(call.index());
    const CountOptions options{.syntax = call.take_flag("--exact") ? Syntax::exact : Syntax::full,
                               .by = call.take("--by")};
    if (call.operands.size() > 1) return count_query(index, call.operands[1], options).by_value.size();
    std::uint64_t results = 0;
    count_queries(index, {call.take("--queries")}, options, [&](const ListedQuery& /*query*/, const QueryCount& found) {
        results += found.count.documents + found.by_value.size();
    });
    return results;
}

std::uint64_t match(Call& call) {
    const MatchOptions options{.parts = {.fields = call.take_flag("--json"), .record = call.take_flag("--records")},
                               .corpus = call.take_list("--corpus")};
    std::uint64_t matches = 0;
    print_matches(
        Index(call.index()), {call.operands.at(1)}, options,
        [](const Match& /*match*/, std::string& text) { text += '.'; },
        [&](std::string_view marks) { matches += marks.size(); });
    return matches;
}

std::uint64_t overlap(Call& call) {
    const OverlapOptions options{.min_words = std::stoul(call.take("--min-words"))};
    return find_overlaps(Index(call.index()), {call.operands.at(1)}, options, [](const auto&... /*text*/) {}).touched;
}

std::uint64_t run(Call& call) {
    const std::map<std::string, FeedbackMethod> methods{
        {"", FeedbackMethod::none}, {"rm3", FeedbackMethod::rm3}, {"rocchio", FeedbackMethod::rocchio}};
    RunOptions options;
    options.feedback.method = methods.at(call.take("--feedback"));
    if (call.take_flag("--syntax")) options.syntax = Syntax::full;
    options.rescore = call.take("--rescore");
    options.exclude = call.take("--exclude");
    options.max_passage = call.take("--max-passage");
    return write_run(Index(call.index()), call.operands.at(1), call.take("-o"), options).topics;
}

std::uint64_t fuse(Call& call) {
    const Arguments weights = call.take_list("--weights");
    RunFuser fuser;
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
        const Run next = read_run(call.operands[i]);
        weights.empty() ? fuser.add_ranks(next) : fuser.add_scores(next, std::stod(weights.at(i)));
    }
    call.take("-o");  // the fused run is only counted
    return fuser.fuse().topics.size();
}

std::uint64_t analyze(Call& call) {
    std::uint64_t terms = 0;
    Analyzer(make_analyzer_settings("standard"))
        .for_each_token(read_text(call.operands.at(0)), [&](const auto&... /*token*/) { ++terms; });
    return terms;
}

std::uint64_t report(Call& call) {
    write_report(call.index(), call.take("-o"));
    return 1;
}

std::uint64_t eval(Call& call) {
    const Qrels qrels = read_qrels(call.operands.at(0));
    if (call.operands.size() == 2) return evaluate(qrels, read_run(call.operands[1])).summary.size();
    RunComparer comparer(qrels, {});
    for (const std::string& path : call.operands | std::views::drop(1)) comparer.add(path, read_run(path));
    return comparer.compare().topics;
}

std::uint64_t postings(Call& call) {
    std::uint64_t positions = 0;
    Index(call.index()).postings(call.operands.at(1), [&](const Posting& seen) { positions += seen.positions.size(); });
    return positions;
}

std::uint64_t terms(Call& call) {
    std::uint64_t seen = 0;
    Index(call.index()).terms("", [&](const TermCounts& /*term*/) { ++seen; });
    return seen;
}

std::uint64_t get(Call& call) {
    const Index index(call.index());
    const bool wants_record = call.take_flag("--record");
    const bool wants_vector = call.take_flag("--vector");
    const Arguments ids = call.operands.size() > 1 ? Arguments(call.operands.begin() + 1, call.operands.end())
                                                   : read_list(call.take("--ids"));
    std::uint64_t size = 0;
    for (const std::string& id : ids) {
        const std::optional<DocumentNumber> document = index.find(id);
        if (!document) throw Error("no document has the id " + id);
        size += wants_vector ? document_vector(index, *document).size()
                             : (wants_record ? index.record(*document) : index.text(*document)).size();
    }
    return size;
}

std::uint64_t stats(Call& call) {
    return Index(call.index()).stats().documents;
}

std::uint64_t write_export(Call& call) {
    const std::map<std::string, ExportFormat> formats{
        {"hadoop", ExportFormat::hadoop}, {"ciff", ExportFormat::ciff}, {"pisa", ExportFormat::pisa}};
    return export_index(call.index(), formats.at(call.take("--to")), call.take("-o")).postings;
}

void call_library(const Arguments& arguments, const Communicator& ranks) {
    const std::map<std::string, std::uint64_t (*)(Call&)> commands{
        {"build", build},     {"add", add},       {"delete", erase}, {"compact", compact}, {"merge", merge},
        {"verify", verify},   {"search", search}, {"count", count},  {"run", run},         {"postings", postings},
        {"eval", eval},       {"terms", terms},   {"get", get},      {"stats", stats},     {"export", write_export},
        {"analyze", analyze}, {"report", report}, {"match", match},  {"overlap", overlap}, {"import", read_ciff},
        {"fuse", fuse}};
    const std::set<std::string> flags{"--exact",   "--explain", "--json",          "--pretokenized", "--record",
                                      "--records", "--syntax",  "--store-records", "--vector"};
    if (arguments.size() < 2 || !commands.contains(arguments[0])) {
        throw UsageError("usage: bench_library COMMAND ARGUMENT..., as for mpindex");
    }
    Call call{.ranks = ranks};
    for (std::size_t at = 1; at < arguments.size(); ++at) {
        const std::string& word = arguments[at];
        if (word.starts_with('-') && word != "-") {
            call.options[word] = flags.contains(word) ? "" : arguments.at(++at);
        } else {
            call.operands.push_back(word);
        }
    }
    const std::uint64_t results = commands.at(arguments[0])(call);
    if (!call.options.empty()) throw UsageError("bench_library ignored " + call.options.begin()->first);
    if (ranks.is_master()) fmt::print("{}\n", results);
}

}  // namespace
}  // namespace mpindex::bench

int main(int count, char** words) {
    return mpindex::bench::run_main(count, words, mpindex::bench::call_library);
}
