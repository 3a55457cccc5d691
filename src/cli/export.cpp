#include "mpindex/export.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/common_arguments.hpp"
#include "cli/notices.hpp"

namespace mpindex {
namespace {

class ExportCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index").required();
        arguments
            .choice("--to", format_,
                    {{"hadoop", ExportFormat::hadoop}, {"ciff", ExportFormat::ciff}, {"pisa", ExportFormat::pisa}},
                    "The format")
            .required();
        declare_output(arguments, output_, "the export");
        declare_term_field(arguments, options_.field, "The field of text or weights to export");
        arguments.footer(
            "For pisa, -o gives the common name of five files: corpus.docs, corpus.freqs and so on.\n\n"
            "  mpindex export index --to hadoop -o -\n"
            "  mpindex export index --to ciff -o corpus.ciff.gz\n"
            "  mpindex export index --to pisa -o corpus");
    }

    void run(const Communicator& /*ranks*/) override {
        const ExportSummary summary = export_index(index_, format_, output_, options_);
        for (const std::string& notice : summary.notices) print_notice(notice);
        if (output_ == "-") return;
        fmt::print(stderr, "exported {}, {} and {}{} to {}{}\n", counted(summary.documents, "document"),
                   counted(summary.terms, "term"), counted(summary.postings, "posting"),
                   summary.field.empty() ? "" : " of the field " + summary.field, printable(output_),
                   format_ == ExportFormat::pisa ? ".{docs,freqs,sizes,terms,documents}" : "");
    }

private:
    std::string index_;
    ExportFormat format_{};
    std::string output_;
    ExportOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_export_command() {
    return std::make_unique<ExportCommand>();
}

}  // namespace mpindex
