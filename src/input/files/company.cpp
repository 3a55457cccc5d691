#include "input/files/company.hpp"

#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "input/files/file_names.hpp"
#include "input/files/unpacker.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

constexpr std::size_t most_sampled_files = 64;
constexpr std::size_t most_sampled_members = 256;
/// Shared among the archives of a sample.
constexpr std::uint64_t most_sampled_bytes = 4 << 20;
constexpr std::size_t most_collection_folders = 256;

enum class Companion : std::uint8_t { none, description, judgments, topics };

bool has_name_of_records(std::string_view source) {
    constexpr std::array formats{Format::lines, Format::jsonl,   Format::tsv,  Format::csv,
                                 Format::trec,  Format::trecweb, Format::warc, Format::parquet};
    return std::find(formats.begin(), formats.end(), format_by_name(source)) != formats.end();
}

std::string_view folder_of(std::string_view source) {
    return source.substr(0, source.rfind('/') + 1);
}

std::string_view stem_of(std::string_view name) {
    return name.substr(0, name.find('.'));
}

bool names_judgments(std::string_view name) {
    return ascii::contains(name, "qrel");
}

Companion companion_by_name(std::string_view source) {
    const std::string_view name = base_name(source);
    const std::string_view parent = base_name(source.substr(0, std::max<std::size_t>(folder_of(source).size(), 1) - 1));
    if (has_archive_name(name) || (has_code_name(name) && !has_name_of_records(name))) return Companion::none;
    if (names_judgments(name) || ascii::same(stem_of(parent), "qrels")) return Companion::judgments;
    for (const std::string_view word : {stem_of(name), format_extension(name)}) {
        if (ascii::is_one_of(word, {"queries", "topics"})) return Companion::topics;
    }
    return has_description_name(name) && !has_name_of_records(name) ? Companion::description : Companion::none;
}

/// With --include, every file that is read has matched it.
bool is_asked_for(bool is_named, const InputOptions& options) {
    return is_named || !options.include.empty();
}

Companion companion_of(std::string_view source, bool is_named, const InputOptions& options) {
    return is_asked_for(is_named, options) ? Companion::none : companion_by_name(source);
}

bool is_text_for_want_of_else(const OpenedFile& content, const InputOptions& options) {
    return !content.skip && content.dialect.format == Format::text && !has_text_name(content.source) &&
           format_named(options.format) == Format::automatic;
}

}  // namespace

bool has_companion_name(std::string_view source) {
    return companion_by_name(source) != Companion::none;
}

bool Company::is_mostly_records() const {
    return records_.files > 0 && (records_.files >= texts_.files || records_.bytes > texts_.bytes);
}

void Company::judge(OpenedFile& content, const InputOptions& options) const {
    if (!is_mostly_records()) {
        if (!is_one_text() || !is_text_for_want_of_else(content, options)) return;
        if (companion_of(content.source, content.named, options) != Companion::none) return;
        content.skip = {reasons::in_doubt,
                        "neither its name nor its first bytes tell its format; give --format text to index it as one "
                        "document, --format lines for a document on each line, or the --format of its records "
                        "(for XML, their --record-tag)"};
        return;
    }
    if (is_asked_for(content.named, options)) return;
    switch (companion_by_name(content.source)) {
        case Companion::description:
            content.skip = {reasons::companion, "it describes the records beside it"};
            return;
        case Companion::judgments:
            content.skip = {reasons::companion, "it holds the judgments of a test collection"};
            return;
        case Companion::topics:
            // Records by this name may as well be a forum's topics or a log of queries.
            if ((!content.skip && content.dialect.framing == Framing::whole_file) ||
                std::ranges::count(collection_folders_, folder_of(content.source)) > 0) {
                content.skip = {reasons::companion, "it holds the topics of a test collection"};
            } else if (is_partial_ && content.is_streamed) {
                content.skip = {reasons::in_doubt,
                                "it may hold documents, or the topics of a corpus that comes later in the archive; "
                                "leave it out with --exclude, or index it with --include '*'"};
            }
            return;
        case Companion::none:
            if (!is_text_for_want_of_else(content, options)) return;
            content.skip = {reasons::in_doubt,
                            "it stands among files of records, but neither its name nor its first bytes tell its "
                            "format; leave it out with --exclude, name the --format of all files, or index it as one "
                            "document with --include '*'"};
    }
}

std::string Company::fingerprint() const {
    if (!is_mostly_records()) return is_one_text() ? "one text" : "";
    return fmt::format("records {} {}", is_partial_, fmt::join(collection_folders_, "\n"));
}

void Company::meet_name(std::string_view source) {
    for (std::string_view rest = source; !rest.empty();) {
        const std::string_view folder = source.substr(0, source.size() - rest.size());
        const std::string_view name = ascii::take_until(rest, '/');
        if (!names_judgments(name) && !ascii::is_one_of(stem_of(name), {"corpus", "collection"})) continue;
        if (collection_folders_.size() == most_collection_folders) {
            is_partial_ = true;
        } else if (std::ranges::count(collection_folders_, folder) == 0) {
            collection_folders_.emplace_back(folder);
        }
    }
}

void Company::count(bool has_records, std::uint64_t bytes, std::uint64_t weight) {
    Share& share = has_records ? records_ : texts_;
    share.files += weight;
    share.bytes += weight * bytes;
}

std::optional<OpenedFile> Company::look_into(Look look, const InputOptions& options) {
    const std::uint64_t all_bytes = estimate_text_bytes(name_content(look.file).source, look.file.size);
    std::vector<Tally> tallies;
    std::uint64_t disk_bytes = 0;
    Unpacker unpacker(look.file, options, UINT64_MAX, tallies, disk_bytes, std::move(look.opened));
    std::optional<OpenedFile> unknown;
    std::uint64_t bytes_seen = 0;
    for (std::size_t members = 1; std::optional<OpenedFile> content = unpacker.next(); ++members) {
        meet_name(content->source);
        const bool counts = !content->skip && companion_of(content->source, content->named, options) == Companion::none;
        // The last one that is looked at stands for the rest of the file.
        bool is_last = !content->is_streamed || members == most_sampled_members || content->skip.is_error ||
                       disk_bytes > 4 * most_sampled_bytes;
        if (counts) {
            const std::uint64_t bytes = content->bytes->peek(is_last ? 1 : look.most_bytes - bytes_seen).size();
            is_last |= bytes_seen + bytes >= look.most_bytes;
            if (bytes > 0) {
                count(content->dialect.framing != Framing::whole_file,
                      is_last ? std::max(bytes_seen + bytes, all_bytes) - bytes_seen : bytes, look.weight);
            }
            bytes_seen += bytes;
        }
        is_partial_ |= (is_last && content->is_streamed) || content->skip.reason == reasons::damaged.name;
        content->bytes.reset();
        if (counts && !unknown && is_text_for_want_of_else(*content, options))
            unknown = std::exchange(content, std::nullopt);
        if (is_last) break;
    }
    return unknown;
}

void Company::meet_pipe(const InputFile& pipe, std::string_view head, const InputOptions& options) {
    (void)look_into({pipe, memory_source(head), 1, most_sampled_bytes}, options);
}

void CompanySurvey::Sample::add(const InputFile& file) {
    if (met++ % stride != 0) return;
    files.push_back(file);
    if (files.size() <= most_sampled_files) return;
    for (std::size_t i = 2; i < files.size(); i += 2) files[i / 2] = std::move(files[i]);
    files.resize(most_sampled_files / 2 + 1);
    stride *= 2;
}

void CompanySurvey::meet(const InputFile& file, std::uint64_t text_bytes, const InputOptions& options) {
    constexpr std::uint64_t large_bytes = 1 << 20;
    if (file.skip) return;
    const std::string source = file.member.empty() ? file.source : file.source + '/' + file.member;
    by_name_.meet_name(source);
    if (file.storage == Storage::pipe || companion_of(source, file.named, options) != Companion::none) {
        is_needed_ = true;
    } else if (text_bytes == 0) {
        return;
    } else if (has_name_of_records(source) || format_by_name(source) == Format::html) {
        const Format chosen = format_named(options.format);
        const Format format = chosen == Format::automatic ? format_by_name(source) : chosen;
        by_name_.count(format != Format::text && format != Format::html, text_bytes, 1);
    } else {
        is_needed_ = is_needed_ || !has_text_name(source);
        samples_[text_bytes > large_bytes ? 1 : 0].add(file);
    }
}

CompanySurvey::Findings CompanySurvey::finish(const InputOptions& options) const {
    if (!is_needed_) return {};
    Findings findings{by_name_};
    std::vector<OpenedFile> unknown;
    for (const Sample& sample : samples_) {
        findings.company.is_partial_ |= sample.stride > 1;
        for (const InputFile& file : sample.files) {
            const std::uint64_t most_bytes = most_sampled_bytes / sample.files.size();
            if (auto content = findings.company.look_into({file, nullptr, sample.stride, most_bytes}, options))
                unknown.push_back(std::move(*content));
        }
    }
    for (OpenedFile& content : unknown) {
        findings.company.judge(content, options);
        if (!content.skip) continue;
        findings.doubt = fmt::format("{}: {}", printable(content.path), content.skip.cause);
        break;
    }
    return findings;
}

}  // namespace mpindex
