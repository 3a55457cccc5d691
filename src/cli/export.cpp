#include "mpindex/export.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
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
        arguments
            .add("-o,--output", output_,
                 "The file, gzipped if it ends in .gz; - prints it.\nFor pisa, the five files' common name")
            .named("PATH")
            .required();
        arguments.add("--field", options_.field, "The field of text or weights to export")
            .named("NAME")
            .not_empty()
            .by_default("the first");
        arguments.footer(
            "  mpindex export index --to hadoop -o -\n"
            "  mpindex export index --to ciff -o corpus.ciff.gz\n"
            "  mpindex export index --to pisa -o corpus    (corpus.docs, corpus.freqs, ...)");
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
