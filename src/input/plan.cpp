#include "input/plan.hpp"

#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>

#include "base/hash.hpp"
#include "base/overlap.hpp"
#include "input/files/file_names.hpp"
#include "input/files/unpacker.hpp"
#include "input/files/walk.hpp"
#include "input/files/zip.hpp"
#include "input/formats/framer.hpp"
#include "input/formats/parquet.hpp"
#include "input/packing.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/charset.hpp"
#include "input/stream/decompress.hpp"
#include "input/stream/scan.hpp"

namespace mpindex {
namespace {

/// What opening a file costs, in bytes of text; it keeps a unit of tiny files from growing without bound.
constexpr std::uint64_t cost_of_a_file = 256;

void check_options(const InputOptions& options) {
    (void)format_named(options.format);
    if (!options.encoding.empty() && !Transcoder::open(options.encoding)) {
        throw UsageError(
            fmt::format("unknown --encoding '{}'; use an ICU name such as windows-1252", options.encoding));
    }
    if (std::count(options.text_fields.begin(), options.text_fields.end(), "") > 0) {
        throw UsageError("--text-field has an empty name");
    }
}

/// Nothing if a member cannot be read in place.
std::optional<std::vector<ListedMember>> list_tar(const InputFile& archive) {
    ArchiveReader reader(open_input(archive), ArchiveKind::tar);
    std::vector<ListedMember> members;
    while (std::optional<ArchiveMember> member = reader.next()) {
        if (!member->is_contiguous) return std::nullopt;
        InputFile& file = members.emplace_back(ListedMember{archive, member->size}).file;
        file.member = std::move(member->name);
        file.offset = member->offset;
        file.size = member->size;
        if (!member->is_regular) file.skip = special_member_skip();
    }
    return members;
}

}  // namespace

class InputPlan::Builder {
public:
    Builder(InputPlan& plan, const InputOptions& options) : plan_(plan), options_(options) {}

    void add(InputFile file) {
        // Keeps the files that are open at once well within the usual limits.
        constexpr std::size_t most_waiting = 4 * overlapped_calls;
        waiting_.push_back(std::move(file));
        if (waiting_.size() == most_waiting) add_waiting();
    }

    /// An input of which the walk left out everything still has a unit, to carry the counts.
    void finish() {
        add_waiting();
        if (plan_.summaries_.empty() && !plan_.tallies_.empty()) begin_batch();
    }

private:
    /// Opens the files whose first bytes decide how they are cut, all at once.
    void add_waiting() {
        std::vector<SourcePtr> opened(waiting_.size());
        overlap_waits(waiting_.size(), [&](std::size_t i) {
            const InputFile& file = waiting_[i];
            if (!may_share_out(file, estimate_text_bytes(file.source, file.size))) return;
            opened[i] = open_input(file);
            (void)opened[i]->peek(head_bytes);
        });
        for (std::size_t i = 0; i < waiting_.size(); ++i) {
            InputFile& file = waiting_[i];
            if (file.storage == Storage::pipe || has_archive_name(file.source)) ++plan_.archives_;
            if (file.storage == Storage::pipe) {
                add_alone(file, {UnitKind::pipe});
            } else {
                const std::uint64_t text_bytes = estimate_text_bytes(file.source, file.size);
                add_sized(std::move(file), text_bytes, std::move(opened[i]));
            }
        }
        waiting_.clear();
    }

    [[nodiscard]] bool may_share_out(const InputFile& file, std::uint64_t text_bytes) const {
        const std::string_view name = file.member.empty() ? file.source : file.member;
        const bool is_plain = !file.skip && file.storage == Storage::plain && without_compression(name) == name;
        // A zip file is read through its directory whatever its size, since only that is reliable.
        return is_plain && (text_bytes > plan_.grain_bytes_ || ascii::same(format_extension(name), "zip"));
    }

    void add_sized(InputFile file, std::uint64_t text_bytes, SourcePtr opened = {}) {
        const bool is_large = text_bytes > plan_.grain_bytes_;
        const std::string_view name = file.member.empty() ? file.source : file.member;
        if (may_share_out(file, text_bytes)) {
            try {
                if (share_out(file, opened ? std::move(opened) : open_input(file))) return;
            } catch (const BadInput& bad) {
                // Any other fault is met again by the file's reader, after the records before it.
                if (ascii::same(format_extension(name), "zip") || bad.reason().name == reasons::binary.name) {
                    file.skip = FileSkip(bad);
                    file.skip.is_error |= file.named;
                }
            }
        }
        if (is_large && !file.skip) return add_alone(file, {UnitKind::stream, file.size, text_bytes});
        if (file.skip) file.size = text_bytes = 0;
        if (batch_cost_ == 0 || batch_cost_ + text_bytes + cost_of_a_file > plan_.grain_bytes_) begin_batch();
        batch_cost_ += text_bytes + cost_of_a_file;
        plan_.summaries_.back().disk_bytes += file.size;
        plan_.summaries_.back().text_bytes += text_bytes;
        pack(file);
    }

    /// Cuts the file into members, byte ranges or row groups, if its first bytes allow that.
    bool share_out(InputFile& file, SourcePtr source) {
        const std::string name = file.member.empty() ? file.source : file.member;
        const std::string_view head = source->peek(head_bytes);
        if (compression_of(head) != Compression::none) return false;
        if (const ArchiveKind kind = archive_kind(name, head); kind != ArchiveKind::none) {
            if (!file.member.empty()) return false;
            auto members = kind == ArchiveKind::zip ? list_zip(file) : list_tar(file);
            if (members) add_members(file, *members);
            return members.has_value();
        }
        if (has_archive_name(name) || narrow_to_utf8(source, options_.encoding)) return false;
        Dialect dialect = detect_dialect(name, head, options_);
        if (dialect.framing == Framing::columnar) return file.member.empty() && add_row_groups(file, dialect);
        if (!can_resume(dialect.framing) || dialect.preamble_bytes >= file.size) return false;
        if (dialect.framing == Framing::trec && find_doc_name(head) == ascii::npos) return false;
        begin_group(dialect);
        pack(file);
        for (std::uint64_t begin = 0, end = dialect.preamble_bytes; end < file.size; begin = end) {
            end = std::min(end + plan_.grain_bytes_, file.size);
            add_unit({begin == 0 ? UnitKind::file_start : UnitKind::file_rest, end - begin, end - begin}, begin, end);
        }
        return true;
    }

    bool add_row_groups(InputFile& file, const Dialect& dialect) {
        const std::vector<RowGroupSize> groups = parquet_row_groups(file, options_);
        if (groups.empty()) return false;
        begin_group(dialect);
        pack(file);
        for (std::size_t begin = 0, end = 0; end < groups.size(); begin = end) {
            UnitSummary summary{UnitKind::files};
            for (; end < groups.size() && summary.text_bytes < plan_.grain_bytes_; ++end) {
                summary.disk_bytes += groups[end].disk_bytes;
                summary.text_bytes += groups[end].text_bytes;
            }
            if (summary.text_bytes > 16 * plan_.grain_bytes_) summary.kind = UnitKind::stream;
            add_unit(summary, begin, end);
        }
        return true;
    }

    void add_members(const InputFile& archive, std::vector<ListedMember>& members) {
        std::optional<bool> is_trec;
        for (auto& [file, unpacked_bytes] : members) {
            if (leaves_out_member(file.source + '/' + file.member, file.member, options_, plan_.tallies_)) continue;
            if (is_beir_companion(file.member)) {
                file.skip = {reasons::companion, beir_companion_cause};
            } else if (is_trec_companion(file.member)) {
                if (!is_trec) is_trec = Unpacker::holds_trec(archive, options_);
                if (*is_trec) file.skip = {reasons::companion, trec_companion_cause};
            }
            file.named = false;
            const std::uint64_t text_bytes = estimate_text_bytes(file.member, unpacked_bytes);
            add_sized(std::move(file), text_bytes);
        }
    }

    void add_alone(InputFile& file, const UnitSummary& summary) {
        begin_group({});
        pack(file);
        add_unit(summary);
    }

    void begin_batch() {
        begin_group({});
        add_unit({UnitKind::files});
    }

    void begin_group(Dialect dialect) {
        batch_cost_ = 0;
        Packer(plan_.groups_.emplace_back().files) & dialect;
    }

    /// Resolves each folder once, not each file in it.
    std::string real_folder_of(const InputFile& file) {
        if (file.storage == Storage::pipe) return {};
        const std::string path = file.named ? file.path : file.path.substr(0, file.path.rfind('/') + 1) + '.';
        boost::system::error_code reported_by_reader;
        if (path != resolved_.first) resolved_ = {path, fs::canonical(path, reported_by_reader).string()};
        return resolved_.second;
    }

    void pack(InputFile& file) {
        std::uint64_t& location = plan_.groups_.back().location;
        location = hash_bytes(real_folder_of(file).append(bytes_of(location)));
        std::string path = std::exchange(file.path, {});
        Packer(plan_.groups_.back().paths) & path;
        Packer(plan_.groups_.back().files) & file;
    }

    void add_unit(const UnitSummary& summary, std::uint64_t begin = 0, std::uint64_t end = UINT64_MAX) {
        plan_.summaries_.push_back(summary);
        plan_.spans_.push_back({plan_.groups_.size() - 1, begin, end});
    }

    InputPlan& plan_;
    const InputOptions& options_;
    std::vector<InputFile> waiting_;
    std::pair<std::string, std::string> resolved_;
    std::uint64_t batch_cost_ = 0;  // 0 if the last unit takes no more files
};

InputPlan::InputPlan(const std::vector<std::string>& arguments, const InputOptions& options, const fs::path& output,
                     std::uint64_t grain_bytes)
    : grain_bytes_(std::clamp<std::uint64_t>(grain_bytes, 1, 1 << 30)) {
    check_options(options);
    Builder builder(*this, options);
    for (const Tally& tally :
         walk_input(arguments, options, output, [&](InputFile file) { builder.add(std::move(file)); })) {
        add_tally(tallies_, tally.what, tally.count);
    }
    builder.finish();
}

Unit InputPlan::unit(std::size_t number) const {
    const Span& span = spans_.at(number);
    Unit unit{.kind = summaries_[number].kind, .grain_bytes = grain_bytes_, .begin = span.begin, .end = span.end};
    PackedReader files(groups_[span.group].files);
    PackedReader paths(groups_[span.group].paths);
    for (files& unit.dialect; !files.empty();) {
        InputFile& file = unit.files.emplace_back();
        files& file;
        paths& file.path;
        file.sole_archive = archives_ <= 1;
    }
    if (number == 0) unit.tallies = tallies_;
    return unit;
}

std::uint64_t InputPlan::fingerprint(std::size_t number) const {
    const Span& span = spans_.at(number);
    return hash_bytes(fmt::format("{} {} {} {} {}", span.begin, span.end, archives_ <= 1, groups_[span.group].location,
                                  groups_[span.group].files));
}

}  // namespace mpindex
