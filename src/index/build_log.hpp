#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"

namespace mpindex {

/// What a rank's working thread can be doing.
enum class Activity : std::uint8_t {
    read,      ///< reading and decompressing input
    parse,     ///< records to terms to runs
    exchange,  ///< held up until other ranks take its runs
    wait,      ///< for work, or for other ranks to finish
    merge,     ///< runs, or older segments, to segments
    write,     ///< waiting for the disk
};

inline constexpr std::array<const char*, 6> activity_names{"read", "parse", "exchange", "wait", "merge", "write"};

/// Seconds for each Activity.
using ActivityTimes = std::array<double, activity_names.size()>;

struct RankLog {
    std::string host;
    std::uint64_t memory = 0;  ///< its budget
    std::uint64_t peak_memory = 0;
    double cpu_seconds = 0;  ///< without the start of the process and of MPI
    std::uint64_t text_bytes = 0;
    std::uint64_t parcel_bytes = 0;  ///< what its parser emitted, for itself too
    std::uint64_t bytes_sent = 0;    ///< to other ranks
    std::uint64_t bytes_received = 0;
    std::uint64_t bytes_spilled = 0;
    std::uint64_t splits = 0;
    std::uint64_t flushes = 0;  ///< more than `splits` if memory was short
    std::uint64_t segments = 0;
    double step_seconds = 0;
    std::vector<ActivityTimes> timeline;  ///< for one step after another
};

/// build.json: how the last command that wrote segments went. It is no part of the index.
struct BuildLog {
    std::string command;
    std::string fingerprint;  ///< of the inputs, the options and the manifest; empty unless a build could be repeated
    std::vector<std::string> inputs;  ///< the first few, without their folders
    double seconds = 0;
    double planning_seconds = 0;
    std::uint64_t slices_kept = 0;
    std::vector<RankLog> ranks;
    std::vector<std::uint64_t> places;  ///< hashes of where the inputs of all jobs so far lay
};

[[nodiscard]] std::string to_text(const BuildLog& log);

/// Nothing if the index has no readable log.
[[nodiscard]] std::optional<BuildLog> read_build_log(const fs::path& index);

/// None if the index has no readable log.
[[nodiscard]] std::vector<std::uint64_t> logged_places(const fs::path& index);

}  // namespace mpindex
