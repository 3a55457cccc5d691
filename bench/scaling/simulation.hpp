#pragma once

#include <span>

#include "input/plan.hpp"
#include "scaling/costs.hpp"

namespace mpindex::bench {

/// In seconds.
struct Prediction {
    // One after another.
    double planning = 0;
    double pipeline = 0;
    double duplicates = 0;
    double commit = 0;

    // Summed over the ranks.
    double work = 0;           ///< CPU time to parse and merge
    double messages = 0;       ///< CPU time to send, receive, poll and be the master
    double held_up = 0;        ///< waiting for parcels to leave
    double storage_waits = 0;  ///< for the file system
    double other_cpu = 0;      ///< outside the pipeline

    double parcel_bytes = 0;
    double spilled_bytes = 0;

    // On rank 0.
    double master = 0;  ///< CPU time of its message thread
    double publishing = 0;

    [[nodiscard]] double seconds() const { return planning + pipeline + duplicates + commit; }
    [[nodiscard]] double cpu_seconds() const { return work + messages + other_cpu; }
};

enum class Packing : std::uint8_t { plain, zstd, gzip };

struct Workload {
    std::vector<UnitSummary> units;  ///< its streams are packed, and none is larger than a slice
    Packing packing = Packing::plain;
    bool spills = false;  ///< without this, an inverter has room for all its parcels
};

/// `bytes` of text in files of `costs.file_size`.
[[nodiscard]] Workload files_of(double bytes, const Costs& costs, Packing packing = Packing::plain);

/// Plays a build against the real Master, with a core for each rank.
[[nodiscard]] Prediction simulate(const Workload& workload, int ranks, const Costs& costs);

}  // namespace mpindex::bench
