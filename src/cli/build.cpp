#include "base/file.hpp"
#include "cli/analyzer_arguments.hpp"
#include "cli/commands.hpp"
#include "cli/common_arguments.hpp"
#include "cli/input_arguments.hpp"
#include "mpindex/analysis.hpp"
#include "mpindex/dry_run.hpp"

namespace mpindex {
namespace {

class BuildCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        declare_new_index(arguments, index_, options_.overwrite);
        declare_analyzer(arguments, options_.analyzer, options_.stemmer, options_.stopwords);
        declare_language(arguments, language_);
        arguments.heading("What the index keeps");
        arguments.flag("--store", options_.store, "Keep the text of each document, for get, snippets and feedback")
            .usual();
        arguments.flag("--store-records", options_.store_records,
                       "Keep the text and each whole record, for get --record");
        arguments.choice(
            "--postings", options_.postings,
            {{"positions", PostingsLevel::positions}, {"freqs", PostingsLevel::freqs}, {"docs", PostingsLevel::docs}},
            "What is kept of each occurrence; phrases need positions");
        input_.declare(arguments, options_);
        arguments.footer(
            "After any kill, the same command resumes.\n\n"
            "  mpindex build corpus/ -o index --analyzer english --store\n"
            "  mpirun -np 64 mpindex build shards/ -o index --field title,text --keyword language");
    }

    [[nodiscard]] bool is_shared() const override { return !input_.is_dry_run(); }

    void run(const Communicator& ranks) override {
        options_.analyzer = make_analyzer_settings(options_.analyzer, options_.stemmer, "", language_).name;
        input_.apply(options_, ranks);
        if (input_.is_dry_run()) return write_file("-", describe_build(index_, options_));
        if (index_.empty()) throw UsageError("name the folder of the index with -o");
        input_.print_summary(index_, build_index(index_, options_, ranks), ranks);
    }

private:
    std::string index_;
    std::string language_;
    BuildOptions options_;
    InputArguments input_;
};

}  // namespace

std::unique_ptr<Command> make_build_command() {
    return std::make_unique<BuildCommand>();
}

}  // namespace mpindex
