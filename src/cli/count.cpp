#include <fmt/format.h>

#include <optional>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/common_arguments.hpp"
#include "cli/notices.hpp"
#include "cli/query_arguments.hpp"
#include "mpindex/batch.hpp"
#include "mpindex/communicator.hpp"
#include "mpindex/output.hpp"

namespace mpindex {
namespace {

class CountCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        queries_.declare(arguments);
        arguments.add("--list", listed_, "Add the ids of the first N matches");
        arguments
            .add("--by", by_, "Print value<TAB>documents for each value of this keyword,\nnumber or date, most first")
            .named("FIELD")
            .not_empty();
        declare_output(arguments, output_, "the counts");
        queries_.declare_syntax(arguments);
        declare_topic_fields(arguments, queries_.file.topic_fields);
        declare_threads(arguments, queries_.threads);
        arguments.footer(
            "Prints the number of matching documents, with qid<TAB> in front for --queries. With --phrase or\n"
            "--exact the number of occurrences follows, then any ids, all parted by tabs. Ranks share the work.\n"
            "Each line of standard input is answered at once: a blank or bad one with an empty line.");
    }

    [[nodiscard]] bool is_shared() const override { return !queries_.file.path.empty(); }
    [[nodiscard]] bool can_share() const override { return true; }

    void run(const Communicator& ranks) override {
        queries_.check();
        if (!by_.empty() && listed_ > 0) throw UsageError("give either --by or --list, not both");
        const Index index(queries_.index);
        if (ranks.is_master()) notice_analysis(index);
        if (ranks.is_master()) out_.emplace(output_, queries_.index, std::vector{queries_.file.path});
        CountOptions options{.syntax = queries_.syntax(),
                             .max_ids = listed_,
                             .pretokenized = queries_.pretokenized,
                             .scope = queries_.scope.scope(),
                             .by = by_,
                             .threads = queries_.threads};
        if (!queries_.file.path.empty()) {
            count_lines(index, std::move(options), ranks);
        } else if (const QueryCount answer = count_query(index, queries_.single().text, options, ranks); out_) {
            if (!answer.has_terms) queries_.explain_no_match(index);
            out_->write(by_.empty() ? row(answer.count) : value_rows(answer.by_value, ""));
        }
        if (out_) out_->finish();
    }

private:
    [[nodiscard]] std::string row(const MatchCount& count) const {
        std::string text = std::to_string(count.documents);
        if (queries_.phrase || queries_.exact) text += fmt::format("\t{}", count.occurrences);
        for (const std::string& id : count.ids) text += '\t' + printable(id);
        return text + '\n';
    }

    [[nodiscard]] static std::string value_rows(const std::vector<ValueCount>& counts, std::string_view lead) {
        std::string text;
        for (const ValueCount& count : counts)
            text += fmt::format("{}{}\t{}\n", lead, printable(count.value), count.documents);
        return text;
    }

    /// In a conversation, an empty line ends an answer that need not be one row.
    [[nodiscard]] std::string rows_of(const ListedQuery& query, const QueryCount& answer) const {
        if (!answer.error.empty() || query.is_blank) return "\n";
        const std::string lead = printable(query.id) + '\t';
        if (by_.empty()) return lead + row(answer.count);
        return value_rows(answer.by_value, lead) + (queries_.is_conversation() ? "\n" : "");
    }

    /// A bad query ends the command, except in a conversation, where the command fails only at its end.
    void count_lines(const Index& index, CountOptions options, const Communicator& ranks) {
        QueryNotices notices(queries_.file.path);
        const auto print = [&](const ListedQuery& query, const QueryCount& answer) {
            if (!answer.error.empty()) {
                if (!queries_.is_conversation()) throw Error(at_line(queries_.file.path, query.line, answer.error));
                notices.add_failure(query.line, answer.error);
            }
            if (!query.is_blank && !answer.has_terms) notices.add_termless(query.line);
            if (out_) out_->write(rows_of(query, answer));
        };
        // Progress is reported whenever some answers are in, and before more lines are awaited.
        if (out_ && queries_.is_conversation() && output_ == "-")
            options.watch.on_progress = [&](const Progress&) { out_->flush(); };
        count_queries(index, queries_.file, options, print, ranks);
        notices.finish();
    }

    QueryArguments queries_;
    std::uint64_t listed_ = 0;
    std::string by_;
    std::string output_ = "-";
    std::optional<Output> out_;  // on the master
};

}  // namespace

std::unique_ptr<Command> make_count_command() {
    return std::make_unique<CountCommand>();
}

}  // namespace mpindex
