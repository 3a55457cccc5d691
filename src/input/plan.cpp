#include "input/plan.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <array>
#include <boost/filesystem/operations.hpp>

#include "base/hash.hpp"
#include "base/overlap.hpp"
#include "input/files/file_names.hpp"
#include "input/files/member_list.hpp"
#include "input/files/unpacker.hpp"
#include "input/formats/framer.hpp"
#include "input/formats/parquet.hpp"
#include "input/record_source.hpp"
#include "input/sampling.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/charset.hpp"
#include "input/stream/decompress.hpp"
#include "input/stream/scan.hpp"

namespace mpindex {
namespace {

/// What opening a file costs, in bytes of text; it keeps a unit or a split of tiny files from growing without bound.
constexpr std::uint64_t cost_of_a_file = 256;

void check_options(const InputOptions& options) {
    if (!options.encoding.empty() && !Transcoder::open(options.encoding)) {
        throw UsageError(
            fmt::format("unknown --encoding '{}'; use an ICU name such as windows-1252", options.encoding));
    }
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

    void add_records(const std::string& folder) {
        add_waiting();
        end_batch();
        const std::string name(records_name);
        add_group({{.path = name, .source = folder + name, .storage = Storage::pipe, .named = true}},
                  {.format = Format::jsonl,
                   .own_format = Format::jsonl,
                   .framing = Framing::lines,
                   .is_utf8 = true,
                   .is_from_memory = true});
        add_unit({UnitKind::pipe});
    }

    void finish() {
        add_waiting();
        end_batch();
        for (const Tally& tally : tallies_) add_tally(plan_.walked_.tallies, tally.what, tally.count);
        // An input of which the walk left out everything still has a unit, to carry the counts.
        if (plan_.summaries_.empty() && !plan_.walked_.tallies.empty()) {
            add_group({});
            add_unit({UnitKind::files});
        }
        plan_.surveyed_ = survey_.finish(options_);

        const bool is_sole_archive = archives_ <= 1;
        for (FileGroup& group : plan_.groups_) group.files.set_sole_archive(is_sole_archive);
        const std::uint64_t whole =
            hash_bytes(fmt::format("{} {}", is_sole_archive, plan_.surveyed_.company.fingerprint()));
        for (Span& span : plan_.spans_)
            span.fingerprint = hash_bytes(bytes_of(std::array{span.fingerprint, span.begin, span.end, whole}));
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
            if (file.storage == Storage::pipe || has_archive_name(file.source)) ++archives_;
            if (file.storage == Storage::pipe) {
                survey_.meet(file, 0, options_);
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
        if (is_plain && ascii::same(format_extension(name), "zip")) return true;
        // Whether a companion is read at all is for its reader to decide, who must then be the only one.
        return is_plain && text_bytes > plan_.grain_bytes_ && !has_companion_name(name_content(file).source);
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
        survey_.meet(file, text_bytes, options_);
        if (is_large && !file.skip) return add_alone(file, {UnitKind::stream, file.size, text_bytes});
        if (file.skip) file.size = text_bytes = 0;
        if (batch_summary_.text_bytes + text_bytes + cost_of_a_file > plan_.grain_bytes_) end_batch();
        batch_summary_.disk_bytes += file.size;
        batch_summary_.text_bytes += text_bytes + cost_of_a_file;
        batch_.push_back(std::move(file));
    }

    /// Cuts the file into members, byte ranges or row groups, if its first bytes allow that.
    bool share_out(InputFile& file, SourcePtr source) {
        const std::string name = file.member.empty() ? file.source : file.member;
        const std::string_view head = source->peek(head_bytes);
        if (compression_of(head) != Compression::none) return false;
        if (const ArchiveKind kind = archive_kind(name, head); kind != ArchiveKind::none) {
            return file.member.empty() &&
                   list_members(file, kind, [&](InputFile member) { add_member(std::move(member)); });
        }
        if (has_archive_name(name) || has_index_name(name) || narrow_to_utf8(source, options_.encoding)) return false;
        Dialect dialect = detect_dialect(name, head, options_);
        if (dialect.framing == Framing::columnar) return file.member.empty() && add_row_groups(file, dialect);
        if (!can_resume(dialect.framing) || dialect.preamble_bytes >= file.size) return false;
        if (dialect.framing == Framing::trec && find_doc_name(head) == ascii::npos) return false;
        add_shared(file, dialect);
        for (std::uint64_t begin = 0, end = dialect.preamble_bytes; end < file.size; begin = end) {
            end = std::min(end + plan_.grain_bytes_, file.size);
            add_unit({begin == 0 ? UnitKind::file_start : UnitKind::file_rest, end - begin, end - begin}, begin, end);
        }
        return true;
    }

    bool add_row_groups(InputFile& file, const Dialect& dialect) {
        const std::vector<RowGroupSize> groups = parquet_row_groups(file, options_);
        if (groups.empty()) return false;
        add_shared(file, dialect);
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

    void add_member(InputFile file) {
        if (leaves_out_member(file.source + '/' + file.member, file.member, options_, tallies_)) return;
        file.named = false;
        const std::uint64_t text_bytes = estimate_text_bytes(file.member, file.unpacked_bytes);
        add_sized(std::move(file), text_bytes);
    }

    void add_alone(const InputFile& file, const UnitSummary& summary) {
        end_batch();
        add_group({file});
        add_unit(summary);
    }

    void add_shared(const InputFile& file, const Dialect& dialect) {
        survey_.meet(file, file.size, options_);
        end_batch();
        add_group({file}, dialect);
    }

    void end_batch() {
        if (batch_.empty()) return;
        add_group(batch_);
        add_unit(std::exchange(batch_summary_, {}));
        batch_.clear();
    }

    /// Paths stay out of the fingerprint, since they may be spelled otherwise on a later run.
    void add_group(const std::vector<InputFile>& files, const Dialect& dialect = {}) {
        plan_.groups_.push_back({PackedFiles(files), dialect});
        std::string facts;
        for (const InputFile& file : files) {
            fmt::format_to(std::back_inserter(facts), "{}\n{}\n{}\n{}\n{} {} {} {} {} {}\n", real_folder_of(file),
                           file.source, file.member, file.skip.reason, file.id_start, file.named, file.offset,
                           file.stamp.size, file.stamp.modified_ns, file.stamp.changed_ns);
        }
        group_fingerprint_ = hash_bytes(facts);
    }

    /// Resolves each folder once, not each file in it.
    std::string real_folder_of(const InputFile& file) {
        if (file.storage == Storage::pipe) return {};
        const std::string path = file.named ? file.path : file.path.substr(0, file.path.rfind('/') + 1) + '.';
        boost::system::error_code reported_by_reader;
        if (path != resolved_.first) resolved_ = {path, fs::canonical(path, reported_by_reader).string()};
        return resolved_.second;
    }

    void add_unit(const UnitSummary& summary, std::uint64_t begin = 0, std::uint64_t end = UINT64_MAX) {
        plan_.summaries_.push_back(summary);
        plan_.spans_.push_back({plan_.groups_.size() - 1, begin, end, group_fingerprint_});
    }

    InputPlan& plan_;
    const InputOptions& options_;
    std::vector<InputFile> waiting_;
    std::pair<std::string, std::string> resolved_;
    std::vector<InputFile> batch_;
    UnitSummary batch_summary_;
    std::uint64_t group_fingerprint_ = 0;
    std::size_t archives_ = 0;  // and pipes, which may be archives
    std::vector<Tally> tallies_;
    CompanySurvey survey_;
};

InputPlan::InputPlan(const std::vector<std::string>& arguments, const InputOptions& options, const fs::path& output,
                     std::uint64_t grain_bytes, const KnownRoots& known_roots, const MappedIndex& index,
                     const RecordSource* records, const std::function<void()>& checkpoint)
    : grain_bytes_(std::clamp<std::uint64_t>(grain_bytes, 1, 1 << 30)),
      records_(records),
      mapping_(begin_mapping(options, index)) {
    check_options(options);
    {
        Builder builder(*this, mapping_.options);
        walked_ = walk_input(arguments, options, output, known_roots, [&](InputFile file) {
            checkpoint();
            builder.add(std::move(file));
        });
        if (records_ != nullptr) builder.add_records(folder_of_pipes(known_roots));
        builder.finish();
    }
    mapping_ = sample_input(summaries_, [this](std::size_t number) { return unit(number); }, mapping_);
    // What stays resident is taken out of the memory for the build.
    malloc_trim(0);
}

Unit InputPlan::unit(std::size_t number) const {
    const Span& span = spans_.at(number);
    const FileGroup& group = groups_[span.group];
    Unit unit{summaries_[number].kind, grain_bytes_,      group.files, span.begin, span.end,
              group.dialect,           surveyed_.company, mapping_};
    if (number == 0) unit.tallies = walked_.tallies;
    if (unit.dialect.is_from_memory) unit.records = std::ref(*records_);
    return unit;
}

void InputPlan::check_unchanged() const {
    constexpr std::size_t least_at_once = 1024;
    std::vector<InputFile> files;
    for (const FileGroup& group : groups_) {
        for (InputFile& file : group.files.unpack()) {
            const bool was_read = file.storage != Storage::pipe && !file.skip;
            if (was_read && (files.empty() || files.back().path != file.path)) files.push_back(std::move(file));
        }
        if (files.size() < least_at_once && &group != &groups_.back()) continue;
        overlap_waits(files.size(), [&](std::size_t i) { mpindex::check_unchanged(files[i]); });
        files.clear();
    }
}

}  // namespace mpindex
