#include <fmt/format.h>

#include "base/file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/json_text.hpp"
#include "cli/notices.hpp"
#include "cli/query_arguments.hpp"
#include "mpindex/batch.hpp"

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
        const Index index(queries_.index);
        options_ = ranking_.options(index, queries_.scope.scope());
        check_scope(index, options_.scope);
        notice_analysis(index);
        if (snippets_ && !index.settings().store) {
            throw Error(fmt::format("{} holds no text for --snippets; build it with --store", queries_.index));
        }
        if (!queries_.file.path.empty()) return answer_lines(index);

        const Query query = queries_.single();
        const std::vector<Hit> hits = index.search(query, options_);
        if (hits.empty()) queries_.explain_no_match(index);
        write_file("-", json_ ? json_line({{"hits", json_hits(index, query, hits)}}) : rows(index, query, hits, ""));
    }

private:
    [[nodiscard]] std::string snippet(const Index& index, const Hit& hit, const Query& query) const {
        return index.snippet(hit.document, query, "[", "]", options_.scope);
    }

    [[nodiscard]] std::string rows(const Index& index, const Query& query, const std::vector<Hit>& hits,
                                   std::string_view lead) const {
        std::string text;
        for (std::size_t rank = 0; const Hit& hit : hits) {
            text += fmt::format("{}{}\t{}\t{:.6f}{}\n", lead, ++rank, printable(hit.id), hit.score,
                                snippets_ ? '\t' + snippet(index, hit, query) : "");
        }
        return text;
    }

    [[nodiscard]] JsonAnswer json_hits(const Index& index, const Query& query, const std::vector<Hit>& hits) const {
        JsonAnswer list = JsonAnswer::array();
        for (const Hit& hit : hits) {
            JsonAnswer object =
                document_json(index, hit.document, {{"rank", list.size() + 1}, {"score", score_json(hit.score)}});
            if (snippets_) object["snippet"] = snippet(index, hit, query);
            list.push_back(std::move(object));
        }
        return list;
    }

    /// A query that cannot be answered does not end the conversation, but makes the command fail at its end.
    void answer_lines(const Index& index) const {
        const std::string_view answer_end = queries_.is_conversation() ? "\n" : "";
        File out = File::create("-");
        QueryNotices notices(queries_.file.path);
        const auto refusal = [&](const ListedQuery& listed, const std::string& cause) {
            notices.add_failure(listed.line, cause);
            return json_ ? json_line({{"qid", listed.id}, {"error", cause}}) : std::string(answer_end);
        };
        const auto answer = [&](const ListedQuery& listed) {
            if (!listed.error.empty()) return refusal(listed, listed.error);
            try {
                const Query query = query_of(listed, index.settings(), queries_.syntax(), queries_.pretokenized);
                const std::vector<Hit> hits = index.search(query, options_);
                if (hits.empty() && !listed.is_blank && !index.has_terms(query)) notices.add_termless(listed.line);
                if (json_) return json_line({{"qid", listed.id}, {"hits", json_hits(index, query, hits)}});
                return rows(index, query, hits, printable(listed.id) + '\t').append(answer_end);
            } catch (const CorruptFile&) {
                throw;
            } catch (const Error& error) {
                return refusal(listed, error.what());
            }
        };
        for_each_query(queries_.file, [&](const ListedQuery& listed) { out.write(answer(listed)); });
        out.close();
        notices.finish();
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
