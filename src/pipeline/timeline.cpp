#include "pipeline/timeline.hpp"

#include <cmath>
#include <utility>

namespace mpindex {

double Timeline::seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Timeline::join_after(double seconds) {
    start_ -= std::chrono::duration_cast<std::chrono::nanoseconds>(std::chrono::duration<double>(seconds));
}

Activity Timeline::enter(Activity activity) {
    constexpr std::size_t max_steps = 128;
    const double now = seconds();
    while (now >= step_seconds_ * max_steps) {
        std::vector<ActivityTimes> pairs((steps_.size() + 1) / 2);
        for (std::size_t step = 0; step < steps_.size(); ++step) {
            for (std::size_t i = 0; i < activity_names.size(); ++i) pairs[step / 2][i] += steps_[step][i];
        }
        steps_ = std::move(pairs);
        step_seconds_ *= 2;
    }
    steps_.resize(static_cast<std::size_t>(now / step_seconds_) + 1);
    for (auto step = static_cast<std::size_t>(recorded_ / step_seconds_); step < steps_.size(); ++step) {
        const double end = std::min(now, static_cast<double>(step + 1) * step_seconds_);
        steps_[step][static_cast<std::size_t>(activity_)] += end - std::exchange(recorded_, end);
    }
    return std::exchange(activity_, activity);
}

void Timeline::write_to(RankLog& log) {
    enter(activity_);
    log.step_seconds = step_seconds_;
    log.timeline = steps_;
    for (ActivityTimes& step : log.timeline) {
        for (double& time : step) time = std::round(time * 1e5) / 1e5;
    }
}

}  // namespace mpindex
