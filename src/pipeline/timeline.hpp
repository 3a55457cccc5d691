#pragma once

#include <chrono>

#include "index/build_log.hpp"

namespace mpindex {

/// Records what a rank does over time, in a bounded number of steps that lengthen as the job goes on.
class Timeline {
public:
    /// Everything from now to the next call counts as `activity`. Returns the activity before.
    Activity enter(Activity activity);

    /// For a rank that joins a job `seconds` after its start, and has thus waited so far.
    void join_after(double seconds);

    [[nodiscard]] double seconds() const;
    void write_to(RankLog& log);

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    Activity activity_ = Activity::wait;
    double recorded_ = 0;
    double step_seconds_ = 0.001;
    std::vector<ActivityTimes> steps_;
};

}  // namespace mpindex
