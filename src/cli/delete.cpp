#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/job_output.hpp"
#include "cli/query_arguments.hpp"
#include "mpindex/lists.hpp"
#include "mpindex/printed_id.hpp"
#include "mpindex/selection.hpp"

namespace mpindex {
namespace {

class DeleteCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index").required();
        arguments.add("ID", ids_, "The ids of the documents");
        arguments.add("--ids", list_, "A file of more ids, one a line; - for standard input").named("FILE");
        arguments.flag("--ignore-missing", ignore_missing_, "Go on if an id is not in the index");
        arguments.add("--query", query_.words, "Delete every match of this query, as for search").named("QUERY");
        arguments.flag("--dry-run", dry_run_, "With --query, say how many documents match, and delete nothing");
        query_.declare_syntax(arguments);
        arguments.footer(
            "A deleted document leaves all results and statistics at once, and the disk at `mpindex compact`.");
    }

    void run(const Communicator& ranks) override {
        if (!query_.words.empty()) return delete_by_query(ranks);
        if (ids_.empty() && list_.empty())
            throw UsageError("name the ids to delete, a file of them with --ids, or a --query");
        const Scope scope = query_.scope.scope();
        if (dry_run_ || query_.syntax() != Syntax::full || query_.pretokenized || scope.filter ||
            !scope.field_weights.empty()) {
            throw UsageError("--dry-run and the options of a query need --query");
        }
        if (!list_.empty()) {
            for (std::string& id : read_list(list_)) ids_.push_back(std::move(id));
        }
        read_escapes();
        print_job_summary(index_, delete_documents(index_, ids_, ignore_missing_), ranks);
    }

private:
    void delete_by_query(const Communicator& ranks) const {
        if (!ids_.empty() || !list_.empty() || query_.words.size() > 1) {
            throw UsageError("give either ids or one --query, with all its words inside single quotes");
        }
        query_.check();
        if (dry_run_) return describe_matches();
        const JobSummary summary = delete_matches(index_, query_.single(), query_.scope.scope());
        if (summary.unchanged) query_.explain_no_match(Index(index_));
        print_job_summary(index_, summary, ranks);
    }

    void describe_matches() const {
        constexpr std::size_t shown = 10;
        const Index index(index_);
        const MatchCount count = index.count(query_.single(), shown, query_.scope.scope());
        if (count.documents == 0) query_.explain_no_match(index);
        std::string text = fmt::format("would remove {} of {}\n", with_commas(count.documents),
                                       counted(index.stats().documents, "document"));
        for (const std::string& id : count.ids) text += fmt::format("  {}\n", printable(id));
        if (count.documents > shown) text += "  and more, which `mpindex match` lists\n";
        write_file("-", text);
    }

    /// An id may be given as `search` prints it.
    void read_escapes() {
        if (std::ranges::all_of(ids_, [](const std::string& id) { return unescaped(id) == id; })) return;
        const Index index(index_);
        try {
            for (std::string& id : ids_) id = exact_id(index, id);
        } catch (const AmbiguousId& error) {
            throw Error(fmt::format("nothing was deleted: {}", error.what()));
        }
    }

    std::string index_;
    std::vector<std::string> ids_;
    std::string list_;
    bool ignore_missing_ = false;
    QueryArguments query_;
    bool dry_run_ = false;
};

}  // namespace

std::unique_ptr<Command> make_delete_command() {
    return std::make_unique<DeleteCommand>();
}

}  // namespace mpindex
