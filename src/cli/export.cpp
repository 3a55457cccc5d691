#include "mpindex/export.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/commands.hpp"

namespace mpindex {
namespace {

class ExportCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index").required();
        arguments.add("--to", format_, "The format").one_of({"hadoop", "ciff", "pisa"}).required();
        arguments
            .add("-o,--output", output_,
                 "The file, gzipped if it ends in .gz; - prints. For pisa, the files' common name")
            .named("PATH")
            .required();
        arguments.footer(
            "  mpindex export index --to hadoop -o -\n"
            "  mpindex export index --to ciff -o corpus.ciff.gz\n"
            "  mpindex export index --to pisa -o corpus    (corpus.docs, corpus.freqs, ...)");
    }

    void run(const Communicator& /*ranks*/) override {
        const ExportFormat format = format_ == "hadoop" ? ExportFormat::hadoop
                                    : format_ == "ciff" ? ExportFormat::ciff
                                                        : ExportFormat::pisa;
        const ExportSummary summary = export_index(index_, format, output_);
        if (output_ == "-") return;
        fmt::print(stderr, "Exported {} documents, {} terms and {} postings to {}{}\n", with_commas(summary.documents),
                   with_commas(summary.terms), with_commas(summary.postings), printable(output_),
                   format == ExportFormat::pisa ? ".{docs,freqs,sizes,terms,documents}" : "");
    }

private:
    std::string index_;
    std::string format_;
    std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_export_command() {
    return std::make_unique<ExportCommand>();
}

}  // namespace mpindex
