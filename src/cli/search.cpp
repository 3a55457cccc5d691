#include "base/file.hpp"
#include "cli/commands.hpp"
#include "cli/hit_printer.hpp"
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
        declare_feedback(arguments, feedback_);
        printer_.declare(arguments);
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
        check_feedback(index, feedback_);
        printer_.check(index);
        if (!queries_.file.path.empty()) return answer_lines(index);

        const Query query = expand(index, queries_.single(), options_, feedback_);
        const std::vector<Hit> hits = index.search(query, options_);
        if (hits.empty()) queries_.explain_no_match(index);
        write_file("-", printer_.answer(index, query, options_, hits));
    }

private:
    /// A query that cannot be answered does not end the conversation, but makes the command fail at its end.
    void answer_lines(const Index& index) const {
        const std::string_view answer_end = queries_.is_conversation() && !printer_.is_json() ? "\n" : "";
        File out = File::create("-");
        QueryNotices notices(queries_.file.path);
        const auto refusal = [&](const ListedQuery& listed, const std::string& cause) {
            notices.add_failure(listed.line, cause);
            return printer_.refusal(listed.id, cause).append(answer_end);
        };
        const auto answer = [&](const ListedQuery& listed) {
            if (!listed.error.empty()) return refusal(listed, listed.error);
            try {
                const Query query =
                    expand(index, query_of(listed, index.settings(), queries_.syntax(), queries_.pretokenized),
                           options_, feedback_);
                const std::vector<Hit> hits = index.search(query, options_);
                if (hits.empty() && !listed.is_blank && !index.has_terms(query)) notices.add_termless(listed.line);
                return printer_.answer(index, query, options_, hits, &listed.id).append(answer_end);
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
    Feedback feedback_;
    HitPrinter printer_;
};

}  // namespace

std::unique_ptr<Command> make_search_command() {
    return std::make_unique<SearchCommand>();
}

}  // namespace mpindex
