#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/job_output.hpp"
#include "cli/line_source.hpp"
#include "mpindex/error.hpp"
#include "mpindex/index.hpp"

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
            "A deleted document never matches again, but stays in term statistics and on the disk\nuntil `mpindex "
            "compact`.");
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
        std::optional<Index> index;
        for (std::string& id : ids_) {
            std::string raw = unescaped(id);
            if (raw == id) continue;
            if (!index) index.emplace(index_);
            if (!index->find(raw)) continue;
            if (index->find(id)) {
                throw Error(fmt::format(
                    "'{}' is one document's id as it stands and another's with its escapes read, so nothing was "
                    "deleted; write \\x5c for a backslash that is part of the id, or give the control character itself",
                    printable(id)));
            }
            id = std::move(raw);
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
