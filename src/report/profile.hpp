#pragma once

#include <optional>
#include <vector>

#include "index/build_log.hpp"

namespace mpindex::report {

[[nodiscard]] constexpr double time_of(const ActivityTimes& times, Activity activity) {
    return times[static_cast<std::size_t>(activity)];
}

/// The time of one rank or of several. What a rank did not record, after its own end, counts as waiting.
struct TimeUse {
    std::vector<ActivityTimes> steps;
    ActivityTimes total{};

    [[nodiscard]] double operator[](Activity activity) const { return time_of(total, activity); }
};

/// A build's log with all ranks on the same steps of time.
struct Profile {
    BuildLog log;
    double seconds = 0;
    double step_seconds = 0;
    std::vector<TimeUse> ranks;
    TimeUse all;

    /// The time that the ranks had between them.
    [[nodiscard]] double rank_seconds() const { return seconds * static_cast<double>(ranks.size()); }

    /// When a step starts; the last ends with the build.
    [[nodiscard]] double start_of(std::size_t step) const;

    template <class Number>
    [[nodiscard]] Number sum(Number RankLog::* counter) const {
        Number total = 0;
        for (const RankLog& rank : log.ranks) total += rank.*counter;
        return total;
    }
};

/// Nothing if the log's times are impossible; it has no checksum to vouch for it.
[[nodiscard]] std::optional<Profile> profile_of(BuildLog log);

}  // namespace mpindex::report
