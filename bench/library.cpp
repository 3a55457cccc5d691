// Does through the public library what mpindex does for the same arguments, but prints only the number of results.
// It knows the options that the wide suite uses, and each of them takes a value.

#include "mpindex/analysis.hpp"
#include "mpindex/batch.hpp"
#include "mpindex/build.hpp"
#include "mpindex/eval.hpp"
#include "mpindex/export.hpp"
#include "mpindex/index.hpp"
#include "mpindex/lists.hpp"
#include "mpindex/report.hpp"
#include "program.hpp"

namespace mpindex::bench {
namespace {

struct Call {
    Arguments operands;
    std::map<std::string, std::string> options;
    const Communicator& ranks;

    [[nodiscard]] const std::string& index() const { return operands.at(0); }

    [[nodiscard]] Arguments lines_of(const std::string& option) const { return read_list(options.at(option)); }
    [[nodiscard]] QueryFile queries() const { return {.path = options.at("--queries")}; }
};

std::uint64_t build(const Call& call) {
    BuildOptions options;
    options.inputs = call.operands;
    return build_index(call.options.at("-o"), options, call.ranks).documents;
}

std::uint64_t add(const Call& call) {
    AddOptions options;
    options.inputs = {call.operands.at(1)};
    return add_documents(call.index(), options, call.ranks).documents;
}

std::uint64_t erase(const Call& call) {
    return delete_documents(call.index(), call.lines_of("--ids")).documents;
}

std::uint64_t compact(const Call& call) {
    return compact_index(call.index(), {}, call.ranks).documents;
}

std::uint64_t merge(const Call& call) {
    return merge_indexes(call.operands, call.options.at("-o"), {}, call.ranks).documents;
}

std::uint64_t verify(const Call& call) {
    return verify_index(call.index(), call.ranks).documents;
}

std::uint64_t search(const Call& call) {
    const Index index(call.index());
    std::uint64_t hits = 0;
    for_each_query(call.queries(), [&](const ListedQuery& query) { hits += index.search({query.text}).size(); });
    return hits;
}

std::uint64_t count(const Call& call) {
    std::uint64_t matches = 0;
    count_queries(Index(call.index()), call.queries(), {},
                  [&](const ListedQuery& /*query*/, const QueryCount& found) { matches += found.count.documents; });
    return matches;
}

std::uint64_t run(const Call& call) {
    return write_run(Index(call.index()), call.operands.at(1), call.options.at("-o")).topics;
}

std::uint64_t analyze(const Call& call) {
    std::uint64_t terms = 0;
    Analyzer(make_analyzer_settings("standard"))
        .for_each_token(read_text(call.operands.at(0)), [&](const auto&... /*token*/) { ++terms; });
    return terms;
}

std::uint64_t report(const Call& call) {
    write_report(call.index(), call.options.at("-o"));
    return 1;
}

std::uint64_t eval(const Call& call) {
    return evaluate(read_qrels(call.operands.at(0)), read_run(call.operands.at(1))).summary.size();
}

std::uint64_t postings(const Call& call) {
    std::uint64_t positions = 0;
    Index(call.index()).postings(call.operands.at(1), [&](const Posting& seen) { positions += seen.positions.size(); });
    return positions;
}

std::uint64_t terms(const Call& call) {
    std::uint64_t seen = 0;
    Index(call.index()).terms("", [&](const TermCounts& /*term*/) { ++seen; });
    return seen;
}

std::uint64_t get(const Call& call) {
    const Index index(call.index());
    std::uint64_t bytes = 0;
    for (const std::string& id : call.lines_of("--ids")) {
        const std::optional<DocumentNumber> document = index.find(id);
        if (!document) throw Error("no document has the id " + id);
        bytes += index.text(*document).size();
    }
    return bytes;
}

std::uint64_t stats(const Call& call) {
    return Index(call.index()).stats().documents;
}

std::uint64_t write_export(const Call& call) {
    const std::map<std::string, ExportFormat> formats{
        {"hadoop", ExportFormat::hadoop}, {"ciff", ExportFormat::ciff}, {"pisa", ExportFormat::pisa}};
    return export_index(call.index(), formats.at(call.options.at("--to")), call.options.at("-o")).postings;
}

void call_library(const Arguments& arguments, const Communicator& ranks) {
    const std::map<std::string, std::uint64_t (*)(const Call&)> commands{
        {"build", build},     {"add", add},       {"delete", erase}, {"compact", compact}, {"merge", merge},
        {"verify", verify},   {"search", search}, {"count", count},  {"run", run},         {"postings", postings},
        {"eval", eval},       {"terms", terms},   {"get", get},      {"stats", stats},     {"export", write_export},
        {"analyze", analyze}, {"report", report}};
    if (arguments.size() < 2 || !commands.contains(arguments[0])) {
        throw UsageError("usage: bench_library COMMAND ARGUMENT..., as for mpindex");
    }
    Call call{.ranks = ranks};
    for (std::size_t at = 1; at < arguments.size(); ++at) {
        const std::string& word = arguments[at];
        if (word.starts_with('-') && word != "-") {
            call.options[word] = arguments.at(++at);
        } else {
            call.operands.push_back(word);
        }
    }
    const std::uint64_t results = commands.at(arguments[0])(call);
    if (ranks.is_master()) fmt::print("{}\n", results);
}

}  // namespace
}  // namespace mpindex::bench

int main(int count, char** words) {
    return mpindex::bench::run_main(count, words, mpindex::bench::call_library);
}
