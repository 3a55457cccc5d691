#include <unistd.h>

#include <optional>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/common_arguments.hpp"
#include "cli/input_arguments.hpp"
#include "cli/json_text.hpp"
#include "cli/notices.hpp"
#include "cli/query_arguments.hpp"
#include "mpindex/communicator.hpp"
#include "mpindex/output.hpp"
#include "mpindex/selection.hpp"

namespace mpindex {
namespace {

class MatchCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", query_.index, "The index").required();
        arguments.add("QUERY", query_.words, "As for search").required();
        arguments.flag("--json", json_, "Print a line of JSON for each match, with its fields");
        arguments.flag("--records", options_.parts.record, "Print whole records, as they were in the input");
        arguments.add("--corpus", options_.corpus, "Read the records from the files below this folder; repeatable")
            .named("FOLDER")
            .by_default("from the index");
        declare_output(arguments, output_, "the matches");
        query_.declare_syntax(arguments);
        arguments.heading("Reading --corpus, where the index does not record how");
        declare_record_options(arguments, options_.input);
        declare_threads(arguments, options_.threads);
        arguments.footer(
            "Prints the id of every match, one a line, in input order. Ranks share the slices.\n\n"
            "  mpindex match index 'fox AND language:en' --records --corpus corpus/ -o subset.jsonl.gz");
    }

    [[nodiscard]] bool is_shared() const override { return true; }

    void run(const Communicator& ranks) override {
        query_.check();
        options_.scope = query_.scope.scope();
        options_.parts.fields = json_;
        const Index index(query_.index);
        std::optional<Output> out;
        if (ranks.is_master()) {
            notice_analysis(index);
            out.emplace(output_, query_.index, options_.corpus);
        }
        const bool to_terminal = output_ == "-" && ::isatty(STDOUT_FILENO) != 0;
        bool has_match = false;
        print_matches(
            index, query_.single(), options_,
            [&](const Match& match, std::string& text) { append(index.settings(), match, text); },
            [&](std::string_view text) {
                has_match = true;
                if (out) to_terminal ? out->write(safe_for_terminal(text)) : out->write(text);
            },
            ranks);
        if (!out) return;
        out->finish();
        if (!has_match) query_.explain_no_match(index);
    }

private:
    void append(const IndexSettings& settings, const Match& match, std::string& text) const {
        if (json_) {
            DocumentOrigin origin{std::string(match.id), std::string(match.source), match.record_number};
            JsonAnswer object = document_json(settings, std::move(origin), match.fields, true);
            if (options_.parts.record) add_original(object, match.record);
            text += json_line(object);
        } else if (options_.parts.record) {
            text.append(match.record).append(match.record.ends_with('\n') ? "" : "\n");
        } else {
            text.append(printable(match.id)).push_back('\n');
        }
    }

    QueryArguments query_;
    MatchOptions options_;
    bool json_ = false;
    std::string output_ = "-";
};

}  // namespace

std::unique_ptr<Command> make_match_command() {
    return std::make_unique<MatchCommand>();
}

}  // namespace mpindex
