#include <fmt/core.h>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "cli/analyzer_arguments.hpp"
#include "cli/commands.hpp"
#include "mpindex/analysis.hpp"
#include "mpindex/error.hpp"
#include "mpindex/index.hpp"
#include "mpindex/lists.hpp"

namespace mpindex {
namespace {

class AnalyzeCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("TEXT", words_, "The text, or - for standard input").required();
        declare_analyzer(arguments, analyzer_, stemmer_, stopwords_);
        arguments.add("--index", index_, "Analyse as this index does").named("INDEX");
        arguments.flag("--positions", positions_, "Print term<TAB>position");
        arguments.footer("Prints one term a line.");
    }

    void run(const Communicator& /*ranks*/) override {
        const AnalyzerSettings chosen = settings();
        Analyzer analyzer(chosen);
        if (const std::string note = analysis_note(chosen); !note.empty()) fmt::print(stderr, "mpindex: {}\n", note);
        std::string text;
        for (const std::string& word : words_) text += word + ' ';
        if (words_ == std::vector<std::string>{"-"}) text = read_text("-");
        if (valid_utf8_bytes(text) < text.size())
            throw Error("the text is not valid UTF-8; convert it first, for example with iconv");
        OutputFile out;
        analyzer.for_each_token(text, [&](std::string_view term, std::uint32_t position, std::string_view /*word*/) {
            out.write(printable(term));
            out.write(positions_ ? fmt::format("\t{}\n", position) : "\n");
        });
        out.finish();
    }

private:
    [[nodiscard]] AnalyzerSettings settings() const {
        if (index_.empty()) return make_analyzer_settings(analyzer_, stemmer_, stopwords_);
        if (!(analyzer_ + stemmer_ + stopwords_).empty()) {
            throw UsageError(
                "an index has its own analyzer: give --index without --analyzer, --stemmer or --stopwords");
        }
        return Index(index_).settings().analyzer;
    }

    std::vector<std::string> words_;
    std::string analyzer_;
    std::string stemmer_;
    std::string stopwords_;
    std::string index_;
    bool positions_ = false;
};

}  // namespace

std::unique_ptr<Command> make_analyze_command() {
    return std::make_unique<AnalyzeCommand>();
}

}  // namespace mpindex
