#include <fmt/format.h>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/common_arguments.hpp"
#include "cli/notices.hpp"
#include "mpindex/lists.hpp"
#include "mpindex/term_counts.hpp"

namespace mpindex {
namespace {

class TermsCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index").required();
        arguments.add("TERM", terms_, "Terms as they are indexed, to count in place of all");
        arguments.add("--terms", file_, "Read such a term from each line; - is standard input")
            .named("FILE")
            .not_empty();
        arguments.add("--prefix", prefix_, "List only the terms that start with these bytes");
        declare_term_field(arguments, field_, "A field of text, weights or keywords");
        arguments.footer(
            "Prints term<TAB>documents<TAB>occurrences, in byte order of the terms. Terms that are named come\n"
            "in the order given, with zeros for one that no document has.");
    }

    void run(const Communicator& /*ranks*/) override {
        const bool has_list = !terms_.empty() || !file_.empty();
        if (has_list && !prefix_.empty()) throw UsageError("give either terms or --prefix, not both");
        const Index index(index_);
        notice_default_field(index, field_);
        OutputFile out;
        const auto print = [&](const TermCounts& counts) {
            out.write(printable(counts.term));
            for (const std::uint64_t number : {counts.documents, counts.occurrences}) {
                const fmt::format_int digits(number);
                out.write("\t");
                out.write({digits.data(), digits.size()});
            }
            out.write("\n");
        };
        if (!has_list) index.terms(prefix_, print, field_);
        for (const std::string& term : terms_) print(count_term(index, term, field_));
        if (!file_.empty()) {
            for_each_line(file_, [&](std::string_view line) {
                if (!line.empty()) print(count_term(index, line, field_));
                if (file_ == "-") out.flush();
            });
        }
        out.finish();
    }

private:
    std::string index_;
    std::vector<std::string> terms_;
    std::string file_;
    std::string field_;
    std::string prefix_;
};

}  // namespace

std::unique_ptr<Command> make_terms_command() {
    return std::make_unique<TermsCommand>();
}

}  // namespace mpindex
