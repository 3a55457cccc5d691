#include "mpindex/import.hpp"

#include "cli/analyzer_arguments.hpp"
#include "cli/commands.hpp"
#include "cli/common_arguments.hpp"
#include "cli/job_arguments.hpp"

namespace mpindex {
namespace {

class ImportCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("FILE", file_, "A CIFF file, plain or compressed; - is standard input").required();
        declare_new_index(arguments, index_, options_.overwrite).required();
        declare_duplicates(arguments, options_.duplicates);
        declare_analyzer(arguments, options_.analyzer, options_.stemmer, options_.stopwords);
        job_.declare(arguments, options_);
        arguments.footer(
            "The terms are taken as they are, and --analyzer says how queries are analysed. A file that\n"
            "mpindex exported names its own.\n\n  mpindex import robust04.ciff.gz -o index --analyzer english");
    }

    void run(const Communicator& ranks) override {
        job_.apply(options_);
        job_.print_summary(index_, import_ciff(file_, index_, options_), ranks);
    }

private:
    std::string file_;
    std::string index_;
    ImportOptions options_;
    JobArguments job_;
};

}  // namespace

std::unique_ptr<Command> make_import_command() {
    return std::make_unique<ImportCommand>();
}

}  // namespace mpindex
