#include "pipeline/intake.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/filesystem/operations.hpp>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "index/index_reader.hpp"
#include "index/name_seeker.hpp"
#include "input/files/file_names.hpp"
#include "input/key_names.hpp"
#include "input/key_use.hpp"
#include "pipeline/inverter.hpp"

namespace mpindex {
namespace {

constexpr std::size_t max_recorded_inputs = 16;

std::string shaping_options(const Mapping& mapping, const IndexSettings& settings) {
    const InputOptions& options = mapping.options;
    return fmt::format("{}\n{}\n{}\n{} {}\n{}\n{}", shaping_text(mapping), fmt::join(options.include, "\t"),
                       fmt::join(options.exclude, "\t"), options.hidden,
                       options.replace_invalid ? static_cast<int>(*options.replace_invalid) : -1, options.encoding,
                       to_text(Manifest{settings}));
}

/// The same for every way of naming the input, so that the manifest does not depend on the current folder.
std::string last_name(const std::string& argument) {
    if (argument == "-" || !(fs::is_regular_file(argument) || fs::is_directory(argument))) return "-";
    const fs::path name = fs::path(argument).remove_trailing_separator().filename();
    return utf8_name((name == "." || name == ".." ? fs::canonical(argument).filename() : name).string());
}

KnownRoots roots_of(const Manifest& manifest) {
    if (manifest.inputs.empty()) return std::nullopt;
    std::vector<std::string> roots;
    for (const InputInfo& input : manifest.inputs) roots.push_back(input.root);
    return roots;
}

/// Whether a run with these options would have finished a slice with these counts.
bool may_keep(const Counts& counts, const AddOptions& options) {
    const bool has_limit = options.max_errors != UINT64_MAX || options.max_error_percent < 100;
    if (has_limit && counts.tallies.contains(std::string(tallies::unknown_loss))) return false;
    return counts.bad_records == 0 || options.skip_bad_records;
}

}  // namespace

InputPlan plan_input(const fs::path& index, const AddOptions& options, const Manifest& manifest,
                     const std::function<void()>& checkpoint) {
    return {options.inputs,
            options.input,
            index,
            grain_bytes_for(options.slice_size),
            roots_of(manifest),
            {manifest.mapping, &manifest.settings},
            options.records ? &options.records : nullptr,
            checkpoint};
}

Intake::Intake(const fs::path& index, const AddOptions& options, const Manifest& manifest,
               const std::function<void()>& checkpoint)
    : options_(options),
      plan_(plan_input(index, options, manifest, checkpoint)),
      schedule_(plan_slices(plan_.summaries(), options.slice_size, options.partitions)),
      options_text_(shaping_options(plan_.mapping(), manifest.settings)),
      earlier_places_(manifest.inputs.empty() ? std::vector<std::uint64_t>() : logged_places(index)) {
    if (!plan_.doubt().empty()) throw Error(plan_.doubt());
    if (const Mapping& mapping = plan_.mapping(); !mapping.doubt.empty()) {
        throw Error(fmt::format("{}: {}", printable(mapping.doubt_path), mapping.doubt));
    }
}

void Intake::weigh(Job& job) const {
    // Enough for the 16 threads that one reader can keep busy.
    constexpr std::uint64_t pipe_bytes = 16 * bytes_worth_a_thread;
    for (const UnitSummary& unit : plan_.summaries()) {
        job.work_bytes += unit.kind == UnitKind::pipe ? pipe_bytes : unit.text_bytes;
        job.can_repeat &= unit.kind != UnitKind::pipe;
    }
}

std::optional<std::uint64_t> Intake::fingerprint(Position slice) const {
    const Part& part = *std::ranges::upper_bound(schedule_.parts, slice.unit, {}, &Part::end_unit);
    std::string text = fmt::format("{} {} {} {}\n", options_text_, schedule_.slice_bytes, part.ranges, slice.grain);
    for (std::uint64_t unit = slice.unit; unit < part.end_unit; ++unit) {
        if (plan_.summaries()[unit].kind == UnitKind::pipe) return std::nullopt;
        text += bytes_of(plan_.fingerprint(unit));
    }
    return hash_bytes(text);
}

std::optional<std::uint64_t> Intake::fingerprint() const {
    std::string text = fmt::format("{} {} {} {}\n", options_.skip_bad_records, options_.max_errors,
                                   options_.max_error_percent, static_cast<int>(options_.duplicates));
    std::uint64_t unit = 0;
    for (const Part& part : schedule_.parts) {
        const std::optional<std::uint64_t> each = fingerprint({std::exchange(unit, part.end_unit), 0});
        if (!each) return std::nullopt;
        text += bytes_of(*each);
    }
    return hash_bytes(text);
}

void Intake::keep_finished_slices(Job& job, const std::map<std::string, std::string>& damage) {
    const SliceMarkers& markers = job.folder().markers();
    if (markers.empty()) return;
    std::uint64_t documents = 0;
    Numbering before;
    for (Part& part : schedule_.parts) {
        part.before = before;
        while (!part.is_finished()) {
            const std::optional<std::uint64_t> wanted = fingerprint(part.begin);
            const auto marker = wanted ? markers.find(*wanted) : markers.end();
            if (marker == markers.end()) break;
            const SliceMarker& slice = marker->second;
            if (!may_keep(slice.info.counts, options_)) break;
            if (damage.contains(slice.info.name())) break;
            slices_[part.begin] = slice.info;
            documents += slice.info.counts.documents;
            part.begin = {part.begin.unit + slice.units, slice.grains};
            before = {slice.records, slice.lines};
        }
    }
    job.summary.slices_kept = slices_.size();
    const std::uint64_t unfit = markers.size() - std::min(markers.size(), slices_.size());
    job.note(fmt::format(
        "resuming: kept {} with {}{}", counted(slices_.size(), "finished slice"), counted(documents, "document"),
        unfit > 0 ? fmt::format("; left out {} that are damaged, or of other input or options", with_commas(unfit))
                  : ""));
}

void Intake::note_doubts(const Job& job) const {
    if (!job.manifest.inputs.empty() && job.manifest.mapping.empty() && options_.input == InputOptions()) {
        job.note("the index records no mapping, so ids and texts come from the default keys");
    }
    if (const std::vector<std::string>& keys = plan_.mapping().unsampled_keys; !keys.empty()) {
        job.note(fmt::format("no sampled record has {}; if no later one does, the job will stop", quoted_names(keys)));
    }
}

void Intake::protect_namesakes(const Job& job, const SliceBitmaps& losers) const {
    const auto is_known = [&](const ArgumentPlace& place) {
        return std::ranges::contains(earlier_places_, place.own) ||
               std::ranges::contains(earlier_places_, place.of_folder);
    };
    const bool all_known =
        plan_.places().size() <= most_placed_arguments && std::ranges::all_of(plan_.places(), is_known);
    if (all_known || options_.input.moved) return;
    for (const auto& [number, bitmap] : losers) {
        const SliceReader slice(job.index, job.manifest.slices[number], job.manifest.settings);
        NameSeeker names;
        for_each_document(bitmap, [&](std::uint32_t document) {
            if (!names.reaches(document)) {
                if (job.memory.is_tight()) slice.release_pages();
                names.open(slice.documents().block_of(document));
            }
            if (!names.seek(document).is_numbered()) return;
            throw Error(fmt::format(
                "the id \"{}\" is made up from a file's name, and the index has it from a file in another place; "
                "if these are other documents, give their file or folder another name, and if they are the same, "
                "give --moved",
                printable(names.id())));
        });
    }
}

void Intake::publish(const Job& job, std::span<const FinishedSlice> slices) {
    std::vector<SliceInfo> placed;
    SliceMarkers markers;
    for (const auto& [begin, end, after, info] : slices) {
        job.folder().place_slice(staged_slice(job, begin), info);
        fs::remove(staged_slice(job, begin));
        placed.push_back(info);
        slices_[begin] = info;
        if (const auto key = fingerprint(begin)) {
            markers[*key] = {info, end.unit - begin.unit, end.grain, after.records, after.lines};
        }
    }
    job.folder().sync_slices(placed);
    job.folder().mark(markers);
}

void Intake::finish(Job& job, const std::string& first_complaint) const {
    Counts counts;
    for (const auto& [begin, slice] : slices_) {
        counts += slice.counts;
        drop_key_tallies(job.manifest.slices.emplace_back(slice).counts.tallies);
    }
    const auto records = static_cast<double>(counts.documents + counts.bad_records);
    if (counts.bad_records > options_.max_errors)
        throw Error(too_many_errors(with_commas(options_.max_errors), first_complaint));
    if (static_cast<double>(counts.bad_records) * 100 > options_.max_error_percent * records) {
        throw Error(too_many_errors(fmt::format("{}%", options_.max_error_percent), first_complaint));
    }
    if (counts.documents == 0) {
        std::string why;
        for (const auto& [reason, count] : counts.skipped)
            why += fmt::format("; skipped as {}: {}", reason, with_commas(count));
        if (!first_complaint.empty()) why += "; the first bad record is " + first_complaint;
        if (options_.inputs.empty()) throw Error(fmt::format("there are no documents in the records{}", why));
        throw Error(
            fmt::format("there are no documents in {}{}{}; `mpindex build --dry-run` shows how the input is read",
                        printable(options_.inputs[0]),
                        options_.inputs.size() > 1 || options_.records ? " or the other inputs" : "", why));
    }

    job.summary.mapping = conclude_mapping(plan_.mapping(), counts.tallies, counts.tokens, job.manifest.mapping);
    job.log.places = earlier_places_;
    for (const ArgumentPlace& place : plan_.places()) {
        if (!std::ranges::contains(job.log.places, place.own)) job.log.places.push_back(place.own);
    }
    InputInfo& input = job.manifest.inputs.emplace_back();
    input.root = plan_.root();
    for (const UnitSummary& unit : plan_.summaries()) input.bytes += unit.disk_bytes;
    for (const std::string& argument :
         std::span(options_.inputs).first(std::min(options_.inputs.size(), max_recorded_inputs))) {
        input.names.push_back(last_name(argument));
    }
    if (options_.records) input.names.emplace_back("-");
}

}  // namespace mpindex
