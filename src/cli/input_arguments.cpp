#include "cli/input_arguments.hpp"

#include <fmt/core.h>

#include "base/parse_whole.hpp"
#include "base/text.hpp"
#include "mpindex/lists.hpp"
#include "mpindex/options.hpp"

namespace mpindex {
namespace {

double read_scale(const std::string& text) {
    double scale = 0;
    if (!parse_whole(text, scale) || !(scale > 0)) {
        throw UsageError(fmt::format("--scale takes a number above 0, such as 100, not \"{}\"", printable(text)));
    }
    return scale;
}

}  // namespace

void declare_record_options(Arguments& arguments, InputOptions& input) {
    const std::vector<std::pair<std::string, std::optional<bool>>> yes_or_no{{"yes", true}, {"no", false}};
    arguments
        .add("--id-field", input.id_field,
             "The key, column or tag of the id; commas join several, and none\nnumbers the records")
        .named("KEYS")
        .by_default("id, _id, doc_id and the like");
    arguments.add("--text-field", input.text_fields, "The keys, columns or tags of the text, with commas")
        .named("KEYS")
        .with_commas()
        .by_default("contents, else title, text, body and the like");
    arguments.add("--format", input.format, "auto goes by each file's name and first bytes")
        .one_of({"auto", "text", "lines", "jsonl", "tsv", "csv", "trec", "trecweb", "warc", "html", "parquet", "xml"})
        .by_default("auto");
    arguments.add("--record-tag", input.record_tag, "In XML, the elements that are records").named("TAG");
    arguments.choice("--header", input.header, yes_or_no, "Whether a table's first row names its columns")
        .by_default("if it holds a known name");
    arguments.choice("--quotes", input.quotes, yes_or_no, "Whether a table's cells may be quoted")
        .by_default("in CSV, and in TSV that plainly has them");
    arguments.add("--encoding", input.encoding, "An ICU name, such as windows-1252")
        .named("NAME")
        .by_default("UTF-8, or what a record declares");
}

void InputArguments::declare(Arguments& arguments, AddOptions& options) {
    InputOptions& input = options.input;
    arguments.add("INPUT", options.inputs, "Files, folders, archives, or - for standard input");

    arguments.flag("--dry-run", dry_run_, "Show how the input would be read and the index's size; write nothing")
        .usual();

    arguments.heading("Records");
    declare_record_options(arguments, input);

    arguments.heading("Fields (each KEY can be NAME=KEY)");
    const auto add_keys = [&](const char* name, std::vector<std::string>& keys, const char* help) {
        arguments.add(name, keys, help).named("KEYS").with_commas();
    };
    add_keys("--field", input.fields, "Text fields that keep their names, as in title:fox");
    add_keys("--keyword", input.keywords, "Exact values, to filter and count by");
    add_keys("--number", input.numbers, "Numbers, for ranges");
    add_keys("--date", input.dates, "ISO 8601 dates and times, for ranges");
    arguments
        .add("--vector-field", input.vector_field,
             "An object from term to weight, which is indexed in place of the text")
        .named("KEY");
    arguments.add("--scale", scale_, "Multiply the weights by this, and round them").named("FACTOR");

    arguments.heading("Files");
    arguments.add("--include", input.include, "Read only the files that match; repeatable").named("GLOB");
    arguments.add("--exclude", input.exclude, "Leave out the files that match; repeatable").named("GLOB");
    arguments.add("--files-from", files_from_, "A file that names more inputs, one a line").named("LIST");
    arguments.flag("--hidden", input.hidden, "Read hidden files and folders too");

    arguments.heading("Bad records");
    arguments.choice("--on-error", options.skip_bad_records, {{"fail", false}, {"skip", true}},
                     "Stop at a bad record, or list it in skipped.tsv and go on");
    arguments.add("--max-errors", max_errors_, "The most bad records to skip").named("N|P%").by_default("no limit");
    arguments.flag("--replace-invalid", replace_invalid_,
                   "Turn invalid bytes into U+FFFD, as in trec, trecweb and warc anyway");
    arguments.flag("--no-replace-invalid", no_replace_invalid_, "Let invalid bytes make a bad record in every format");
    declare_duplicates(arguments, options.duplicates);

    JobArguments::declare(arguments, options);
    arguments.heading("Resources");
    arguments.add("--inverters", options.inverters, "How many ranks merge and write the terms").by_default("all");
}

void InputArguments::apply(AddOptions& options, const Communicator& ranks) const {
    JobArguments::apply(options);
    if (replace_invalid_ && no_replace_invalid_) {
        throw UsageError("give --replace-invalid or --no-replace-invalid, not both");
    }
    if (replace_invalid_ || no_replace_invalid_) options.input.replace_invalid = replace_invalid_;
    if (!scale_.empty()) options.input.scale = read_scale(scale_);
    if (!max_errors_.empty()) read_max_errors(max_errors_, options);
    if (files_from_.empty()) {
        if (options.inputs.empty()) throw UsageError("name an input: a file, a folder, or - for standard input");
    } else if (ranks.is_master()) {
        const std::vector<std::string> listed = read_list(files_from_);
        if (listed.empty()) throw Error(fmt::format("{} names no input; list one file or folder a line", files_from_));
        options.inputs.insert(options.inputs.end(), listed.begin(), listed.end());
    }
}

}  // namespace mpindex
