#include <boost/filesystem/operations.hpp>
#include <thread>

#include "mpindex/launcher.hpp"
#include "oracle/naive_index.hpp"
#include "support/program.hpp"
#include "update/steps.hpp"

using namespace mpindex;
using Catch::Contains;

namespace {

struct Interrupt {
    int code;
};

/// Several slices with a repeated id, so that a build goes through every stage.
BuildOptions staged_options(const fs::path& input) {
    BuildOptions options;
    options.inputs = {input.string()};
    options.slice_size = 20000;
    options.duplicates = Duplicates::first;
    return options;
}

/// Reports are repeated as time passes, so only those that say something new are the same in every run.
bool is_news(const Progress& progress, Progress& before) {
    const Progress last = std::exchange(before, progress);
    return last.stage != progress.stage || last.done != progress.done;
}

fs::path write_staged_input(const test::TempDir& dir) {
    test::Random random(0);
    test::Corpus corpus = test::random_corpus(random, 300);
    corpus.back().id = corpus.front().id;
    return dir.write("corpus.jsonl", test::to_jsonl(corpus));
}

}  // namespace

TEST_CASE("a build that is ended at any report leaves no index, and resumes to the same bytes", "[watching]") {
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    const BuildOptions plain = staged_options(write_staged_input(dir));
    BuildOptions options = plain;
    std::vector<std::string_view> stages;
    std::map<std::string_view, Progress> last;
    Progress before{.stage = "planning"};
    options.on_progress = [&](const Progress& progress) {
        if (is_news(progress, before)) stages.push_back(progress.stage);
        last[progress.stage] = progress;
    };
    build_index(index, options);
    const auto files = test::index_files(index);
    for (const char* stage : {"reading", "finding duplicates", "compacting"}) {
        CAPTURE(stage);
        CHECK(last[stage].done > 0);
        CHECK(last[stage].done == last[stage].total);
        CHECK(last[stage].documents == 300);
    }

    for (std::size_t report = 0; report < stages.size(); ++report) {
        CAPTURE(report, stages[report]);
        fs::remove_all(index);
        std::stop_source stop;
        std::size_t seen = 0;
        const bool throws = report % 2 == 0;
        options.stop = stop.get_token();
        before = {.stage = "planning"};
        options.on_progress = [&](const Progress& progress) {
            if (!is_news(progress, before) || seen++ < report) return;
            if (throws) throw Interrupt{7};
            stop.request_stop();
        };
        if (throws) {
            CHECK_THROWS_AS(build_index(index, options), Interrupt);
        } else {
            CHECK_THROWS_AS(build_index(index, options), Cancelled);
        }
        CHECK_FALSE(fs::exists(fs::path(index) / manifest_name));
        build_index(index, plain);
        CHECK(test::index_files(index) == files);
    }
}

TEST_CASE("a cancelled update leaves the index as it was", "[watching]") {
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    build_index(index, staged_options(write_staged_input(dir)));
    const auto files = test::index_files(index);
    const auto cancel = [&](const std::function<void(const Watch&)>& call) {
        std::stop_source stop;
        CHECK_THROWS_AS(call({[&](const Progress&) { stop.request_stop(); }, stop.get_token()}), Cancelled);
        CHECK_THROWS_AS(call({[](const Progress&) { throw std::out_of_range("mine"); }}), std::out_of_range);
        CHECK(test::index_files(index) == files);
    };
    const auto options_with = [](const Watch& watch) {
        MergeOptions options;
        options.on_progress = watch.on_progress;
        options.stop = watch.stop;
        return options;
    };
    cancel([&](const Watch& watch) { compact_index(index, options_with(watch)); });
    cancel([&](const Watch& watch) { merge_indexes({index}, index + "2", options_with(watch)); });
    cancel([&](const Watch& watch) { delete_documents(index, {"d1"}, false, watch); });
    cancel([&](const Watch& watch) { verify_index(index, this_process(), watch); });
    CHECK_FALSE(fs::exists(index + "2"));
}

// Hidden: the next case starts this program again, on two ranks, to run it.
TEST_CASE("failures on two ranks", "[.]") {
    const Launcher launcher;
    const Communicator& ranks = launcher.ranks();
    REQUIRE(ranks.size() == 2);
    const fs::path input = std::getenv("MPINDEX_TEST_INPUT");
    const std::string index = (input.parent_path() / "index").string();

    BuildOptions options = staged_options(input);
    options.on_progress = [](const Progress&) { throw Interrupt{7}; };
    if (ranks.is_master()) {
        CHECK_THROWS_AS(build_index(index, options, ranks), Interrupt);
    } else {
        CHECK_THROWS_WITH(build_index(index, options, ranks), Contains("a callback threw"));
    }

    std::stop_source stop;
    if (!ranks.is_master()) stop.request_stop();
    options.on_progress = {};
    options.stop = stop.get_token();
    CHECK_THROWS_AS(build_index(index, options, ranks), Cancelled);

    // A rank that comes late must still find the job's folder, or its own error could hide the master's.
    const fs::path has_failed = input.parent_path() / "failed";
    const auto steps = [&](Job& job) {
        job.start([&] { open_new_folder(job, false); });
        if (ranks.is_master()) {
            write_file(has_failed, "");
            throw Error("the real cause");
        }
        while (!fs::exists(has_failed)) std::this_thread::yield();
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
        CHECK(fs::exists(job.staging));
        return JobSummary();
    };
    CHECK_THROWS_WITH(run_job("build", index, JobOptions(), ranks, steps), Contains("the real cause"));
}

TEST_CASE("an exception or a request to stop on one rank ends the call on all", "[watching]") {
    const test::TempDir dir;
    const test::Launch launch{2, "", {"MPINDEX_TEST_INPUT=" + write_staged_input(dir).string()}};
    const test::Outcome outcome =
        test::Process({fs::read_symlink("/proc/self/exe").string(), "failures on two ranks"}, launch).wait();
    CAPTURE(outcome.out, outcome.err);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, Contains("All tests passed"));
}
