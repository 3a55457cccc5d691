#include "input/record_finder.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include "base/text.hpp"
#include "input/files/file_names.hpp"
#include "input/files/member_list.hpp"
#include "input/files/unpacker.hpp"
#include "input/key_names.hpp"
#include "input/limits.hpp"
#include "input/stream/ascii.hpp"
#include "mpindex/error.hpp"

namespace mpindex {

Mapping rereading_mapping(const InputOptions& options, const MappedIndex& index) {
    Mapping mapping = begin_mapping(options, index);
    mapping.is_rereading = mapping.stores_records = mapping.options.hidden = true;
    mapping.inherits_format = false;
    mapping.options.replace_invalid = true;
    for (KeyChoice& choice : mapping.choices) {
        choice.is_decided = true;
        if (choice.ids.empty()) continue;
        // Files that were added may have had another known key.
        for (const std::string_view key : known_id_keys) {
            if (!is_among(key, choice.ids)) choice.ids.emplace_back(key);
        }
    }
    return mapping;
}

RecordFinder::RecordFinder(Mapping mapping)
    : mapping_(std::move(mapping)), parser_(mapping_.options, memory_for_any_record) {}

void RecordFinder::open(const fs::path& path, std::string source) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) throw_io_error("read", path);
    file_ = {.path = path.string(), .source = std::move(source), .stamp = FileStamp::of(status)};
    file_.size = file_.stamp.size;
    members_.clear();
    if (ascii::same(base_name(file_.source).substr(base_name(file_.source).rfind('.') + 1), "zip")) {
        constexpr std::size_t packed_together = 1024;
        std::vector<InputFile> some;
        const auto add = [&](InputFile member) {
            if (some.size() == packed_together) members_.emplace_back(std::exchange(some, {}));
            some.push_back(std::move(member));
        };
        try {
            if (list_members(file_, ArchiveKind::zip, add)) members_.emplace_back(some);
        } catch (const BadInput& bad) {
            throw Error(fmt::format("{}: {}", printable(file_.path), bad.what()));
        }
    }
    rewind();
}

void RecordFinder::rewind() {
    parser_.leave_grain();
    reader_.reset();
    grain_.layout.pieces.clear();
    files_.assign(members_.empty() ? 1 : 0, file_);
    next_members_ = next_file_ = piece_ = 0;
    last_record_.reset();
}

void RecordFinder::find(std::string_view source, std::uint64_t record, const Judge& judge) {
    std::string cause = "there is no such record";
    const std::optional<std::uint64_t> last = std::exchange(last_record_, record);
    if (find_ahead(source, record, judge, cause)) return;
    if (last && (record <= *last || source.size() > file_.source.size())) {
        // The same file may have been added to the index again.
        rewind();
        last_record_ = record;
        if (find_ahead(source, record, judge, cause)) return;
    }
    throw Error(fmt::format("{}{}, record {}: {}", printable(file_.path), printable(source.substr(file_.source.size())),
                            record, cause));
}

bool RecordFinder::find_ahead(std::string_view source, std::uint64_t record, const Judge& judge, std::string& cause) {
    const bool is_member = source.size() > file_.source.size();
    for (;; first_entry_ += grain_.layout.pieces[piece_++].entries, entry_ = 0) {
        while (piece_ == grain_.layout.pieces.size()) {
            if (!next_grain(source)) return false;
        }
        const GrainPiece& piece = grain_.layout.pieces[piece_];
        for (const bool is_wanted = piece.source == source; is_wanted && entry_ < piece.entries;) {
            const auto entry = load<RecordEntry>(&grain_.layout.entries[(first_entry_ + entry_) * RecordEntry::words]);
            const std::uint64_t number = piece.records_before + entry.record;
            if (number > record && !is_member) return false;
            ++entry_;
            if (number != record) continue;
            try {
                const std::optional<Document> document = parser_.parse_one(grain_, piece, entry);
                cause = document ? judge(*document, piece.dialect) : "it is no document";
            } catch (const BadInput& bad) {
                cause = bad.what();
            }
            if (cause.empty()) return true;
        }
        if (piece.skip && lies_in(source, piece.source)) cause = piece.skip.cause;
    }
}

bool RecordFinder::next_grain(std::string_view source) {
    parser_.leave_grain();
    piece_ = first_entry_ = entry_ = 0;
    while (!reader_ || !reader_->next(grain_)) {
        reader_.reset();
        grain_.layout.pieces.clear();
        const InputFile* const file = next_file(source);
        if (file == nullptr) return false;
        reader_.emplace(Unit{.kind = UnitKind::stream, .files = PackedFiles({*file}), .mapping = mapping_},
                        memory_for_any_record);
    }
    return true;
}

const InputFile* RecordFinder::next_file(std::string_view source) {
    for (;; files_ = members_[next_members_++].unpack(), next_file_ = 0) {
        while (next_file_ < files_.size()) {
            const InputFile& file = files_[next_file_++];
            if (lies_in(source, name_content(file).source)) return &file;
        }
        if (next_members_ == members_.size()) return nullptr;
    }
}

}  // namespace mpindex
