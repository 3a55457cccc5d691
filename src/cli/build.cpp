#include "cli/commands.hpp"
#include "cli/job_arguments.hpp"

namespace mpindex {
namespace {

class BuildCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("-o,--output", index_, "The folder of the index").named("INDEX");
        arguments.flag("--overwrite", options_.overwrite, "Replace a finished index, atomically");
        arguments.add("--analyzer", options_.analyzer, "How text becomes terms")
            .one_of({"standard", "english", "whitespace", "simple"});
        arguments
            .add("--stemmer", options_.stemmer, "none, porter or a Snowball language; default: that of the analyzer")
            .named("NAME");
        arguments.add("--stopwords", options_.stopwords, "none, english or a file; default: those of the analyzer")
            .named("LIST");
        arguments.add("--postings", postings_, "What is kept of each occurrence")
            .one_of({"positions", "freqs", "docs"});
        arguments.flag("--store", options_.store, "Keep the text of each document, for get and snippets");
        input_.declare(arguments, options_);
        arguments.footer(
            "Example: mpirun -np 8 mpindex build corpus/ -o index\nAfter any kill, the same command resumes.");
    }

    [[nodiscard]] bool is_shared() const override { return !input_.is_dry_run(); }

    void run(const Communicator& ranks) override {
        input_.apply(options_, ranks);
        if (input_.is_dry_run()) return InputArguments::print_dry_run(options_, index_);
        if (index_.empty()) throw UsageError("name the folder of the index with -o");
        if (postings_ != "positions")
            options_.postings = postings_ == "freqs" ? PostingsLevel::freqs : PostingsLevel::docs;
        input_.print_summary(index_, build_index(index_, options_, ranks), ranks);
    }

private:
    std::string index_;
    std::string postings_ = "positions";
    BuildOptions options_;
    InputArguments input_;
};

}  // namespace

std::unique_ptr<Command> make_build_command() {
    return std::make_unique<BuildCommand>();
}

}  // namespace mpindex
