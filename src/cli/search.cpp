#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/json_text.hpp"
#include "cli/line_source.hpp"
#include "cli/query_arguments.hpp"

namespace mpindex {
namespace {

class SearchCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        queries_.declare(arguments);
        ranking_.declare(arguments);
        arguments.flag("--snippets", snippets_, "Add a line of each document's text, with [matches] marked");
        arguments.flag("--json", json_, "Print one line of JSON for each query");
        arguments.footer(
            "Prints rank<TAB>id<TAB>score, with qid<TAB> in front for --queries. Each line of standard input is\n"
            "answered at once, and without --json an empty line ends the answer. Put -- before a query that\n"
            "starts with a dash.\n\n  mpindex search index '\"hash table\" AND collision*' -k 5");
    }

    void run(const Communicator& /*ranks*/) override {
        queries_.check();
        options_ = ranking_.options();
        const Index index(queries_.index);
        if (snippets_ && !index.settings().store) {
            throw Error(fmt::format("{} holds no text for --snippets; build it with --store", queries_.index));
        }
        if (!queries_.file.empty()) return answer_lines(index);

        const Query query = queries_.single();
        const std::vector<Hit> hits = index.search(query, options_);
        if (hits.empty()) queries_.explain_no_match(index);
        File::create("-").write(json_ ? fmt::format("{{{}}}\n", json_hits(index, query, hits))
                                      : rows(index, query, hits, ""));
    }

private:
    [[nodiscard]] std::string rows(const Index& index, const Query& query, const std::vector<Hit>& hits,
                                   std::string_view lead) const {
        std::string text;
        for (std::size_t rank = 0; const Hit& hit : hits) {
            text += fmt::format("{}{}\t{}\t{:.6f}{}\n", lead, ++rank, printable(hit.id), hit.score,
                                snippets_ ? '\t' + index.snippet(hit.document, query) : "");
        }
        return text;
    }

    [[nodiscard]] std::string json_hits(const Index& index, const Query& query, const std::vector<Hit>& hits) const {
        std::vector<std::string> objects;
        for (const Hit& hit : hits) {
            objects.push_back(fmt::format(
                R"({{"rank":{},"score":{},{}{}}})", objects.size() + 1, hit.score, json_members(index, hit.document),
                snippets_ ? R"(,"snippet":)" + json_string(index.snippet(hit.document, query)) : ""));
        }
        return fmt::format(R"("hits":[{}])", fmt::join(objects, ","));
    }

    /// A query that cannot be answered does not end the conversation, but makes the command fail at its end.
    void answer_lines(const Index& index) const {
        const bool is_conversation = queries_.file == "-";
        File out = File::create("-");
        std::uint64_t failures = 0;
        TermlessQueries termless(queries_.file);
        for_each_line(queries_.file, [&](const NumberedLine& line) {
            if (line.is_blank() && !is_conversation) return;
            std::string answer;
            try {
                const Query query{line.query(), queries_.syntax()};
                const std::vector<Hit> hits = index.search(query, options_);
                if (hits.empty() && !line.is_blank() && !index.has_terms(query)) termless.add(line.number);
                answer =
                    json_ ? json_hits(index, query, hits) : rows(index, query, hits, printable(line.query_id()) + '\t');
            } catch (const CorruptFile&) {
                throw;
            } catch (const Error& error) {
                ++failures;
                if (json_) answer = R"("error":)" + json_string(error.what());
                fmt::print(stderr, "mpindex: {}\n", at_line(queries_.file, line.number, error.what()));
            }
            if (json_) answer = fmt::format(R"({{"qid":{},{}}})", json_string(line.query_id()), answer);
            out.write(json_ || is_conversation ? answer + '\n' : answer);
        });
        termless.finish();
        if (failures > 0)
            throw Error(fmt::format("{} of the queries could not be answered; mend those named above, or give --plain",
                                    with_commas(failures)));
    }

    QueryArguments queries_;
    RankingArguments ranking_{10};
    SearchOptions options_;
    bool snippets_ = false;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_search_command() {
    return std::make_unique<SearchCommand>();
}

}  // namespace mpindex
