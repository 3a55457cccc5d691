#include <fmt/core.h>

#include <utility>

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
        arguments.add("TEXT", words_, "The text, or - for standard input");
        arguments.add("--lines", lines_, "Analyse each line of this file by itself; - for standard input")
            .named("FILE");
        arguments.add("--index", index_, "Analyse as this index does").named("INDEX");
        arguments.flag("--positions", positions_, "Print term<TAB>position");
        declare_analyzer(arguments, analyzer_, stemmer_, stopwords_);
        declare_language(arguments, language_);
        arguments.footer(
            "Prints one term a line. With --lines, each line gets one line of terms with spaces between them,\n"
            "at once from standard input, and --positions makes each position:term.");
    }

    void run(const Communicator& /*ranks*/) override {
        if (words_.empty() == lines_.empty()) throw UsageError("give either a TEXT or --lines FILE");
        const AnalyzerSettings chosen = settings();
        Analyzer analyzer(chosen);
        if (const std::string note = analysis_note(chosen); !note.empty()) fmt::print(stderr, "mpindex: {}\n", note);
        OutputFile out;
        lines_.empty() ? analyze_text(analyzer, out) : analyze_lines(analyzer, out);
        out.finish();
    }

private:
    static constexpr std::string_view not_utf8 =
        "the text is not valid UTF-8; convert it first, for example with iconv";

    void analyze_text(Analyzer& analyzer, OutputFile& out) const {
        std::string text;
        for (const std::string& word : words_) text += word + ' ';
        if (words_ == std::vector<std::string>{"-"}) text = read_text("-");
        if (valid_utf8_bytes(text) < text.size()) throw Error(std::string(not_utf8));
        analyzer.for_each_token(text, [&](std::string_view term, std::uint32_t position, std::string_view /*word*/) {
            out.write(printable(term));
            out.write(positions_ ? fmt::format("\t{}\n", position) : "\n");
        });
    }

    void analyze_lines(Analyzer& analyzer, OutputFile& out) const {
        std::uint64_t number = 0;
        for_each_line(lines_, [&](std::string_view line) {
            ++number;
            if (valid_utf8_bytes(line) < line.size()) throw Error(at_line(lines_, number, not_utf8));
            std::string_view space;
            analyzer.for_each_token(line, [&](std::string_view term, std::uint32_t position, std::string_view) {
                out.write(std::exchange(space, " "));
                if (positions_) out.write(fmt::format("{}:", position));
                out.write(printable(term));
            });
            out.write("\n");
            if (lines_ == "-") out.flush();
        });
    }

    [[nodiscard]] AnalyzerSettings settings() const {
        if (index_.empty()) return make_analyzer_settings(analyzer_, stemmer_, stopwords_, language_);
        if (!(analyzer_ + stemmer_ + stopwords_ + language_).empty()) {
            throw UsageError(
                "an index has its own analyzer: give --index without --analyzer, --language, --stemmer or --stopwords");
        }
        return Index(index_).settings().analyzer;
    }

    std::vector<std::string> words_;
    std::string analyzer_;
    std::string stemmer_;
    std::string stopwords_;
    std::string language_;
    std::string lines_;
    std::string index_;
    bool positions_ = false;
};

}  // namespace

std::unique_ptr<Command> make_analyze_command() {
    return std::make_unique<AnalyzeCommand>();
}

}  // namespace mpindex
