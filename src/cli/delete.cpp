#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/job_output.hpp"
#include "mpindex/lists.hpp"
#include "mpindex/printed_id.hpp"

namespace mpindex {
namespace {

class DeleteCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index").required();
        arguments.add("ID", ids_, "The ids of the documents");
        arguments.add("--ids", list_, "A file of more ids, one a line; - for standard input").named("FILE");
        arguments.flag("--ignore-missing", ignore_missing_, "Go on if an id is not in the index");
        arguments.footer(
            "A deleted document leaves all results and statistics at once, and the disk at `mpindex compact`.");
    }

    void run(const Communicator& ranks) override {
        if (ids_.empty() && list_.empty()) throw UsageError("name the ids to delete, or a file of them with --ids");
        if (!list_.empty()) {
            for (std::string& id : read_list(list_)) ids_.push_back(std::move(id));
        }
        read_escapes();
        print_job_summary(index_, delete_documents(index_, ids_, ignore_missing_), ranks);
    }

private:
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
};

}  // namespace

std::unique_ptr<Command> make_delete_command() {
    return std::make_unique<DeleteCommand>();
}

}  // namespace mpindex
