#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "cli/commands.hpp"
#include "cli/common_arguments.hpp"
#include "cli/notices.hpp"
#include "mpindex/analysis.hpp"
#include "mpindex/index.hpp"

namespace mpindex {
namespace {

class PostingsCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index").required();
        arguments.add("TERM", term_, "A term as it is indexed; `mpindex terms` lists them").required();
        declare_term_field(arguments, field_, "A field of text, weights or keywords");
        arguments.footer("Prints id<TAB>frequency<TAB>position,position in input order, as far as the index has them.");
    }

    void run(const Communicator& /*ranks*/) override {
        const Index index(index_);
        notice_default_field(index, field_);
        const Schema& schema = index.settings().schema;
        const FieldKind kind = schema[field_.empty() ? 0 : schema.number_of(field_)].kind;
        const PostingsLevel level = kind == FieldKind::keyword ? PostingsLevel::docs : index.settings().postings;
        OutputFile out;
        bool found = false;
        const auto print = [&](const Posting& posting) {
            found = true;
            out.write(printable(posting.id));
            if (level != PostingsLevel::docs) out.write(fmt::format("\t{}", posting.frequency));
            if (level == PostingsLevel::positions) out.write(fmt::format("\t{}", fmt::join(posting.positions, ",")));
            out.write("\n");
        };
        index.postings(term_, print, field_);
        out.finish();
        if (!found && kind == FieldKind::text) suggest_indexed_form(index);
    }

private:
    void suggest_indexed_form(const Index& index) const {
        if (valid_utf8_bytes(term_) < term_.size()) return;
        const std::vector<Token> tokens = Analyzer(index.settings().analyzer).analyze(term_);
        if (tokens.size() != 1 || tokens[0].term == term_) return;
        fmt::print(stderr, "mpindex: '{}' would be indexed as '{}'\n", printable(term_), printable(tokens[0].term));
    }

    std::string index_;
    std::string field_;
    std::string term_;
};

}  // namespace

std::unique_ptr<Command> make_postings_command() {
    return std::make_unique<PostingsCommand>();
}

}  // namespace mpindex
