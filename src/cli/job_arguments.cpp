#include "cli/job_arguments.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "index/manifest.hpp"
#include "input/dry_run.hpp"
#include "input/read_text.hpp"

namespace mpindex {
namespace {

std::string duration_text(double seconds) {
    const auto whole = static_cast<std::uint64_t>(std::round(seconds));
    if (seconds < 9.995) return fmt::format("{:.2f} s", seconds);
    if (whole < 100) return fmt::format("{} s", whole);
    return whole < 3600 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                        : fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string speed_text(std::uint64_t bytes, double seconds) {
    const double speed = static_cast<double>(bytes) / 1e6 / seconds;
    return fmt::format("{:.{}f} MB/s", speed, speed < 10 ? 1 : 0);
}

/// Whole lines, further and further apart, read well on a terminal and in a log: a launcher hides which it is.
class ProgressPrinter {
public:
    void operator()(const Progress& progress) {
        if (progress.seconds < next_seconds_) return;
        next_seconds_ = progress.seconds + std::clamp(progress.seconds / 4, 2.0, 60.0);
        std::string line =
            fmt::format("{}, {} of text, {}", counted(progress.documents, "document"), human_bytes(progress.text_bytes),
                        speed_text(progress.text_bytes, progress.seconds));
        if (progress.bytes_total > 0 && progress.bytes_done > 0) {
            const double share = static_cast<double>(progress.bytes_done) / static_cast<double>(progress.bytes_total);
            line = fmt::format("{:3.0f}%  {}, about {} left", 100 * share, line,
                               duration_text(progress.seconds * (1 - share) / share));
        }
        fmt::print(stderr, "{}\n", line);
    }

private:
    double next_seconds_ = 2;
};

std::uint32_t narrow(std::uint64_t number) {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(number, UINT32_MAX));
}

}  // namespace

void JobArguments::declare(Arguments& arguments, JobOptions& options) {
    arguments.size("--memory", options.memory,
                   "The most that each rank may use, such as 256M or 4G; default: a share of what the cgroup, "
                   "scheduler or host allows");
    arguments
        .add("--scratch", options.scratch,
             "A folder for what does not fit in memory; default: $TMPDIR unless it is a RAM disk, else the index's")
        .named("FOLDER");
    arguments.size("--slice-size", options.slice_size, "The text in a slice, the unit of resume; default: 8G to 64G");
    arguments.add("--partitions", partitions_,
                  "The term ranges of a slice, a power of two up to 128; default: by its size");
    arguments.flag("--quiet", quiet_, "Print only errors");
}

void JobArguments::declare_duplicates(Arguments& arguments) {
    arguments.add("--duplicates", duplicates_, "Which of the documents with one id to keep")
        .one_of({"fail", "first", "last"});
}

Duplicates JobArguments::duplicates() const {
    if (duplicates_ == "fail") return Duplicates::fail;
    return duplicates_ == "first" ? Duplicates::first : Duplicates::last;
}

void JobArguments::apply(JobOptions& options) const {
    options.partitions = narrow(partitions_);
    if (quiet_) return;
    options.on_progress = ProgressPrinter();
    options.on_note = [](const std::string& note) { fmt::print(stderr, "{}\n", note); };
}

void JobArguments::print_summary(const std::string& index, const JobSummary& summary, const Communicator& ranks) const {
    if (quiet_ || !ranks.is_master()) return;
    std::uint64_t skipped = 0;
    for (const auto& [reason, count] : summary.skipped) skipped += count;
    std::string text;
    if (summary.documents_added > 0 || summary.text_bytes > 0) {
        text = fmt::format("read {}: indexed {}, skipped {}\n", counted(summary.documents_added + skipped, "record"),
                           with_commas(summary.documents_added), with_commas(skipped));
    }
    const auto add_line = [&](std::string_view what, std::uint64_t count) {
        if (count > 0) text += fmt::format("  {}: {}\n", what, with_commas(count));
    };
    for (const auto& [reason, count] : summary.skipped) add_line("skipped as " + reason, count);
    if (skipped > 0) text += fmt::format("  each skip is listed in {}\n", (fs::path(index) / skipped_name).string());
    add_line("documents without terms", summary.documents_without_terms);
    for (const auto& [what, count] : summary.tallies) add_line(what, count);
    if (summary.documents_deleted > 0) {
        text += fmt::format("{} {}\n", summary.documents_added > 0 ? "replaced" : "removed",
                            counted(summary.documents_deleted, "document"));
    }
    text += fmt::format("{}{}: {} in {}, {}", index, summary.unchanged ? " is up to date" : "",
                        counted(summary.documents, "document"), counted(summary.slices, "slice"),
                        human_bytes(summary.bytes));
    if (!summary.unchanged) {
        text += fmt::format("; took {} on {}", duration_text(summary.seconds),
                            counted(static_cast<std::uint64_t>(ranks.size()), "rank"));
    }
    if (summary.text_bytes >= 1000000) text += fmt::format(", {}", speed_text(summary.text_bytes, summary.seconds));
    fmt::print(stderr, "{}\n", text);
}

void InputArguments::declare(Arguments& arguments, AddOptions& options) {
    InputOptions& input = options.input;
    arguments.add("INPUT", options.inputs, "Files, folders, archives, or - for standard input");
    arguments.add("--files-from", files_from_, "A file that names more inputs, one a line").named("LIST");
    arguments.add("--format", input.format, "How files are read; auto goes by each file's name and first bytes")
        .one_of({"auto", "text", "lines", "jsonl", "tsv", "csv", "trec", "trecweb", "warc", "html", "parquet"});
    arguments.add("--include", input.include, "Read only the files that match; repeatable").named("GLOB");
    arguments.add("--exclude", input.exclude, "Leave out the files that match; repeatable").named("GLOB");
    arguments.flag("--hidden", input.hidden, "Read hidden files and folders too");
    arguments.flag("--dry-run", dry_run_, "Show how the input would be read, and write nothing");
    arguments.add("--id-field", input.id_field, "The key, column name or column number of the id").named("FIELD");
    arguments.add("--text-field", input.text_fields, "The keys, columns or tags of the text, with commas")
        .named("FIELDS")
        .with_commas();
    arguments.add("--header", input.header,
                  "Whether a table's first row names its columns; default: if it holds a known name");
    arguments.add("--quotes", input.quotes, "Whether a table's cells may be quoted; default: in CSV, not in TSV");
    arguments.add("--encoding", input.encoding, "An ICU name; default: UTF-8, or what a record declares").named("NAME");
    arguments.flag("--replace-invalid", replace_invalid_,
                   "Turn invalid bytes into U+FFFD; the default for trec, trecweb and warc");
    arguments.flag("--no-replace-invalid", no_replace_invalid_, "Let invalid bytes make a bad record in every format");
    arguments.add("--on-error", on_error_, "Whether a bad record stops the job or is listed in skipped.tsv")
        .one_of({"fail", "skip"});
    arguments.add("--max-errors", max_errors_, "The most bad records to skip").named("N|P%");
    declare_duplicates(arguments);
    arguments.add("--inverters", inverters_, "How many ranks own term ranges; default: all");
    JobArguments::declare(arguments, options);
}

void InputArguments::apply(AddOptions& options, const Communicator& ranks) const {
    JobArguments::apply(options);
    options.duplicates = duplicates();
    options.inverters = narrow(inverters_);
    options.skip_bad_records = on_error_ == "skip";
    if (replace_invalid_ && no_replace_invalid_)
        throw UsageError("give --replace-invalid or --no-replace-invalid, not both");
    if (replace_invalid_ || no_replace_invalid_) options.input.replace_invalid = replace_invalid_;
    if (!max_errors_.empty()) {
        const bool is_share = max_errors_.ends_with('%');
        const char* const end = max_errors_.data() + max_errors_.size() - (is_share ? 1 : 0);
        const auto [stop, error] = is_share ? std::from_chars(max_errors_.data(), end, options.max_error_percent)
                                            : std::from_chars(max_errors_.data(), end, options.max_errors);
        if (error != std::errc() || stop != end ||
            !(options.max_error_percent >= 0 && options.max_error_percent <= 100)) {
            throw UsageError(
                fmt::format("--max-errors takes a count such as 100 or a share such as 0.5%, not \"{}\"", max_errors_));
        }
    }
    if (files_from_.empty() || !ranks.is_master()) return;
    const std::vector<std::string> listed = read_list(files_from_);
    if (listed.empty()) throw Error(fmt::format("{} names no input; list one file or folder a line", files_from_));
    options.inputs.insert(options.inputs.end(), listed.begin(), listed.end());
}

void InputArguments::print_dry_run(const AddOptions& options, const std::string& index) {
    if (options.inputs.empty()) throw UsageError("name at least one input");
    OutputFile out;
    out.write(describe_input(InputPlan(options.inputs, options.input, index), options.input));
    out.finish();
}

std::vector<std::string> read_list(const std::string& file) {
    const std::string text = read_text_file(file);
    std::vector<std::string> lines;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = std::min(text.find_first_of("\r\n", begin), text.size());
        if (text.find_first_not_of(" \t", begin) < end) lines.push_back(text.substr(begin, end - begin));
    }
    return lines;
}

}  // namespace mpindex
