#include "report/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "index/format.hpp"
#include "report/quantities.hpp"

namespace mpindex::report {
namespace {

constexpr double least_notable_share = 0.15;
constexpr double least_telling_seconds = 0.5;

class Diagnosis {
public:
    explicit Diagnosis(const Profile& profile)
        : profile_(profile),
          log_(profile.log),
          all_(profile.all),
          ranks_(profile.ranks.size()),
          computing_(all_[Activity::parse] + all_[Activity::merge]),
          on_core_(std::min(computing_, profile.sum(&RankLog::cpu_seconds))) {
        for (std::size_t step = 0; step < all_.steps.size(); ++step) {
            if (time_of(all_.steps[step], Activity::parse) > 0) parsing_steps_ = step + 1;
        }
    }

    std::vector<Finding> findings() {
        weigh_losses();
        weigh_waiting();
        weigh_computing();
        if (findings_.empty()) {
            findings_.push_back({"No single cause", "Nothing took much of the ranks' time by itself.", "Nothing."});
        }
        std::ranges::stable_sort(findings_, std::greater{}, &Finding::share);
        check_memory();
        check_hosts();
        return std::move(findings_);
    }

private:
    void weigh(double seconds, Activity activity, std::string title, std::string evidence, std::string advice) {
        const double share = seconds / profile_.rank_seconds();
        if (share < least_notable_share) return;
        findings_.push_back({std::move(title), std::move(evidence), std::move(advice), share, activity});
    }

    [[nodiscard]] std::string per_rank(double seconds) const {
        return duration(seconds / static_cast<double>(ranks_)) + (ranks_ > 1 ? " per rank" : "");
    }

    [[nodiscard]] std::uint64_t ranks_with(std::uint64_t RankLog::* counter) const {
        return static_cast<std::uint64_t>(
            std::ranges::count_if(log_.ranks, [&](const RankLog& rank) { return rank.*counter > 0; }));
    }

    void weigh_losses() {
        // Rank 0 logs its planning as reading.
        const double reading = all_[Activity::read] - log_.planning_seconds;
        weigh(log_.planning_seconds * static_cast<double>(ranks_), Activity::read, "Planning",
              fmt::format("Rank 0 took {} to look over the input before any work began.",
                          duration(log_.planning_seconds)),
              "If the input is very many small files, pack them into a few large ones.");
        weigh(reading, Activity::read, "Reading the input",
              fmt::format("Reading and decompressing took {}.", per_rank(reading)),
              "If the input is compressed, zstd is the quickest to undo. If not, it needs faster storage or larger "
              "files.");
        weigh(all_[Activity::exchange], Activity::exchange, "The exchange of runs",
              fmt::format("Senders were held up for {} until others took their data; {} passed between ranks.",
                          per_rank(all_[Activity::exchange]), human_bytes(profile_.sum(&RankLog::bytes_sent))),
              ranks_with(&RankLog::segments) * 2 <= ranks_
                  ? "Few ranks received runs. Spread them over more, with --partitions or --inverters."
                  : "See that each rank has a core, and that MPI uses the fastest network. Without phrase queries, "
                    "--postings freqs sends less.");
        weigh(all_[Activity::write], Activity::write, "Writing the index",
              fmt::format("Waiting for the disk took {}.", per_rank(all_[Activity::write])),
              "Put the index on faster storage. Without phrase queries, building with --postings freqs writes less.");
        weigh(computing_ - on_core_, Activity::wait, "Time without a core",
              fmt::format("Parsing and merging lasted {}, but got at most {} of processor time.", per_rank(computing_),
                          per_rank(on_core_)),
              "Run no more ranks than there are free cores. If each had its own, look for swapping or a slow disk.");
    }

    void weigh_waiting() {
        double early = 0;
        for (std::size_t step = 0; step < parsing_steps_; ++step) early += time_of(all_.steps[step], Activity::wait);
        const double late = all_[Activity::wait] - early;
        const double for_plan = log_.planning_seconds * static_cast<double>(ranks_ - 1);
        weigh_waiting_for_input(early - for_plan);
        weigh_waiting_for_merges(late - std::max(0.0, for_plan - early));
    }

    /// The ranks' waiting, after planning, in the steps when `rank` mostly read and hardly any other did.
    [[nodiscard]] double waiting_for_reader(std::size_t rank) const {
        double waiting = 0;
        for (std::size_t step = 0; step < parsing_steps_; ++step) {
            const double reading = time_of(profile_.ranks[rank].steps[step], Activity::read);
            if (profile_.start_of(step) >= log_.planning_seconds && reading > 0.5 * profile_.step_seconds &&
                reading > 0.8 * time_of(all_.steps[step], Activity::read)) {
                waiting += time_of(all_.steps[step], Activity::wait);
            }
        }
        return waiting;
    }

    void weigh_waiting_for_input(double seconds) {
        double for_readers = 0;
        for (std::size_t rank = 0; rank < ranks_; ++rank) for_readers += waiting_for_reader(rank);
        const std::string waited = fmt::format("Before parsing ended, waiting took {}", per_rank(seconds));
        const std::uint64_t splits = profile_.sum(&RankLog::splits);
        if (for_readers > 0.5 * seconds) {
            weigh(seconds, Activity::wait, "A single reader", waited + ", most of it while just one rank was reading.",
                  "A pipe or a compressed file has one reader. Give such input as more files, or uncompressed.");
        } else if (splits < 2 * ranks_) {
            weigh(seconds, Activity::wait, "Too few pieces of work",
                  fmt::format("{}: there were {} for {}.", waited, counted(splits, "split"), counted(ranks_, "rank")),
                  "Fewer ranks would do about as well on this input.");
        } else {
            weigh(seconds, Activity::wait, "Waiting for input", waited + ".",
                  "The log does not show why. Look in the timeline for the ranks that worked meanwhile.");
        }
    }

    void weigh_waiting_for_merges(double seconds) {
        const std::uint64_t writers = ranks_with(&RankLog::segments);
        const std::string waited = fmt::format("With no parsing left, waiting took {}", per_rank(seconds));
        if (writers > 0 && writers * 4 <= ranks_ * 3) {
            weigh(seconds, Activity::wait, "Too few ranks merging",
                  fmt::format("{}; only {} of {} had a segment to write.", waited, with_commas(writers),
                              with_commas(ranks_)),
                  fmt::format("Make more segments, with --partitions (up to {}) or a smaller --slice-size, and leave "
                              "--inverters unset.",
                              max_ranges));
        } else {
            const auto longest =
                std::ranges::max_element(profile_.ranks, {}, [](const TimeUse& use) { return use[Activity::merge]; });
            weigh(seconds, Activity::wait, "Waiting for the last ranks",
                  fmt::format("{}. Rank {} merged longest, for {}.", waited, longest - profile_.ranks.begin(),
                              duration((*longest)[Activity::merge])),
                  "If the timeline ends with a few ranks merging, more --partitions or a smaller --slice-size make "
                  "smaller pieces.");
        }
    }

    void weigh_computing() {
        const bool parsed = all_[Activity::parse] > 0;
        std::string evidence = fmt::format("Merging took {}.", per_rank(all_[Activity::merge]));
        if (parsed) {
            evidence = fmt::format(
                "Parsing took {}, at {}. {}", per_rank(all_[Activity::parse]),
                byte_rate(static_cast<double>(profile_.sum(&RankLog::text_bytes)), all_[Activity::parse]), evidence);
        }
        weigh(on_core_, parsed ? Activity::parse : Activity::merge, "The processor", evidence,
              findings_.empty()
                  ? "Nothing else held the ranks up for long. To go faster, run more of them on more cores."
                  : "This is the work itself; only more or faster cores shorten it.");
    }

    void check_memory() {
        const std::uint64_t spilled = profile_.sum(&RankLog::bytes_spilled);
        const std::uint64_t splits = profile_.sum(&RankLog::splits);
        const std::uint64_t flushes = profile_.sum(&RankLog::flushes);
        if (flushes / 2 > splits) {
            findings_.push_back(
                {"Parsers ran short of memory",
                 fmt::format("They flushed {} for {}.", counted(flushes, "time"), counted(splits, "split")),
                 "A larger --memory gives fewer runs to sort, send and merge."});
        }
        if (spilled > 0) {
            findings_.push_back(
                {"Runs were spilled", fmt::format("{} went to the scratch folder and back.", human_bytes(spilled)),
                 "Keep --scratch on a fast local disk. A larger --memory or a smaller --slice-size spills less."});
        }
    }

    void check_hosts() {
        struct Parsed {
            double bytes = 0;
            double seconds = 0;
        };
        std::map<std::string_view, Parsed> hosts;
        for (std::size_t rank = 0; rank < ranks_; ++rank) {
            Parsed& host = hosts[log_.ranks[rank].host];
            host.bytes += static_cast<double>(log_.ranks[rank].text_bytes);
            host.seconds += profile_.ranks[rank][Activity::parse];
        }
        std::vector<std::pair<double, std::string_view>> speeds;
        for (const auto& [name, host] : hosts) {
            if (host.seconds >= least_telling_seconds) speeds.emplace_back(host.bytes / host.seconds, name);
        }
        if (speeds.empty()) return;
        std::ranges::sort(speeds);
        const double usual = speeds[speeds.size() / 2].first;
        if (speeds[0].first >= 0.6 * usual) return;
        findings_.push_back({"A slow host",
                             fmt::format("Ranks on {} parsed at {}, against {} on the median host.", speeds[0].second,
                                         byte_rate(speeds[0].first, 1), byte_rate(usual, 1)),
                             "See whether it is busy with other work, or has more ranks than cores."});
    }

    const Profile& profile_;
    const BuildLog& log_;
    const TimeUse& all_;
    std::size_t ranks_;
    double computing_;
    double on_core_;
    std::size_t parsing_steps_ = 0;
    std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> diagnose(const Profile& profile) {
    if (profile.seconds < least_telling_seconds) {
        return {{"Too short to tell", fmt::format("It was over in {}.", duration(profile.seconds)), "Nothing."}};
    }
    return Diagnosis(profile).findings();
}

}  // namespace mpindex::report
