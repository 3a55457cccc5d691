#include <fmt/format.h>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "index/vocabulary.hpp"

namespace mpindex {
namespace {

class TermsCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index").required();
        arguments.add("--prefix", prefix_, "List only the terms that start with these bytes");
        arguments.footer("Prints term<TAB>documents<TAB>occurrences, in byte order of the terms.");
    }

    void run(const Communicator& /*ranks*/) override {
        const IndexReader index(index_);
        OutputFile out;
        for (Vocabulary terms(index, prefix_); terms.next();) {
            out.write(printable(terms.term()));
            for (const std::uint64_t number : {terms.documents(), terms.occurrences()}) {
                const fmt::format_int digits(number);
                out.write("\t");
                out.write({digits.data(), digits.size()});
            }
            out.write("\n");
        }
        out.finish();
    }

private:
    std::string index_;
    std::string prefix_;
};

}  // namespace

std::unique_ptr<Command> make_terms_command() {
    return std::make_unique<TermsCommand>();
}

}  // namespace mpindex
