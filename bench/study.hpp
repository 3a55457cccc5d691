#pragma once

// What the comparisons of strategies, codes and scaling share.

#include <ctime>
#include <functional>

#include "index/build_log.hpp"
#include "input/grain.hpp"
#include "input/plan.hpp"
#include "program.hpp"

namespace mpindex::bench {

/// The CPU time that `work` takes on this thread.
inline double cpu_seconds(const std::function<void()>& work) {
    const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
    };
    const double start = now();
    work();
    return now() - start;
}

inline BuildLog log_of(const fs::path& index) {
    std::optional<BuildLog> log = read_build_log(index);
    if (!log) throw Error(index.string() + " has no readable build.json");
    return std::move(*log);
}

inline double seconds_in(const RankLog& rank, std::initializer_list<Activity> activities) {
    double seconds = 0;
    for (const ActivityTimes& step : rank.timeline) {
        for (const Activity activity : activities) seconds += step[static_cast<std::size_t>(activity)];
    }
    return seconds;
}

/// Reads units of a plan with the product's readers, and passes on their documents.
class DocumentFeed : private DocumentSink {
public:
    DocumentFeed(const InputPlan& plan, std::function<void(const Document&)> take)
        : plan_(plan), take_(std::move(take)) {}

    void read(std::size_t number) {
        const Unit unit = plan_.unit(number);
        for (GrainReader reader(unit, memory_bytes); reader.next(grain_);) parser_.parse(grain_, *this);
    }

private:
    static constexpr std::uint64_t memory_bytes = std::uint64_t{1} << 30;

    void document(const Document& document) override { take_(document); }
    void skip(const Place& /*place*/, SkipReason /*reason*/, std::string_view /*cause*/) override {}
    void tally(std::string_view /*what*/, std::uint64_t /*count*/) override {}

    const InputPlan& plan_;
    std::function<void(const Document&)> take_;
    InputOptions options_;
    GrainParser parser_{options_, memory_bytes};
    Grain grain_;
};

}  // namespace mpindex::bench
