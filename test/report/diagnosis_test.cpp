#include "report/diagnosis.hpp"

#include <catch2/catch.hpp>

#include "report/synthetic_log.hpp"

namespace mpindex::test {
namespace {

using Titles = std::vector<std::string>;

Titles titles_of(const BuildLog& log) {
    const auto profile = report::profile_of(log);
    REQUIRE(profile);
    Titles titles;
    double shares = 0;
    for (const report::Finding& finding : report::diagnose(*profile)) {
        titles.push_back(finding.title);
        shares += finding.share;
    }
    CHECK(shares <= Approx(1));
    return titles;
}

/// All ranks do `first` for 60% of the time, and then parse and merge.
BuildLog log_starting_with(Activity first) {
    return scripted_log(8, [=](std::size_t, double when) {
        return when < 0.6 ? first : when < 0.9 ? Activity::parse : Activity::merge;
    });
}

}  // namespace

TEST_CASE("the activity that took most time is named first", "[diagnosis]") {
    CHECK(titles_of(log_starting_with(Activity::parse)) == Titles{"The processor"});
    CHECK(titles_of(log_starting_with(Activity::read)) == Titles{"Reading the input", "The processor"});
    CHECK(titles_of(log_starting_with(Activity::exchange)) == Titles{"The exchange of runs", "The processor"});
    CHECK(titles_of(log_starting_with(Activity::write)) == Titles{"Writing the index", "The processor"});
}

TEST_CASE("waiting is put down to a cause only where the log shows one", "[diagnosis]") {
    using enum Activity;
    CHECK(titles_of(log_starting_with(wait))[0] == "Waiting for input");

    BuildLog planned = scripted_log(8, [](std::size_t rank, double when) {
        return when > 0.6 ? parse : rank == 0 ? read : wait;
    });
    planned.planning_seconds = 60;
    CHECK(titles_of(planned) == Titles{"Planning", "The processor"});

    const auto stream = [](std::size_t rank, double) { return rank == 3 ? read : rank == 4 ? parse : wait; };
    CHECK(titles_of(scripted_log(8, stream)) == Titles{"A single reader"});

    const auto stream_after_files = [](std::size_t rank, double when) {
        return when < 0.05 ? read : when < 0.6 || rank == 4 ? parse : rank == 3 ? read : wait;
    };
    CHECK(titles_of(scripted_log(8, stream_after_files)) == Titles{"The processor", "A single reader"});

    BuildLog tiny = scripted_log(8, [](std::size_t rank, double) { return rank == 0 ? parse : wait; });
    tiny.ranks[0].splits = tiny.ranks[0].flushes = 1;
    CHECK(titles_of(tiny) == Titles{"Too few pieces of work"});

    const auto few_merge = [](std::size_t rank, double when) { return when < 0.3 ? parse : rank < 2 ? merge : wait; };
    CHECK(titles_of(scripted_log(8, few_merge))[0] == "Too few ranks merging");

    const auto one_late = [](std::size_t rank, double when) {
        return when < 0.2 ? parse : when < 0.3 || rank == 5 ? merge : wait;
    };
    CHECK(titles_of(scripted_log(8, one_late))[0] == "Waiting for the last ranks");
}

TEST_CASE("shared cores, short memory and a slow host are told from the counters", "[diagnosis]") {
    BuildLog log = log_starting_with(Activity::parse);
    for (RankLog& rank : log.ranks) rank.cpu_seconds /= 4;
    CHECK(titles_of(log) == Titles{"Time without a core", "The processor"});

    log = log_starting_with(Activity::parse);
    for (RankLog& rank : log.ranks) rank.flushes *= 3;
    log.ranks[2].bytes_spilled = 1 << 30;
    CHECK(titles_of(log) == Titles{"The processor", "Parsers ran short of memory", "Runs were spilled"});

    CHECK(titles_of(cluster_log(256)) == Titles{"The processor", "A slow host"});
}

TEST_CASE("a build of a moment is not diagnosed", "[diagnosis]") {
    BuildLog log{"build", "", {}, 0.01};
    log.ranks.push_back({.step_seconds = 0.016, .timeline = {{0.01}}});
    CHECK(titles_of(log) == Titles{"Too short to tell"});
}

TEST_CASE("ranks with other steps and ends are brought to the same steps, and no time is lost", "[diagnosis]") {
    BuildLog log{"build", "", {}, 3};
    log.ranks.push_back({.step_seconds = 2, .timeline = {{0.5, 1.5}, {0, 1}}});
    log.ranks.push_back({.step_seconds = 0.5, .timeline = {{0.5}, {0, 0.5}, {0, 0.25}}});
    const auto profile = report::profile_of(log);
    REQUIRE(profile);
    CHECK(profile->ranks[1].steps == std::vector<ActivityTimes>{{0.5, 0.75, 0, 0.75}, {0, 0, 0, 1}});
    CHECK(profile->all.total == ActivityTimes{1, 3.25, 0, 1.75});
}

}  // namespace mpindex::test
