#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>
#include <cmath>
#include <thread>

#include "base/host.hpp"
#include "base/wire.hpp"
#include "comm/exchange.hpp"
#include "comm/task_farm.hpp"
#include "input/sampling.hpp"
#include "invert/segment_builder.hpp"
#include "invert/split_inverter.hpp"
#include "mpindex/analysis.hpp"
#include "pipeline/intake.hpp"
#include "scaling/costs.hpp"
#include "study.hpp"
#include "update/duplicates.hpp"

namespace mpindex::bench {
namespace {

constexpr std::uint64_t probe_memory = std::uint64_t{1} << 30;
constexpr std::size_t units_per_split = largest_split_bytes / default_grain_bytes;

double seconds_each(std::size_t count, const std::function<void()>& work) {
    return cpu_seconds([&] {
               for (std::size_t i = 0; i < count; ++i) work();
           }) /
           static_cast<double>(count);
}

BuildOptions options_for(const std::string& corpus, std::uint32_t partitions = 0, std::uint64_t slice_size = 0) {
    BuildOptions options;
    options.inputs = {corpus};
    options.partitions = partitions;
    options.slice_size = slice_size;
    options.overwrite = true;
    options.threads = 1;
    return options;
}

/// A real build on one rank, with as many ranges as a large slice has.
void measure_build(const std::string& corpus, const fs::path& index, Costs& costs) {
    const JobSummary summary = build_index(index.string(), options_for(corpus, max_ranges));
    if (summary.slices_kept > 0) return measure_build(corpus, index, costs);  // it only resumed an earlier run
    const auto bytes = static_cast<double>(summary.text_bytes);
    BuildLog log = log_of(index);
    const RankLog& rank = log.ranks[0];
    // The rank's other threads do what the model charges for messages.
    costs.parse = seconds_in(rank, {Activity::read, Activity::parse}) / bytes;
    costs.merge = seconds_in(rank, {Activity::merge}) / bytes;
    costs.merge_runs = static_cast<double>(rank.flushes);
    costs.volume = static_cast<double>(rank.parcel_bytes) / bytes;
    costs.index_size = static_cast<double>(summary.bytes) / bytes;
    costs.documents = static_cast<double>(summary.documents) / bytes;

    const Manifest manifest = read_manifest(index);
    for (std::uint32_t range = 0; range < max_ranges; ++range) {
        costs.range_shares[range] = static_cast<double>(manifest.slices[0].segments[range].bytes) /
                                    static_cast<double>(manifest.slices[0].bytes());
    }
    costs.manifest_segment = seconds_each(100, [&] { (void)parse_manifest(to_text(manifest), index); }) / max_ranges;
    const std::string report = to_wire(rank);
    costs.rank_log = seconds_each(100, [&] {
        log.ranks = {from_wire<RankLog>(report)};
        (void)to_text(log);
    });
}

/// A sample of the corpus, inverted in splits of one size.
class SplitProbe {
public:
    SplitProbe(const InputPlan& plan, std::size_t units) {
        SplitInverter inverter({make_analyzer_settings("standard")}, probe_memory);
        DocumentFeed feed(plan, [&](const Document& document) {
            inverter.add(document.id, document.place.source, document.place.record, document);
        });
        const std::size_t sample = std::min(plan.summaries().size(), 4 * units_per_split);
        for (std::size_t first = 0; first < sample; first += units) {
            inverter.begin_split(max_ranges, [&](std::uint32_t range, std::uint32_t, Bytes parcel) {
                volume += static_cast<double>(parcel.size());
                if (range == 1) parcels_.push_back(std::move(parcel));
            });
            parse += cpu_seconds([&] {
                for (std::size_t unit = first; unit < std::min(first + units, sample); ++unit) {
                    inverter.begin_grain(0, {});
                    feed.read(unit);
                }
            });
            flush += cpu_seconds([&] { documents_ = std::max(documents_, inverter.finish_split().counts.documents); });
        }
    }

    /// The time that the sample takes in one range's merge of about `runs` runs, which are copies of the sample's.
    [[nodiscard]] double merge(std::size_t runs, const fs::path& scratch) const {
        const std::size_t copies = (runs + parcels_.size() - 1) / parcels_.size();
        BlobStore store(probe_memory, scratch);
        std::vector<PlacedParcel> placed;
        for (std::size_t run = 0; run < copies * parcels_.size(); ++run) {
            const auto base = static_cast<std::uint32_t>(run * documents_);
            placed.push_back({store.keep(parcels_[run % parcels_.size()].view()), base, base});
        }
        const double seconds = seconds_each(std::max<std::size_t>(64 / copies, 1), [&] {
            File file = File::scratch(scratch);
            (void)build_segment(file, placed, IndexSettings{}, {probe_memory, scratch});
        });
        return seconds / static_cast<double>(copies);
    }

    double parse = 0;
    double flush = 0;
    double volume = 0;

private:
    std::vector<Bytes> parcels_;
    std::uint64_t documents_ = 0;
};

/// What smaller splits cost, and merges as wide as those of the largest slices.
void measure_growth(const InputPlan& plan, const fs::path& scratch, Costs& costs) {
    const SplitProbe full(plan, units_per_split);
    const SplitProbe small(plan, 1);
    const auto per_doubling = [](double ratio, double factor) {
        return std::max(1.0, std::pow(ratio, 1 / std::log2(factor)));
    };
    costs.flush_share = full.flush / (full.parse + full.flush);
    costs.parse_growth = per_doubling((small.parse + small.flush) / (full.parse + full.flush), units_per_split);
    costs.volume_growth = per_doubling(small.volume / full.volume, units_per_split);
    const double wide = full.merge(2048, scratch);
    costs.merge_growth = per_doubling(small.merge(2048, scratch) / wide, units_per_split);
    costs.fan_in_growth = per_doubling(wide / full.merge(32, scratch), 2048.0 / 32);
}

/// The time for each byte that it takes to cut the first units of a plan into grains. Their records go to `text`.
double reading_seconds(const InputPlan& plan, std::string* text = nullptr) {
    Grain grain;
    double seconds = 0;
    double bytes = 0;
    for (std::size_t number = 0; number < std::min(plan.summaries().size(), units_per_split); ++number) {
        const Unit unit = plan.unit(number);
        GrainReader reader(unit, probe_memory);
        for (bool has_grain = true; has_grain;) {
            seconds += cpu_seconds([&] { has_grain = reader.next(grain); });
            for (std::size_t word = 0; has_grain && word < grain.layout.entries.size(); word += RecordEntry::words) {
                const auto record = load<RecordEntry>(&grain.layout.entries[word]);
                if (record.size >= RecordEntry::first_fault) continue;
                bytes += record.size;
                if (text != nullptr) text->append(grain.bytes.view().substr(record.offset, record.size));
                if (text != nullptr && !text->ends_with('\n')) text->push_back('\n');
            }
        }
    }
    return seconds / bytes;
}

/// At the default level of the program of that name.
void write_packed(const fs::path& path, const char* program, std::string_view text) {
    const std::unique_ptr<archive, decltype(&archive_write_free)> out(archive_write_new(), archive_write_free);
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    if (archive_write_add_filter_by_name(out.get(), program) != ARCHIVE_OK ||
        archive_write_set_format_raw(out.get()) != ARCHIVE_OK ||
        archive_write_open_filename(out.get(), path.c_str()) != ARCHIVE_OK ||
        archive_write_header(out.get(), entry.get()) != ARCHIVE_OK ||
        archive_write_data(out.get(), text.data(), text.size()) < 0 || archive_write_close(out.get()) != ARCHIVE_OK) {
        throw IoError(fmt::format("cannot write {}: {}", path.string(), archive_error_string(out.get())));
    }
}

void measure_reading(const InputPlan& plan, const fs::path& work, Costs& costs) {
    std::string text;
    (void)reading_seconds(plan, &text);
    costs.read = reading_seconds(plan);
    const auto measure = [&](const char* program, const char* name, double& seconds, double& size) {
        const fs::path path = work / name;
        write_packed(path, program, text);
        size = static_cast<double>(fs::file_size(path)) / static_cast<double>(text.size());
        seconds = reading_seconds(InputPlan({path.string()}, {.format = "lines"}, work / "index"));
    };
    measure("zstd", "shard.zst", costs.zstd, costs.zstd_size);
    measure("gzip", "shard.gz", costs.gzip, costs.gzip_size);
}

void measure_spills(const fs::path& scratch, Costs& costs) {
    constexpr std::size_t parcels = 2048;
    const std::string parcel(std::size_t{96} << 10, 'x');
    const auto bytes = static_cast<double>(parcel.size());
    BlobStore store(0, scratch);
    std::vector<Blob> kept;
    costs.spill_byte = seconds_each(parcels, [&] { kept.push_back(store.keep(parcel)); }) / bytes;
    costs.unspill_byte = cpu_seconds([&] {
                             for (Blob& blob : kept) blob = blob.loaded();
                         }) /
                         parcels / bytes;
}

void measure_master(const InputPlan& plan, Costs& costs) {
    const Bytes report = encode(SplitDone{});
    costs.report = seconds_each(2000, [&] {
        Bytes copy;
        copy.append(report.view());
        (void)decode(copy);
    });
    costs.order_unit = seconds_each(2000,
                                    [&] {
                                        ParseUnits order;
                                        for (std::size_t i = 0; i < units_per_split; ++i)
                                            order.units.push_back(plan.unit(i % plan.summaries().size()));
                                        (void)encode(std::move(order));
                                    }) /
                       units_per_split;
    const SliceClosed closed{{}, std::vector<SplitPlace>(2048)};
    costs.split_place = seconds_each(100, [&] { (void)encode(closed); }) / 2048;

    const std::vector<UnitSummary> units(1 << 18, {UnitKind::files, default_grain_bytes, default_grain_bytes});
    std::deque<std::pair<int, SplitBounds>> orders;
    Master master(units, plan_slices(units, 0, 0), {1024, 1024},
                  [&](int rank, const Message& message) {
                      if (const auto* order = std::get_if<ParseUnits>(&message))
                          orders.emplace_back(rank, order->bounds);
                  },
                  {});
    double messages = 0;
    costs.master_step = cpu_seconds([&] {
        for (; !orders.empty(); orders.pop_front(), messages += 2) {
            master.take(Ready{orders.front().first});
            master.take(orders.front().first, {orders.front().second});
        }
    });
    costs.master_step /= messages;
}

void measure_planning(const std::string& corpus, const InputPlan& plan, const fs::path& index, Costs& costs) {
    const auto files =
        std::ranges::count_if(plan.summaries(), [](auto unit) { return unit.kind != UnitKind::file_rest; });
    costs.plan_sample = seconds_each(20, [&] {
        (void)sample_input(plan.summaries(), [&](std::size_t unit) { return plan.unit(unit); }, Mapping{});
    });
    const double planning = seconds_each(20, [&] { InputPlan({corpus}, {}, index); });
    costs.plan_file = std::max(0.0, planning - costs.plan_sample) / static_cast<double>(files);
    const BuildOptions options = options_for(corpus, 0, 64 << 10);
    std::size_t units = 0;
    costs.plan_unit = cpu_seconds([&] {
        const Intake intake(index, options, Manifest{});
        (void)intake.fingerprint();
        units = intake.plan().summaries().size();
    });
    costs.plan_unit /= static_cast<double>(units);
}

void measure_duplicates(const fs::path& work, Costs& costs) {
    constexpr std::size_t ids = 1 << 20;
    std::string lines;
    for (std::size_t i = 0; i < ids; ++i) lines += "a\n";
    File::create(work / "ids.txt").write(lines);
    BuildOptions options = options_for((work / "ids.txt").string(), 1, lines.size() / 128);
    options.input.format = "lines";
    const Communicator alone;
    build_index((work / "ids").string(), options);
    Job job("build", work / "ids", options, alone);
    job.manifest = read_manifest(job.index);
    costs.id = cpu_seconds([&] { (void)find_duplicates(job, 0, Duplicates::fail); }) / ids;
}

/// Rank 0 sends rank 1 parcels, a split's worth at a time. Returns this rank's CPU time outside making them.
double exchange_seconds(const Communicator& ranks, std::size_t parcels, std::size_t bytes) {
    Exchange exchange(ranks, std::uint64_t{64} << 20);
    std::size_t received = 0;
    std::vector<Bytes> bodies(ranks.is_master() ? parcels : 0);
    for (Bytes& body : bodies) {
        body.reserve(bytes + 256);
        body.assign(bytes, 'x');
    }
    const double before = ProcessUsage::now().cpu_seconds;
    exchange.run(
        [&](int /*from*/, Bytes message) {
            (void)decode(message);
            exchange.update([&] { ++received; });
        },
        [&] {
            if (parcels == 0) std::this_thread::sleep_for(std::chrono::seconds(1));
            for (std::size_t sent = 0; sent < bodies.size();) {
                exchange.wait_for_room();
                exchange.send(1, encode(ParcelLabel{}, std::move(bodies[sent])));
                if (++sent % max_ranges == 0) std::this_thread::sleep_for(std::chrono::milliseconds(10));
            }
            if (ranks.rank() == 1) exchange.wait_until([&] { return received == parcels; });
        });
    return ProcessUsage::now().cpu_seconds - before;
}

void measure_messages(const Communicator& ranks, const fs::path& scratch, Costs& costs) {
    constexpr std::size_t parcels = 4096;
    constexpr std::size_t bytes = 96 << 10;
    costs.polling = exchange_seconds(ranks, 0, 0);
    const double each = exchange_seconds(ranks, parcels, 1024) / parcels;
    const double per_byte = std::max(0.0, exchange_seconds(ranks, parcels, bytes) / parcels - each) / bytes;
    (void)consult(
        ranks, [&] { return std::string(bytes_of(std::array{each, per_byte})); },
        [&](const std::vector<std::string>& reports) {
            BlobStore store(probe_memory, scratch);
            std::vector<Blob> kept;
            const std::string parcel(bytes, 'x');
            costs.keep_byte = seconds_each(parcels, [&] { kept.push_back(store.keep(parcel)); }) / bytes;
            costs.send = each;
            costs.send_byte = per_byte;
            costs.receive = load<double>(reports[1].data());
            costs.receive_byte = load<double>(reports[1].data() + sizeof(double));
            return "";
        });
}

}  // namespace

Costs calibrate(const std::string& corpus, const fs::path& work, const Communicator& ranks) {
    Costs costs;
    (void)on_master(ranks, [&] {
        measure_build(corpus, work / "index", costs);
        const InputPlan plan({corpus}, {}, work);
        measure_growth(plan, work, costs);
        measure_reading(plan, work, costs);
        measure_spills(work, costs);
        measure_master(plan, costs);
        measure_planning(corpus, plan, work, costs);
        measure_duplicates(work, costs);
        return "";
    });
    measure_messages(ranks, work, costs);
    return costs;
}

}  // namespace mpindex::bench
