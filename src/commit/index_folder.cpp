#include "commit/index_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <random>
#include <ranges>
#include <set>
#include <thread>

#include "base/hash.hpp"
#include "base/output_file.hpp"
#include "base/overlap.hpp"
#include "base/text.hpp"
#include "index/document_bitmap.hpp"
#include "index/held_commit.hpp"
#include "index/skipped_record.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

constexpr const char* lock_name = "lock";

/// Tells whoever completes a commit that any list of skipped records in place is an old one.
constexpr const char* no_skips_name = "no-skips";

/// Tells whoever completes a commit which markers have served.
constexpr const char* spent_markers_name = "spent-markers";

std::vector<fs::path> entries_of(const fs::path& folder) {
    return {fs::directory_iterator(folder), {}};
}

/// Visits several at a time where the file system is slow to answer.
void for_entries_of(const fs::path& folder, const std::function<void(const fs::path&)>& visit) {
    const std::vector<fs::path> entries = entries_of(folder);
    overlap_waits(entries.size(), [&](std::size_t i) { visit(entries[i]); });
}

bool is_slice_name(const std::string& name) {
    return name.size() == 22 && name.starts_with("slice-") &&
           name.find_first_not_of("0123456789abcdef", 6) == std::string::npos;
}

/// Whether an entry of the resume folder is one that jobs make, the lock aside.
bool is_job_file(const fs::path& entry) {
    const std::string name = entry.filename().string();
    return name.starts_with("job-") || name.starts_with("commit-") || name.find(marker_extension) == 16;
}

/// Holds the files that follow the manifest with this text into place.
fs::path commit_folder(const fs::path& index, std::string_view manifest) {
    return index / resume_name / fmt::format("commit-{:016x}", hash_bytes(manifest));
}

bool names_same_file(const fs::path& path, const File& file) {
    struct stat named{};
    struct stat opened{};
    return ::stat(path.c_str(), &named) == 0 && ::fstat(file.descriptor(), &opened) == 0 &&
           named.st_ino == opened.st_ino;
}

}  // namespace

IndexFolder::IndexFolder(fs::path path, Use use) : path_(std::move(path)), resume_(path_ / resume_name) {
    if (use == Use::update) {
        (void)read_manifest(path_);
    } else if (fs::exists(path_)) {
        refuse_foreign_files();
    } else {
        boost::system::error_code error;
        created_ = fs::create_directories(path_, error);
        if (error) throw IoError(fmt::format("cannot create the folder {}: {}", path_.string(), error.message()));
    }
    lock();
    try {
        if (created_) sync_folder(fs::canonical(path_).parent_path());
        if (has_commit()) complete_commit();
        // Where the file system has no locks, this is what stops an older job: it can no longer write or commit.
        for (const fs::path& entry : entries_of(resume_)) {
            if (is_job_file(entry) && entry.extension() != marker_extension) fs::remove_all(entry);
        }
        markers_ = read_markers(path_);
        std::random_device random;
        staging_ = resume_ / fmt::format("job-{:08x}{:08x}", random(), random());
        make_folder(staging_);
    } catch (...) {
        release();
        throw;
    }
}

IndexFolder::~IndexFolder() {
    // Without its staging folder, this job has been replaced by another.
    boost::system::error_code ignored;
    if (staging_.empty() || fs::exists(staging_, ignored)) release();
    // A child that the calling program has forked meanwhile shares the lock, and would keep it.
    struct flock whole{};
    whole.l_type = F_UNLCK;
    if (lock_) (void)::fcntl(lock_->descriptor(), F_OFD_SETLK, &whole);
}

void IndexFolder::refuse_foreign_files() const {
    if (!fs::is_directory(path_)) {
        throw Error(fmt::format("{} is a file; an index needs a new or empty folder", path_.string()));
    }
    const std::vector<fs::path> entries = entries_of(path_);
    const bool has_slices =
        std::ranges::any_of(entries, [](const fs::path& entry) { return is_slice_name(entry.filename().string()); });
    const bool has_resume = fs::is_directory(resume_) && (fs::exists(resume_ / lock_name) || fs::is_empty(resume_));
    for (const fs::path& entry : entries) {
        const std::string name = entry.filename().string();
        const bool is_record = name == manifest_name || name == build_log_name || name == skipped_name;
        if (is_slice_name(name) || (name == resume_name && has_resume) || (is_record && has_slices) ||
            name == "lost+found")
            continue;
        throw Error(fmt::format("{} holds {}, which is no part of an index; name a new or empty folder", path_.string(),
                                printable(name)));
    }
}

void IndexFolder::lock() {
    // The ranks of a job that was just killed may need a moment to die.
    constexpr int attempts = 20;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        make_folder(resume_);
        File file = File::create(resume_ / lock_name);
        struct flock whole{};
        whole.l_type = F_WRLCK;
        const bool is_taken =
            ::fcntl(file.descriptor(), F_OFD_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES);
        if (!is_taken && names_same_file(resume_ / lock_name, file)) {
            lock_ = std::move(file);
            return;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    throw Error(fmt::format("another job is writing to {}; wait for it to end, or stop it", path_.string()));
}

bool IndexFolder::has_commit() const {
    return fs::exists(path_ / manifest_name);
}

bool IndexFolder::has_lost_manifest() const {
    return !has_commit() && fs::exists(path_ / build_log_name);
}

void IndexFolder::publish_slice(const fs::path& staged, const SliceInfo& slice) {
    place_slice(staged, slice);
    sync_slices({&slice, 1});
}

void IndexFolder::place_slice(const fs::path& staged, const SliceInfo& slice) {
    const fs::path folder = path_ / slice.name();
    if (fs::exists(folder)) {
        // It may be in use, or be a damaged one that this job is to replace.
        for (const fs::path& file : entries_of(staged)) rename_path(file, folder / file.filename());
    } else {
        made_.insert(folder);
        rename_path(staged, folder);
    }
}

void IndexFolder::sync_slices(std::span<const SliceInfo> slices) const {
    overlap_waits(slices.size(), [&](std::size_t i) { sync_folder(path_ / slices[i].name()); });
    sync_folder(path_);
}

void IndexFolder::mark(const SliceMarkers& markers) {
    for (const auto& [fingerprint, marker] : markers) markers_[fingerprint] = marker;
    const auto fingerprints = markers | std::views::keys | std::ranges::to<std::vector>();
    overlap_waits(markers.size(),
                  [&](std::size_t i) { write_marker(path_, fingerprints[i], markers.at(fingerprints[i])); });
}

void IndexFolder::set_deletions(SliceInfo& slice, std::string_view bitmap) {
    slice.deleted = count_documents(bitmap);
    slice.deletions_checksum = hash_bytes(bitmap);
    const fs::path file = path_ / slice.name() / slice.deletions_name();
    if (!fs::exists(file)) made_.insert(file);
    replace_file(file, bitmap);
}

void IndexFolder::spend(std::span<const SliceInfo> slices) {
    for (const SliceInfo& slice : slices) spent_.insert(slice.name());
}

std::vector<SliceInfo> IndexFolder::waiting_slices() const {
    std::vector<SliceInfo> slices;
    for (const auto& [fingerprint, marker] : markers_) {
        if (!spent_.contains(marker.info.name())) slices.push_back(marker.info);
    }
    return slices;
}

std::string IndexFolder::spent_markers() const {
    std::set<std::string> needed;
    for (const auto& [fingerprint, marker] : markers_) {
        if (!spent_.contains(marker.info.name())) needed.insert(marker_name(fingerprint));
    }
    std::string names;
    for (const fs::path& entry : entries_of(resume_)) {
        const std::string name = entry.filename().string();
        if (entry.extension() == marker_extension && !needed.contains(name)) names += name + '\n';
    }
    return names;
}

void IndexFolder::remove_markers(std::string_view names) {
    const auto is_named = [&](const std::string& name) { return names.find(name) != std::string_view::npos; };
    for_entries_of(resume_, [&](const fs::path& entry) {
        if (entry.extension() == marker_extension && is_named(entry.filename().string())) fs::remove(entry);
    });
    std::erase_if(markers_, [&](const auto& marker) { return is_named(marker_name(marker.first)); });
}

void IndexFolder::settle() {
    remove_markers(spent_markers());
    has_succeeded_ = true;
}

void IndexFolder::stage_skipped(Manifest& manifest) const {
    manifest.skipped_checksum = 0;
    if (manifest.totals().skips() == 0) return;
    OutputFile out(staging_ / skipped_name);
    out.write("file\tplace\treason\tcause\n");
    for (const SliceInfo& slice : manifest.slices) {
        if (slice.counts.skipped.empty()) continue;
        const SegmentFile segment(path_ / slice.name() / segment_name(0), slice.segments[0]);
        for_each_skipped(segment, [&](const SkippedRecord& skipped) {
            out.write(fmt::format("{}\t{}\t{}\t{}\n", table_cell(skipped.source),
                                  place_text(skipped.record, skipped.line), skipped.reason, table_cell(skipped.cause)));
        });
    }
    out.finish();
    manifest.skipped_checksum = hash_file(staging_ / skipped_name);
}

void IndexFolder::commit(const Manifest& manifest, std::string_view log) {
    const std::string text = to_text(manifest);
    write_synced(staging_ / manifest_name, text);
    if (!log.empty()) write_synced(staging_ / build_log_name, log);
    if (manifest.skipped_checksum == 0) (void)File::create(staging_ / no_skips_name);
    if (const std::string spent = spent_markers(); !spent.empty()) write_synced(staging_ / spent_markers_name, spent);
    sync_folder(staging_);
    const fs::path folder = commit_folder(path_, text);
    rename_path(staging_, folder);
    staging_ = folder;
    sync_folder(resume_);
    retire_commit(path_);
    rename_path(folder / manifest_name, path_ / manifest_name);
    has_succeeded_ = true;
    complete_commit();
}

void IndexFolder::complete_commit() {
    const fs::path folder = commit_folder(path_, read_file(path_ / manifest_name));
    if (!fs::exists(folder)) return;
    staging_.clear();
    sync_folder(path_);
    if (fs::exists(folder / no_skips_name)) fs::remove(path_ / skipped_name);
    for (const char* name : {skipped_name, build_log_name}) {
        if (fs::exists(folder / name)) rename_path(folder / name, path_ / name);
    }
    sync_folder(path_);
    if (fs::exists(folder / spent_markers_name)) remove_markers(read_file(folder / spent_markers_name));
    fs::remove_all(folder);
}

std::size_t IndexFolder::slices_kept_for_readers(const Manifest& current) const {
    std::set<std::string> names;
    for (const Manifest& held : commits_still_read(path_)) {
        for (const SliceInfo& slice : held.slices) names.insert(slice.name());
    }
    for (const SliceInfo& slice : current.slices) names.erase(slice.name());
    return names.size();
}

void IndexFolder::remove_unused_slices() const {
    std::set<fs::path> used;
    const auto keep = [&](const SliceInfo& slice) {
        const fs::path folder = path_ / slice.name();
        used.insert(folder);
        if (slice.deleted > 0) used.insert(folder / slice.deletions_name());
    };
    if (has_commit()) std::ranges::for_each(read_manifest(path_).slices, keep);
    for (const Manifest& held : commits_still_read(path_)) std::ranges::for_each(held.slices, keep);
    for (const auto& [fingerprint, marker] : markers_) keep(marker.info);
    // A failed job may have met a manifest that is missing or out of date, and cannot tell what is of use.
    const auto is_waste = [&](const fs::path& path) {
        return !used.contains(path) && (has_succeeded_ || made_.contains(path));
    };
    for_entries_of(path_, [&](const fs::path& folder) {
        if (!is_slice_name(folder.filename().string())) return;
        if (is_waste(folder)) {
            fs::remove_all(folder);
            return;
        }
        for (const fs::path& file : entries_of(folder)) {
            if (file.filename().string().starts_with("deleted-") && is_waste(file)) fs::remove(file);
        }
    });
}

void IndexFolder::release() noexcept {
    try {
        const bool is_committed = has_commit() && staging_ == commit_folder(path_, read_file(path_ / manifest_name));
        if (!staging_.empty() && !is_committed) fs::remove_all(staging_);
        remove_unused_slices();
        if (entries_of(resume_).size() > 1) return;
        fs::remove(resume_ / lock_name);
        lock_.reset();
        fs::remove(resume_);
        if (created_ && fs::is_empty(path_)) fs::remove(path_);
    } catch (const std::exception&) {
        // What is left harms nothing, and the next writer removes it.
        return;
    }
}

std::string fault_in_skipped_list(const fs::path& index, const Manifest& manifest) {
    // A commit that was cut short may not have moved its list into place yet, nor removed the old one.
    const fs::path folder = commit_folder(index, read_file(index / manifest_name));
    if (fs::exists(folder / no_skips_name)) return {};
    const fs::path list = (fs::exists(folder / skipped_name) ? folder : index) / skipped_name;
    if ((fs::exists(list) ? hash_file(list) : 0) == manifest.skipped_checksum) return {};
    return fmt::format(
        "{} is damaged: it is not the list that the manifest records; restore it, or build again with --overwrite",
        list.string());
}

}  // namespace mpindex
