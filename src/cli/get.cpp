#include <fmt/format.h>
#include <unistd.h>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/common_arguments.hpp"
#include "cli/json_text.hpp"
#include "cli/notices.hpp"
#include "mpindex/lists.hpp"
#include "mpindex/printed_id.hpp"
#include "mpindex/term_counts.hpp"

namespace mpindex {
namespace {

/// Made at once, since an ordered object searches all its keys for each that is added.
JsonAnswer vector_json(const DocumentVector& vector) {
    return JsonAnswer::object_t(vector.begin(), vector.end());
}

class GetCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index").required();
        arguments.add("ID", ids_, "The ids of the documents");
        arguments.add("--ids", file_, "Read an id from each line; - is standard input").named("FILE");
        arguments.flag("--source", source_, "Print path<TAB>record number, which needs no stored text");
        arguments.flag("--record", record_, "Print the whole record, as it was in the input");
        arguments.flag("--vector", vector_, "Print term<TAB>frequency, with id<TAB> in front for several ids");
        declare_term_field(arguments, field_, "For --vector: a field of text, weights or keywords");
        arguments.flag("--json", json_, "Print a line of JSON for each id");
        arguments.footer("Prints each document's stored text. Each line of standard input is answered at once.");
    }

    void run(const Communicator& /*ranks*/) override {
        if (ids_.empty() && file_.empty()) throw UsageError("give an ID or --ids FILE");
        if (source_ + record_ + vector_ > 1) throw UsageError("give only one of --source, --record and --vector");
        if (!field_.empty() && !vector_) throw UsageError("--field needs --vector");
        const Index index(index_);
        if (record_ && !index.settings().store_records) {
            throw Error(fmt::format("{} holds no records; build it with --store-records", index_));
        }
        if (vector_) notice_default_field(index, field_);
        if (!source_ && !json_ && !vector_ && !index.settings().store) {
            throw Error(fmt::format("{} holds no text; build it with --store, or use --source", index_));
        }
        OutputFile out;
        for (const std::string& id : ids_) out.write(answer(index, id));
        if (!file_.empty()) {
            for_each_line(file_, [&](std::string_view line) {
                if (!line.empty() || (json_ && file_ == "-")) out.write(answer(index, line));
                if (file_ == "-") out.flush();
            });
        }
        out.finish();
        if (!ambiguity_.empty()) throw Error(ambiguity_);
        if (missing_ == 0) return;
        throw Error(
            fmt::format("{} has no document with the id '{}'{}; give ids as `mpindex search` prints them", index_,
                        printable(first_missing_),
                        missing_ > 1 ? fmt::format(", nor {} more of the ids", with_commas(missing_ - 1)) : ""));
    }

private:
    [[nodiscard]] std::string refusal(std::string_view id, std::string_view cause) const {
        return json_ ? json_line({{"id", id}, {"error", cause}}) : "";
    }

    [[nodiscard]] std::string vector_rows(const Index& index, DocumentNumber document) const {
        const std::string lead = ids_.size() == 1 && file_.empty() ? "" : printable(index.origin(document).id) + '\t';
        std::string text;
        for (const auto& [term, frequency] : document_vector(index, document, field_)) {
            text += fmt::format("{}{}\t{}\n", lead, printable(term), frequency);
        }
        return text;
    }

    [[nodiscard]] std::string answer(const Index& index, std::string_view id) {
        std::optional<DocumentNumber> document;
        try {
            document = index.find(exact_id(index, id));
        } catch (const AmbiguousId& error) {
            ambiguity_ = error.what();
            return refusal(id, ambiguity_);
        }
        if (!document) {
            if (missing_++ == 0) first_missing_ = id;
            return refusal(id, "no document has this id");
        }
        if (json_) {
            JsonAnswer object = document_json(index, *document, true);
            if (record_) add_original(object, index.record(*document));
            if (vector_) object["vector"] = vector_json(document_vector(index, *document, field_));
            return json_line(object);
        }
        if (vector_) return vector_rows(index, *document);
        if (source_) {
            const DocumentOrigin origin = index.origin(*document);
            return fmt::format("{}\t{}\n", printable(origin.source), origin.record);
        }
        std::string text = record_ ? index.record(*document) : index.text(*document);
        if (to_terminal_) text = safe_for_terminal(text);
        return text.ends_with('\n') ? text : text + '\n';
    }

    std::string index_;
    std::vector<std::string> ids_;
    std::string file_;
    bool source_ = false;
    bool record_ = false;
    bool vector_ = false;
    std::string field_;
    bool json_ = false;
    bool to_terminal_ = ::isatty(STDOUT_FILENO) != 0;
    std::uint64_t missing_ = 0;
    std::string first_missing_;
    std::string ambiguity_;
};

}  // namespace

std::unique_ptr<Command> make_get_command() {
    return std::make_unique<GetCommand>();
}

}  // namespace mpindex
