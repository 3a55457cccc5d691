#include "report/profile.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mpindex::report {
namespace {

constexpr double max_profile_steps = 160;

bool is_between(double value, double low, double high) {
    return value >= low && value <= high;
}

double total_of(const ActivityTimes& times) {
    return std::accumulate(times.begin(), times.end(), 0.0);
}

bool is_possible(const BuildLog& log) {
    constexpr double longest = 1e9;
    constexpr double rounding = 1e-4;
    const auto is_possible_rank = [&](const RankLog& rank) {
        const auto fits_step = [&](const ActivityTimes& step) {
            return std::ranges::min(step) >= 0 && total_of(step) <= rank.step_seconds + rounding;
        };
        return is_between(rank.step_seconds, rounding, longest) && is_between(rank.cpu_seconds, 0, longest) &&
               !rank.timeline.empty() && std::ranges::all_of(rank.timeline, fits_step);
    };
    return is_between(log.seconds, 1e-6, longest) && is_between(log.planning_seconds, 0, log.seconds) &&
           !log.ranks.empty() && std::ranges::all_of(log.ranks, is_possible_rank);
}

void add_to_step(TimeUse& use, std::size_t step, const ActivityTimes& times) {
    for (std::size_t activity = 0; activity < times.size(); ++activity) {
        use.steps[step][activity] += times[activity];
        use.total[activity] += times[activity];
    }
}

}  // namespace

double Profile::start_of(std::size_t step) const {
    return std::min(seconds, static_cast<double>(step) * step_seconds);
}

std::optional<Profile> profile_of(BuildLog log) {
    if (!is_possible(log)) return std::nullopt;
    Profile profile{std::move(log)};
    profile.seconds = profile.log.seconds;
    for (const RankLog& rank : profile.log.ranks) {
        // Each rank has its own clock, so one that started early may run past the master's.
        const double end =
            static_cast<double>(rank.timeline.size() - 1) * rank.step_seconds + total_of(rank.timeline.back());
        profile.seconds = std::max(profile.seconds, end);
        profile.step_seconds = std::max(profile.step_seconds, rank.step_seconds);
    }
    // Steps only ever double, so each of a rank's lies within one of these.
    while (profile.seconds > profile.step_seconds * max_profile_steps) profile.step_seconds *= 2;
    const auto steps = static_cast<std::size_t>(std::ceil(profile.seconds / profile.step_seconds - 1e-9));
    profile.all.steps.resize(std::max<std::size_t>(steps, 1));
    profile.ranks.assign(profile.log.ranks.size(), profile.all);

    for (std::size_t number = 0; number < profile.ranks.size(); ++number) {
        const RankLog& rank = profile.log.ranks[number];
        TimeUse& use = profile.ranks[number];
        for (std::size_t step = 0; step < rank.timeline.size(); ++step) {
            const double middle = (static_cast<double>(step) + 0.5) * rank.step_seconds;
            add_to_step(use, std::min(static_cast<std::size_t>(middle / profile.step_seconds), use.steps.size() - 1),
                        rank.timeline[step]);
        }
        for (std::size_t step = 0; step < use.steps.size(); ++step) {
            ActivityTimes unrecorded{};
            unrecorded[static_cast<std::size_t>(Activity::wait)] =
                std::max(0.0, profile.start_of(step + 1) - profile.start_of(step) - total_of(use.steps[step]));
            add_to_step(use, step, unrecorded);
            add_to_step(profile.all, step, use.steps[step]);
        }
    }
    return profile;
}

}  // namespace mpindex::report
