#include <fmt/format.h>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/notices.hpp"
#include "mpindex/index.hpp"

namespace mpindex {
namespace {

class TermsCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index").required();
        arguments.add("--prefix", prefix_, "List only the terms that start with these bytes");
        arguments.add("--field", field_, "A field of text, weights or keywords").named("NAME").by_default("the first");
        arguments.footer("Prints term<TAB>documents<TAB>occurrences, in byte order of the terms.");
    }

    void run(const Communicator& /*ranks*/) override {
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
        index.terms(prefix_, print, field_);
        out.finish();
    }

private:
    std::string index_;
    std::string field_;
    std::string prefix_;
};

}  // namespace

std::unique_ptr<Command> make_terms_command() {
    return std::make_unique<TermsCommand>();
}

}  // namespace mpindex
