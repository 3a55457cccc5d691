#include <optional>

#include "cli/commands.hpp"
#include "cli/common_arguments.hpp"
#include "cli/hit_printer.hpp"
#include "cli/notices.hpp"
#include "cli/query_arguments.hpp"
#include "mpindex/batch.hpp"
#include "mpindex/communicator.hpp"
#include "mpindex/output.hpp"

namespace mpindex {
namespace {

class SearchCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        queries_.declare(arguments);
        queries_.declare_syntax(arguments);
        declare_topic_fields(arguments, queries_.file.topic_fields);
        printer_.declare(arguments);
        declare_output(arguments, output_, "the hits");
        ranking_.declare(arguments);
        declare_feedback(arguments, options_.feedback);
        declare_threads(arguments, queries_.threads);
        arguments.footer(
            "Prints rank<TAB>id<TAB>score, with qid<TAB> in front for --queries. Each line of standard input is\n"
            "answered at once, and without --json an empty line ends the answer. Put -- before a query that\n"
            "starts with a dash.\n\n  mpindex search index '\"hash table\" AND collision*' -k 5");
    }

    [[nodiscard]] bool can_share() const override { return true; }

    void run(const Communicator& ranks) override {
        queries_.check();
        const Index index(queries_.index);
        options_.search = ranking_.options(index, queries_.scope.scope());
        options_.syntax = queries_.syntax();
        options_.pretokenized = queries_.pretokenized;
        options_.threads = queries_.threads;
        if (ranks.is_master()) notice_analysis(index);
        check_topic_options(index, options_);
        printer_.check(index);
        if (ranks.is_master()) out_.emplace(output_, queries_.index, std::vector{queries_.file.path});
        if (!queries_.file.path.empty()) return answer_lines(index, ranks);

        const BestHits best = search_query(index, queries_.single().text, options_, ranks);
        if (!out_) return;
        if (best.hits.empty()) queries_.explain_no_match(index);
        out_->write(printer_.answer(index, best.query, options_.search, best.hits));
        out_->finish();
    }

private:
    /// A query that cannot be answered does not end the conversation, but makes the command fail at its end.
    void answer_lines(const Index& index, const Communicator& ranks) {
        const std::string_view answer_end = queries_.is_conversation() && !printer_.is_json() ? "\n" : "";
        options_.format = [&](const ListedQuery& listed, const BestHits& best) {
            return printer_.answer(index, best.query, options_.search, best.hits, &listed.id);
        };
        if (out_ && output_ == "-") options_.watch.on_progress = [&](const Progress&) { out_->flush(); };
        QueryNotices notices(queries_.file.path);
        const auto print = [&](const ListedQuery& listed, const QueryAnswer& answer) {
            if (!answer.error.empty()) notices.add_failure(listed.line, answer.error);
            if (!answer.has_terms && !listed.is_blank) notices.add_termless(listed.line);
            if (!out_) return;
            out_->write(answer.text);
            if (!answer.error.empty()) out_->write(printer_.refusal(listed.id, answer.error));
            out_->write(answer_end);
        };
        search_queries(index, queries_.file, options_, print, ranks);
        if (out_) out_->finish();
        notices.finish();
    }

    QueryArguments queries_;
    RankingArguments ranking_{10};
    QueryFileOptions options_;
    HitPrinter printer_;
    std::string output_ = "-";
    std::optional<Output> out_;  // on the master
};

}  // namespace

std::unique_ptr<Command> make_search_command() {
    return std::make_unique<SearchCommand>();
}

}  // namespace mpindex
