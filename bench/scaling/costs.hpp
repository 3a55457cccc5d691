#pragma once

#include <array>
#include <string>

#include "base/file.hpp"
#include "index/format.hpp"
#include "mpindex/communicator.hpp"

namespace mpindex::bench {

/// All that the model knows, in seconds and bytes. `cost_names` says what each is.
struct Costs {
    double parse = 0, flush_share = 0, volume = 0, merge = 0, merge_runs = 0, index_size = 0, documents = 0;
    double parse_growth = 0, volume_growth = 0, merge_growth = 0, fan_in_growth = 0;
    double read = 0, zstd = 0, zstd_size = 0, gzip = 0, gzip_size = 0, spill_byte = 0, unspill_byte = 0;
    double send = 0, send_byte = 0, receive = 0, receive_byte = 0, keep_byte = 0, polling = 0;
    double master_step = 0, report = 0, order_unit = 0, split_place = 0;
    double plan_sample = 0, plan_file = 0, plan_unit = 0, id = 0, manifest_segment = 0, rank_log = 0;

    double ranks_per_host = 32, memory = 2e9, network = 12.5e9, latency = 1e-3;
    double storage = 20e9, file_operation = 0.5e-3, sync = 5e-3, file_size = 1e9, scratch = 3e9;

    std::array<double, max_ranges> range_shares{};  ///< of the index's bytes
};

struct CostName {
    const char* name;
    double Costs::* member;
    const char* meaning;
};

inline constexpr auto cost_names = std::to_array<CostName>({
    {"parse", &Costs::parse, "s to read, parse and invert a byte, in full splits"},
    {"flush_share", &Costs::flush_share, "the part of that which follows the request for the next split"},
    {"volume", &Costs::volume, "bytes of parcels per byte"},
    {"merge", &Costs::merge, "s to merge and write, per byte of input"},
    {"merge_runs", &Costs::merge_runs, "runs in each of those merges"},
    {"index_size", &Costs::index_size, "bytes of index per byte"},
    {"documents", &Costs::documents, "documents per byte"},
    {"parse_growth", &Costs::parse_growth, "factor on `parse` for each halving of the split"},
    {"volume_growth", &Costs::volume_growth, "the same on `volume`"},
    {"merge_growth", &Costs::merge_growth, "the same on `merge`"},
    {"fan_in_growth", &Costs::fan_in_growth, "factor on `merge` for each doubling of the runs"},
    {"read", &Costs::read, "the part of `parse` that reads a plain file and finds its records"},
    {"zstd", &Costs::zstd, "the same for a .zst file, per byte of text"},
    {"zstd_size", &Costs::zstd_size, "bytes of that file per byte"},
    {"gzip", &Costs::gzip, "s to read a byte of text from a .gz file"},
    {"gzip_size", &Costs::gzip_size, "bytes of that file per byte"},
    {"spill_byte", &Costs::spill_byte, "s of CPU to write a byte of a parcel to scratch"},
    {"unspill_byte", &Costs::unspill_byte, "and to read it back"},
    {"send", &Costs::send, "s of CPU to send a message, label included"},
    {"send_byte", &Costs::send_byte, "and each byte of it"},
    {"receive", &Costs::receive, "s of CPU to receive a message and read its label"},
    {"receive_byte", &Costs::receive_byte, "and each byte of it"},
    {"keep_byte", &Costs::keep_byte, "s to keep a byte of a parcel, in fresh memory, until its merge"},
    {"polling", &Costs::polling, "share of a core that an idle rank spends polling"},
    {"master_step", &Costs::master_step, "s in the master's state machine per message"},
    {"report", &Costs::report, "s to deserialise a split's report"},
    {"order_unit", &Costs::order_unit, "s to look up and serialise each unit of a split"},
    {"split_place", &Costs::split_place, "s to serialise a split's base, for each inverter"},
    {"plan_sample", &Costs::plan_sample, "s of CPU to decide the mapping from a sample, once for a job"},
    {"plan_file", &Costs::plan_file, "s of CPU to plan a file"},
    {"plan_unit", &Costs::plan_unit, "s to plan and fingerprint a unit"},
    {"id", &Costs::id, "s to check an id for duplicates among 128 slices"},
    {"manifest_segment", &Costs::manifest_segment, "s to write and parse a segment's line in the manifest"},
    {"rank_log", &Costs::rank_log, "s to put a rank's log into build.json"},
    {"ranks_per_host", &Costs::ranks_per_host, "stated: one on each core, with consecutive numbers"},
    {"memory", &Costs::memory, "stated: bytes for a rank"},
    {"network", &Costs::network, "stated: bytes a second into a host, and as many out"},
    {"latency", &Costs::latency, "stated: s until a message is noticed, half the longest pause in polling"},
    {"storage", &Costs::storage, "stated: bytes a second of the shared file system, reads and writes together"},
    {"file_operation", &Costs::file_operation, "stated: s for a stat, open, small read, rename or unlink"},
    {"sync", &Costs::sync, "stated: s for an fsync"},
    {"file_size", &Costs::file_size, "stated: bytes of text in each input file"},
    {"scratch", &Costs::scratch, "stated: bytes a second of a host's scratch disk, reads and writes together"},
});

/// Measures the costs on the master, with rank 1 as the other end of its messages. Writes below `work`.
[[nodiscard]] Costs calibrate(const std::string& corpus, const fs::path& work, const Communicator& ranks);

}  // namespace mpindex::bench
