#include "selection/original_records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "base/text.hpp"
#include "index/postings_cursor.hpp"
#include "input/files/file_names.hpp"

namespace mpindex {
namespace {

constexpr std::string_view changed_file_advice =
    "; the file has changed since it was indexed, or needs the input options that it was added with";

/// The archive that `source` lies in, or else itself.
std::string_view file_on_disk(std::string_view source) {
    for (std::size_t end = 0; (end = source.find('/', end + 1)) != std::string_view::npos;) {
        if (has_archive_name(source.substr(0, end))) return source.substr(0, end);
    }
    return source;
}

/// How many of a slice's first documents come from the file that the slice before it ends in.
std::uint32_t documents_carried_into(const IndexReader& index, std::size_t number) {
    if (number == 0 || index.slices()[number - 1].size() == 0) return 0;
    const SliceReader& before = index.slices()[number - 1];
    const SliceReader& slice = index.slices()[number];
    const std::string file(file_on_disk(before.documents().name(before.size() - 1).source));
    NameCursor names;
    std::uint32_t count = 0;
    for (std::uint64_t blocks = 1; count < slice.size(); ++blocks) {
        const DocumentBlock block = slice.documents().block_of(count);
        names.open(block);
        for (const std::uint32_t end = count + block.size(); count < end; ++count) {
            names.next();
            if (!lies_in(names.source(), file)) return count;
        }
        constexpr std::uint64_t blocks_between_releases = 256;
        if (blocks % blocks_between_releases == 0) slice.release_pages();
    }
    return count;
}

}  // namespace

DocumentRange documents_of_files_in(const IndexReader& index, std::size_t slice) {
    const SliceReader& own = index.slices()[slice];
    DocumentRange range{own.info().base + documents_carried_into(index, slice), own.info().base + own.size()};
    for (std::size_t next = slice + 1; range.begin < range.end && next < index.slices().size(); ++next) {
        const std::uint32_t carried = documents_carried_into(index, next);
        range.end += carried;
        if (carried == 0 || carried < index.slices()[next].size()) break;
    }
    return range;
}

OriginalRecords::OriginalRecords(const Index& index, const CorpusFolders& folders, const Mapping& mapping)
    : folders_(folders),
      has_weights_(index.settings().schema.has_weights()),
      analyzer_(index.settings().analyzer),
      mapping_(mapping) {}

void OriginalRecords::open(std::string_view source) {
    files_ = folders_.find(source);
    for (const auto& [number, file] : std::views::enumerate(files_)) {
        // A member that one archive lacks would be looked for to its end, and that for each match.
        if (number > 0 && (file.source != source || files_[0].source != source)) {
            throw Error(
                fmt::format("the index's file {} may be in {} or {}; take the records of each in a command of its own",
                            printable(source), printable(files_[0].path.string()), printable(file.path.string())));
        }
        if (number == std::ssize(finders_)) finders_.emplace_back(mapping_);
        finders_[number].open(file.path, file.source);
    }
}

void OriginalRecords::read(const SliceReader& slice, const Match& match, MatchReader& rows, const Use& use) {
    if (files_.empty() || !lies_in(match.source, files_[0].source)) open(match.source);
    if (files_.size() == 1) return read_from(finders_[0], slice, match, rows, use);
    use(read_from_namesakes(slice, match, rows));
}

std::string OriginalRecords::read_from_namesakes(const SliceReader& slice, const Match& match, MatchReader& rows) {
    std::string record;
    const fs::path* holder = nullptr;
    std::string causes;
    for (const auto& [file, finder] : std::views::zip(files_, finders_)) {
        std::string found;
        try {
            read_from(finder, slice, match, rows, [&](std::string_view bytes) { found = bytes; });
        } catch (const CorruptFile&) {
            throw;
        } catch (const IoError&) {
            throw;
        } catch (const Error& error) {
            causes.append(causes.empty() ? "" : "\n").append(error.what());
            continue;
        }
        if (holder != nullptr && found != record) {
            throw Error(fmt::format(
                "record {} of {} and of {} differ, but either may be the document '{}'; give --corpus "
                "only the folder that it came from",
                match.record_number, printable(holder->string()), printable(file.path.string()), printable(match.id)));
        }
        holder = &file.path;
        record = std::move(found);
    }
    if (holder == nullptr) throw Error(causes);
    return record;
}

void OriginalRecords::read_from(RecordFinder& finder, const SliceReader& slice, const Match& match, MatchReader& rows,
                                const Use& use) {
    finder.find(match.source, match.record_number, [&](const Document& found, const Dialect& dialect) -> std::string {
        const auto document = static_cast<std::uint32_t>(match.document - slice.info().base);
        const bool has_own_id = !found.id.empty() && dialect.framing != Framing::whole_file &&
                                match.id != numbered_id(match.source, match.record_number);
        if (has_own_id && found.id != match.id) {
            return fmt::format("its id is '{}', and not '{}'{}", printable(found.id), printable(match.id),
                               changed_file_advice);
        }
        if (!has_same_terms(found, slice, document, rows.stats())) {
            return fmt::format("its text is not the one in the index{}", changed_file_advice);
        }
        use(found.record);
        return {};
    });
}

/// Compares each field's length, and looks for each of its terms in the index.
bool OriginalRecords::has_same_terms(const Document& found, const SliceReader& slice, std::uint32_t document,
                                     std::span<const DocumentStats> stats) {
    for (std::uint32_t field = 0; field < stats.size(); ++field) {
        std::uint64_t length = 0;
        std::unordered_set<std::string> terms;
        const auto count = [&](std::string_view term, std::uint32_t times) {
            length += times;
            terms.emplace(term);
        };
        if (has_weights_) {
            for (const auto& [term, weight] : found.weights) count(term, weight);
        } else {
            for (const std::string_view text : found.texts_of(field)) {
                analyzer_.for_each_token(
                    text, [&](std::string_view term, std::uint32_t, std::string_view) { count(term, 1); });
            }
        }
        const auto is_held = [&](const std::string& term) {
            const std::optional<TermInfo> list = terms_.find(slice, term, field);
            return list && PostingsCursor(*list).place_of(document);
        };
        if (length != stats[field].length || terms.size() != stats[field].distinct_terms) return false;
        if (!std::ranges::all_of(terms, is_held)) return false;
    }
    return true;
}

}  // namespace mpindex
