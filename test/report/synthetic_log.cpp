#include "report/synthetic_log.hpp"

#include <random>

namespace mpindex::test {

BuildLog scripted_log(std::size_t ranks, const Script& script) {
    constexpr int steps = 100;
    BuildLog log{"build", "", {"/corpus"}, steps};
    for (std::size_t number = 0; number < ranks; ++number) {
        RankLog& rank = log.ranks.emplace_back();
        rank.host = "node" + std::to_string(number / 32);
        rank.memory = 4'000'000'000;
        rank.peak_memory = 900'000'000;
        rank.step_seconds = 1;
        for (int step = 0; step < steps; ++step) {
            const Activity activity = script(number, (step + 0.5) / steps);
            rank.timeline.emplace_back()[static_cast<std::size_t>(activity)] = 1;
            if (activity == Activity::parse || activity == Activity::merge) ++rank.cpu_seconds;
            if (activity == Activity::merge) rank.segments = 1;
            if (activity != Activity::parse) continue;
            rank.text_bytes += 160'000'000;
            rank.flushes = rank.splits += 5;
        }
        rank.bytes_sent = rank.text_bytes / 3;
        rank.bytes_received = 3'000'000'000 + number * 7919 % 1000 * 1'000'000;
    }
    return log;
}

BuildLog cluster_log(std::size_t ranks) {
    std::mt19937 random(1);
    BuildLog log = scripted_log(ranks, [&](std::size_t rank, double when) {
        const double end = rank == ranks / 3 ? 0.99 : 0.82 + static_cast<double>(rank * 37 % 10) / 100;
        if (when > end) return when < end + 0.02 ? Activity::write : Activity::wait;
        if (when > 0.7) return Activity::merge;
        if (random() % 25 == 0) return when > 0.4 ? Activity::exchange : Activity::read;
        return Activity::parse;
    });
    log.ranks[ranks / 3].bytes_received *= 2;
    for (RankLog& rank : log.ranks) {
        if (rank.host != "node5") continue;
        rank.text_bytes /= 2;
        rank.bytes_sent /= 2;
    }
    return log;
}

}  // namespace mpindex::test
