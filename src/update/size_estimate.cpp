#include "update/size_estimate.hpp"

#include <boost/filesystem/operations.hpp>
#include <cmath>
#include <ranges>

#include "input/grain.hpp"
#include "input/limits.hpp"
#include "invert/segment_builder.hpp"
#include "invert/split_inverter.hpp"
#include "pipeline/schedule.hpp"

namespace mpindex {
namespace {

constexpr std::uint64_t sampled_places = 32;
constexpr std::uint64_t bytes_of_a_place = 1 << 20;
constexpr std::uint64_t trial_memory = std::uint64_t{256} << 20;

/// An index of one segment, of which only the size is kept.
class TrialIndex {
public:
    TrialIndex(const IndexSettings& settings, fs::path scratch)
        : settings_(settings),
          resources_{trial_memory, std::move(scratch)},
          store_(trial_memory, resources_.scratch),
          inverter_(settings, trial_memory) {
        inverter_.begin_split(1, [this](std::uint32_t, std::uint32_t first_document, Bytes parcel) {
            parcels_.push_back({store_.keep(parcel.view()), 0, first_document, {}});
        });
        inverter_.begin_grain(0, {});
    }

    void add(const Document& document) try {
        inverter_.add(document.id, document.place.source, document.place.record, document);
        ++documents;
    } catch (const MemoryTooSmall&) {
        return;  // the job itself may have the memory
    }

    [[nodiscard]] double finish() {
        (void)inverter_.finish_split();
        File file = File::scratch(resources_.scratch);
        return static_cast<double>(build_segment(file, std::move(parcels_), settings_, resources_).bytes);
    }

    std::uint64_t documents = 0;
    double input_bytes = 0;

private:
    const IndexSettings& settings_;
    MergeResources resources_;
    BlobStore store_;
    SplitInverter inverter_;
    std::vector<PlacedParcel> parcels_;
};

/// The sample and every second grain of it, since an index grows more slowly once it has the common terms.
class Trial final : public DocumentSink {
public:
    Trial(const InputPlan& plan, const IndexSettings& settings, const fs::path& scratch)
        : all(settings, scratch),
          half(settings, scratch),
          plan_(plan),
          parser_(plan.mapping().options, memory_for_any_record) {}

    /// Reads about `bytes` of a unit, and returns how many bytes it holds for each on disk.
    double read(std::size_t number, std::uint64_t bytes) {
        Unit unit = plan_.unit(number);
        unit.grain_bytes = std::min(unit.grain_bytes, bytes_of_a_place);
        GrainReader reader(unit, memory_for_any_record);
        const bool is_stream = unit.kind == UnitKind::stream;
        std::uint64_t taken = 0;
        while (reader.next(grain_)) {
            const auto size = static_cast<double>(grain_.bytes.size());
            is_in_half_ = half.input_bytes < (all.input_bytes + size) / 2;
            parser_.parse(grain_, *this);
            all.input_bytes += size;
            if (is_in_half_) half.input_bytes += size;
            if ((taken += grain_.bytes.size()) >= bytes && is_stream) return expansion_of(reader, taken);
        }
        return static_cast<double>(taken) /
               static_cast<double>(std::max<std::uint64_t>(plan_.summaries()[number].disk_bytes, 1));
    }

    void document(const Document& document) override {
        all.add(document);
        if (is_in_half_) half.add(document);
    }
    void skip(const Place& /*place*/, SkipReason /*reason*/, std::string_view /*cause*/) override {}
    void tally(std::string_view /*what*/, std::uint64_t /*count*/) override {}

    TrialIndex all;
    TrialIndex half;

private:
    /// Reads on without parsing, until what the reader has taken from the disk in advance hardly counts.
    double expansion_of(GrainReader& reader, std::uint64_t taken) {
        constexpr std::uint64_t least_disk_bytes = 4 << 20;
        while (reader.disk_bytes_read() < least_disk_bytes && taken < 16 * least_disk_bytes && reader.next(grain_)) {
            taken += grain_.bytes.size();
        }
        return static_cast<double>(taken) / static_cast<double>(reader.disk_bytes_read());
    }

    const InputPlan& plan_;
    GrainParser parser_;
    Grain grain_;
    bool is_in_half_ = false;
};

/// Samples at even steps of the bytes on disk, and returns how many bytes the input holds for each of those.
double sample_evenly(std::span<const UnitSummary> units, std::uint64_t disk_bytes, Trial& trial) {
    std::uint64_t text_bytes = 0;
    for (const UnitSummary& unit : units) text_bytes += unit.text_bytes;
    const bool is_small = text_bytes <= sampled_places * bytes_of_a_place;
    double expansion = 0;
    std::uint64_t passed = 0;
    std::uint64_t places_before = 0;
    for (const auto& [number, unit] : std::views::enumerate(units)) {
        passed += unit.disk_bytes;
        const double share = static_cast<double>(passed) / static_cast<double>(disk_bytes);
        const auto places_so_far = static_cast<std::uint64_t>(std::llround(share * sampled_places));
        const std::uint64_t places = places_so_far - std::exchange(places_before, places_so_far);
        if (unit.kind == UnitKind::pipe || (places == 0 && !is_small)) continue;
        const double weight = is_small ? static_cast<double>(unit.disk_bytes) / static_cast<double>(disk_bytes)
                                       : static_cast<double>(places) / sampled_places;
        expansion += weight * trial.read(static_cast<std::size_t>(number),
                                         (is_small ? sampled_places : places) * bytes_of_a_place);
    }
    return expansion;
}

}  // namespace

SizeEstimate estimate_size(const InputPlan& plan, const IndexSettings& settings, const JobOptions& options) {
    const std::vector<UnitSummary>& units = plan.summaries();
    SizeEstimate estimate{.has_pipe = std::ranges::contains(units, UnitKind::pipe, &UnitSummary::kind)};
    std::uint64_t disk_bytes = 0;
    for (const UnitSummary& unit : units) disk_bytes += unit.disk_bytes;
    if (disk_bytes == 0) return estimate;

    Trial trial(plan, settings, options.scratch.empty() ? fs::temp_directory_path() : fs::path(options.scratch));
    const double expansion = sample_evenly(units, disk_bytes, trial);
    if (trial.all.documents == 0) return estimate;
    const double all = trial.all.finish();
    const double second_half = trial.all.input_bytes - trial.half.input_bytes;
    const double sampled = trial.all.input_bytes;
    const double growth = second_half > 0 ? (all - trial.half.finish()) / second_half : all / sampled;

    const Schedule schedule = plan_slices(units, options.slice_size, options.partitions);
    for (const Part& part : schedule.parts) {
        if (units[part.begin.unit].kind == UnitKind::pipe) continue;
        const double text_bytes = expansion * static_cast<double>(units[part.begin.unit].disk_bytes);
        const auto slices = static_cast<std::uint64_t>(
            part.is_cut_stream ? std::ceil(text_bytes / static_cast<double>(schedule.slice_bytes)) : 1);
        estimate.slices += slices;
        estimate.segments += slices * part.ranges;
    }
    const auto slices = static_cast<double>(std::max<std::uint64_t>(estimate.slices, 1));
    const double input_bytes = expansion * static_cast<double>(disk_bytes);
    const double per_slice = input_bytes / slices;
    // Each slice has its own dictionary, so a small one takes more for each byte, and a large one less.
    const double slice_bytes = per_slice >= sampled || second_half == 0
                                   ? all + growth * (per_slice - sampled)
                                   : all * std::pow(per_slice / sampled, growth * sampled / all);
    estimate.bytes = static_cast<std::uint64_t>(slices * slice_bytes);
    estimate.documents =
        static_cast<std::uint64_t>(std::llround(static_cast<double>(trial.all.documents) * input_bytes / sampled));
    return estimate;
}

}  // namespace mpindex
