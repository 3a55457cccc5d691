#include <fmt/core.h>
#include <sys/stat.h>

#include <boost/filesystem/operations.hpp>
#include <set>
#include <thread>

#include "base/host.hpp"
#include "index/build_log.hpp"
#include "index/manifest.hpp"
#include "oracle/naive_index.hpp"
#include "support/program.hpp"

using namespace mpindex;
using Catch::Contains;

namespace {

constexpr std::uint64_t threaded_mebibyte = 1 << 20;

/// Small slices, so that a small corpus gives every thread splits and merges.
BuildOptions threaded_options(const fs::path& input, unsigned threads) {
    BuildOptions options;
    options.inputs = {input.string()};
    options.slice_size = 20000;
    options.threads = threads;
    return options;
}

test::Corpus threaded_corpus(std::size_t documents, const std::string& prefix = "d") {
    test::Random random(documents);
    return test::random_corpus(random, documents, prefix);
}

/// Bytes that the process really holds.
std::vector<char> held_memory(std::uint64_t mebibytes) {
    return std::vector<char>(mebibytes * threaded_mebibyte, 1);
}

}  // namespace

TEST_CASE("every job gives the same bytes on any number of threads", "[threads]") {
    const test::TempDir dir;
    test::Corpus corpus = threaded_corpus(200);
    corpus.back().id = corpus.front().id;
    const fs::path first = dir.write("first.jsonl", test::to_jsonl(corpus));
    const fs::path second = dir.write("second.jsonl", test::to_jsonl(threaded_corpus(60, "e")));
    const fs::path third = dir.write("third.jsonl", test::to_jsonl(threaded_corpus(40, "f")));

    const auto files_after_each_job = [&](unsigned threads) {
        const std::string index = (dir.path() / fmt::format("index-{}", threads)).string();
        std::vector<std::map<std::string, std::uint64_t>> files;
        const auto record = [&](const JobSummary& summary, const std::string& folder) {
            CHECK(summary.threads == threads);
            CHECK(read_build_log(folder).value().ranks.size() == threads);
            files.push_back(test::index_files(folder));
        };
        BuildOptions options = threaded_options(first, threads);
        options.duplicates = Duplicates::first;
        record(build_index(index, options), index);
        CHECK(build_index(index, options).unchanged);
        record(add_documents(index, threaded_options(second, threads)), index);
        delete_documents(index, {"d7", "e3"});
        record(compact_index(index, {.threads = threads}), index);
        build_index(index + "-other", threaded_options(third, threads));
        record(merge_indexes({index, index + "-other"}, index + "-all", {{.threads = threads}}), index + "-all");
        const JobSummary checked = verify_index(index + "-all", this_process(), {}, threads);
        CHECK(checked.threads == threads);
        CHECK(checked.documents == 199 + 60 - 2 + 40);
        return files;
    };
    const auto alone = files_after_each_job(1);
    for (const unsigned threads : {2U, 3U, 8U}) {
        CAPTURE(threads);
        CHECK(files_after_each_job(threads) == alone);
    }
}

TEST_CASE("threads name the first bad record, as one does, and leave no index", "[threads]") {
    const test::TempDir dir;
    const std::string lines = test::to_jsonl(threaded_corpus(100));
    const fs::path input = dir.write("corpus.jsonl", lines + "{broken\n" + lines + "{again\n");
    const std::string index = (dir.path() / "index").string();
    for (const unsigned threads : {1U, 2U, 8U}) {
        CAPTURE(threads);
        CHECK_THROWS_WITH(build_index(index, threaded_options(input, threads)),
                          Contains("corpus.jsonl, line 101: ") && !Contains("rank"));
        CHECK_FALSE(fs::exists(fs::path(index) / manifest_name));
    }
}

TEST_CASE("threads find a damaged segment", "[threads]") {
    const test::TempDir dir;
    const std::string index = test::build_corpus(dir, threaded_corpus(100));
    const fs::path segment = fs::path(index) / read_manifest(index).slices[0].name() / segment_name(2);
    std::string bytes = read_file(segment);
    bytes[bytes.size() / 2] ^= 1;
    write_file(segment, bytes);
    CHECK_THROWS_AS(verify_index(index, this_process(), {}, 3), CorruptFile);
}

TEST_CASE("callbacks run on the calling thread, and can end a job of threads", "[threads]") {
    struct Interrupt {};
    const test::TempDir dir;
    const test::Corpus corpus = threaded_corpus(200);
    const std::string index = (dir.path() / "index").string();
    BuildOptions options = threaded_options(dir.write("corpus.jsonl", test::to_jsonl(corpus)), 3);
    std::set<std::thread::id> callers;
    std::stop_source stop;
    const bool throws = GENERATE(false, true);
    options.stop = stop.get_token();
    options.on_progress = [&](const Progress& progress) {
        callers.insert(std::this_thread::get_id());
        if (progress.stage != "finding duplicates") return;
        if (throws) throw Interrupt();
        stop.request_stop();
    };
    if (throws) {
        CHECK_THROWS_AS(build_index(index, options), Interrupt);
    } else {
        CHECK_THROWS_AS(build_index(index, options), Cancelled);
    }
    CHECK_FALSE(fs::exists(fs::path(index) / manifest_name));

    std::string notes;
    options.stop = {};
    options.on_progress = {};
    options.on_note = [&](const std::string& note) {
        callers.insert(std::this_thread::get_id());
        notes += note;
    };
    CHECK(build_index(index, options).slices_kept > 0);
    CHECK_THAT(notes, Contains("resuming"));
    CHECK(callers == std::set{std::this_thread::get_id()});
    test::check_against_naive_index(index, corpus);
}

TEST_CASE("progress is repeated while a job waits for a silent pipe", "[threads]") {
    struct Interrupt {};
    const test::TempDir dir;
    const fs::path pipe = dir.path() / "pipe";
    REQUIRE(::mkfifo(pipe.c_str(), 0600) == 0);
    BuildOptions options = threaded_options(pipe, GENERATE(1U, 2U));
    int reports = 0;
    options.on_progress = [&](const Progress&) {
        if (++reports == 3) throw Interrupt();
    };
    CHECK_THROWS_AS(build_index((dir.path() / "index").string(), options), Interrupt);
    CHECK(reports == 3);
}

TEST_CASE("a small job starts no more threads", "[threads]") {
    const test::TempDir dir;
    const fs::path input = dir.write("corpus.jsonl", test::to_jsonl(threaded_corpus(20)));
    CHECK(build_index((dir.path() / "index").string(), threaded_options(input, 0)).threads == 1);
}

TEST_CASE("threads share one budget, which leaves out the calling program's memory", "[threads][budget]") {
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    const std::vector<char> own = held_memory(160);
    BuildOptions options;
    options.overwrite = true;
    // Records are of unknown size, and so are worth all the cores.
    options.records = [](RecordWriter& writer) {
        writer.json(R"({"id": "a", "text": "otter"})");
        return false;
    };
    options.memory = 100 * threaded_mebibyte;
    CHECK(build_index(index, options).threads == 1);
    options.memory = 150 * threaded_mebibyte;
    CHECK(build_index(index, options).threads == std::min(usable_cores(), 2U));

    options.threads = 3;
    CHECK_THROWS_WITH(build_index(index, options), Contains("--memory 150M is too small to work with --threads 3"));
    options.threads = 1;
    options.counts_own_memory = true;
    CHECK_THROWS_WITH(build_index(index, options), Contains("--memory 150M is too small"));
    CHECK(own.back() == 1);
}

TEST_CASE("a job goes on with fewer threads when a record needs their memory", "[threads][budget]") {
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    const std::string huge = fmt::format("{{\"id\": \"a\", \"text\": \"otter{:{}}\"}}\n", "", 9 << 20);
    BuildOptions options;
    options.inputs = {dir.write("corpus.jsonl", huge).string()};
    options.memory = 220 * threaded_mebibyte;
    options.threads = 2;
    CHECK_THROWS_WITH(build_index(index, options), Contains("run again with --memory"));

    std::string notes;
    options.threads = 0;
    options.on_note = [&](const std::string& note) { notes += note; };
    const JobSummary summary = build_index(index, options);
    CHECK(summary.documents == 1);
    CHECK(summary.threads == 1);
    CHECK(notes.contains("going on with 1 thread") == (usable_cores() > 1));
}

TEST_CASE("a build on threads that is killed at any step resumes to the same bytes", "[threads][program]") {
    const test::TempDir dir;
    const std::string input = dir.write("corpus.jsonl", test::to_jsonl(threaded_corpus(80))).string();
    const std::string index = (dir.path() / "index").string();
    const auto build = [&](const char* threads) {
        return test::Words{"build", input, "-o", index, "--slice-size", "20000", "--threads", threads};
    };
    CHECK_THAT(test::run_mpindex(build("1")).err, Contains("on 1 thread"));
    const auto files = test::index_files(index);
    int kills = 0;
    for (std::uint64_t step = 1;; step += 1 + step / 3, ++kills) {
        CAPTURE(step);
        fs::remove_all(index);
        const test::Outcome outcome = test::run_mpindex(build("3"), test::with_fault(test::Fault::kill, step));
        if (outcome.status == 0) break;
        REQUIRE_THAT(outcome.err, Contains("[fault]"));
        (void)test::output_of(build("2"));
        CHECK(test::index_files(index) == files);
    }
    CHECK(kills > 5);
    CHECK(test::index_files(index) == files);
    CHECK_THAT(test::error_of(build("2"), {.ranks = 2}, 2), Contains("leave out --threads"));
}
