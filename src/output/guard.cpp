#include "output/guard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <set>

#include "base/text.hpp"
#include "index/index_reader.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

bool is_slice_name(std::string_view name) {
    constexpr std::string_view prefix = "slice-";
    return name.size() == prefix.size() + 16 && name.starts_with(prefix) &&
           name.find_first_not_of("0123456789abcdef", prefix.size()) == std::string_view::npos;
}

/// Finished, unfinished or damaged. Other programs have a manifest.json too.
bool holds_index(const fs::path& folder) {
    boost::system::error_code unreadable;
    if (fs::exists(folder / resume_name / "lock", unreadable)) return true;
    return std::any_of(
        fs::directory_iterator(folder, unreadable), fs::directory_iterator(),
        [](const fs::directory_entry& entry) { return is_slice_name(entry.path().filename().string()); });
}

/// `file` is absolute, and has no links in it.
bool is_part_of_an_index(const fs::path& file, const fs::path& own_index) {
    for (fs::path part = file; part.has_relative_path(); part = part.parent_path()) {
        const std::string name = part.filename().string();
        const bool is_reserved = name == manifest_name || name == skipped_name || name == build_log_name ||
                                 name == resume_name || is_slice_name(name);
        boost::system::error_code absent;
        if (is_reserved && (fs::equivalent(part.parent_path(), own_index, absent) || holds_index(part.parent_path()))) {
            return true;
        }
    }
    return false;
}

/// Whether a document came from a file with one of these paths.
bool has_source_among(const IndexReader& index, const std::set<std::string, std::less<>>& paths) {
    bool found = false;
    std::string previous;
    NameCursor names;
    PageReleaser pages(index);
    for (const SliceReader& slice : index.slices()) {
        slice.documents().for_each_block([&](const DocumentBlock& block) {
            names.open(block);
            for (std::size_t row = 0; row < block.size(); ++row) {
                names.next();
                if (names.source() == previous) continue;
                previous = names.source();
                found = found || paths.contains(previous);
            }
            pages.note_read(block.names.size());
        });
        if (found) break;
    }
    return found;
}

/// An index knows no folder above its arguments: it has their last names, and its documents' paths below them.
bool is_part_of_the_corpus(const fs::path& file, const fs::path& index) {
    std::set<std::string> arguments;
    bool has_unnamed_arguments = false;  // of many, only the first are recorded
    for (const InputInfo& input : read_manifest(index).inputs) {
        arguments.insert(input.names.begin(), input.names.end());
        has_unnamed_arguments |= input.names.size() > 1;
    }

    // Without an extension, the name may be that of a folder of documents, which results are often named after.
    const std::string name = file.filename().string();
    if (arguments.contains(name) && file.has_extension()) return true;

    std::set<std::string, std::less<>> sources;
    fs::path below = name;
    if (has_unnamed_arguments || arguments.contains(name)) sources.insert(name);
    for (fs::path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        const bool is_argument = arguments.contains(folder.filename().string());
        // The paths of an archive's documents need not hold its name.
        if (is_argument && (name.ends_with(".tar") || name.ends_with(".tar.gz"))) return true;
        if (is_argument) sources.insert(below.string());
        below = folder.filename() / below;
        if (is_argument || has_unnamed_arguments) sources.insert(below.string());
    }
    return !sources.empty() && has_source_among(IndexReader(index), sources);
}

}  // namespace

const fs::path& guarded(const fs::path& output, const fs::path& index, std::span<const std::string> inputs) {
    if (output.empty()) throw UsageError("the name of the output is empty");
    if (output == "-") return output;
    const std::string shown = printable(output.string());
    boost::system::error_code absent;
    const fs::path file = fs::weakly_canonical(fs::absolute(output), absent);
    if (absent) return output;
    if (is_part_of_an_index(file, index)) {
        throw UsageError(fmt::format("-o {} would replace a part of the index; name another file", shown));
    }
    if (!fs::is_regular_file(file, absent)) return output;
    for (const std::string& input : inputs) {
        if (fs::equivalent(file, input == "-" ? "/dev/stdin" : input, absent)) {
            throw UsageError(fmt::format("the output would replace the input {}; give -o another name", shown));
        }
    }
    if (index.empty()) return output;
    // The corpus may have been named through a link, or behind it.
    const fs::path as_named = fs::absolute(output).lexically_normal();
    if (fs::file_size(file) > 0 &&
        (is_part_of_the_corpus(file, index) || (as_named != file && is_part_of_the_corpus(as_named, index)))) {
        throw UsageError(fmt::format(
            "the output would replace {}, and {} was built from a file of that name; give -o another name, or remove "
            "the file first",
            shown, printable(index.string())));
    }
    return output;
}

}  // namespace mpindex
