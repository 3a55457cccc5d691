#include <fmt/core.h>

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <csignal>
#include <fstream>
#include <thread>

#include "base/host.hpp"
#include "oracle/naive_index.hpp"
#include "support/program.hpp"

using namespace mpindex;
using Catch::Contains;

namespace {

using Files = std::map<std::string, std::uint64_t>;

std::vector<pid_t> children_of(pid_t parent) {
    std::vector<pid_t> children;
    boost::system::error_code ended;
    for (fs::directory_iterator task(fmt::format("/proc/{}/task", parent), ended), end; !ended && task != end;
         task.increment(ended)) {
        std::ifstream list((task->path() / "children").string());
        for (pid_t child = 0; list >> child;) children.push_back(child);
    }
    return children;
}

/// The index's commit, or nothing if it has none. One that it has must be whole.
std::string verified_manifest(const fs::path& index) {
    if (!fs::exists(index / "manifest.json")) {
        CHECK_THROWS_AS(verify_index(index.string()), Error);
        return {};
    }
    verify_index(index.string());
    return read_file(index / "manifest.json");
}

void copy_index(const fs::path& from, const fs::path& to) {
    fs::remove_all(to);
    if (fs::exists(from)) fs::copy(from, to, fs::copy_options::recursive);
}

}  // namespace

// MPINDEX_KILL_ROUNDS=200 makes this the long test.
TEST_CASE("a build that is killed at any moment resumes, on other ranks, to the same bytes", "[surviving]") {
    const test::TempDir dir;
    test::Random text(0);
    const test::Shape shape = GENERATE(test::Shape::flat, test::Shape::fields, test::Shape::weights);
    const auto records = [&](std::size_t count, const std::string& prefix) {
        return test::to_jsonl(test::random_corpus(text, shape, count, prefix));
    };
    const std::size_t count = shape == test::Shape::flat ? 6000 : 2500;
    dir.write("in/a.jsonl", records(count, "a"));
    REQUIRE(test::Process({"gzip", dir.write("in/b.jsonl", records(count, "b")).string()}).wait().status == 0);
    dir.write("in/c.jsonl", records(1, "a5"));  // a50 stands twice
    const fs::path index = dir.path() / "index";
    test::Words build{
        "build", (dir.path() / "in").string(), "-o", index.string(), "--slice-size", "200K", "--duplicates", "last"};
    build.append_range(test::arguments_of(shape));
    if (shape == test::Shape::fields) build.emplace_back("--store-records");
    const auto start = std::chrono::steady_clock::now();
    test::output_of(build, {2});
    const auto duration = std::chrono::steady_clock::now() - start;
    const Files expected = test::index_files(index);

    std::map<std::string, int> resumed;
    for (unsigned round = 1; round <= environment_number("MPINDEX_KILL_ROUNDS").value_or(3); ++round) {
        test::Random random(round);
        fs::remove_all(index);
        const int ranks = 2 + static_cast<int>(random.below(3));
        test::Process job(test::mpindex_command(build), {ranks});
        std::this_thread::sleep_for(duration * (200 + random.below(900)) / 1000);
        std::vector<pid_t> victims = children_of(job.pid());
        if (round % 3 == 0 || victims.empty()) {
            kill(job.pid(), SIGTERM);
        } else {
            if (round % 3 == 1) victims = {random.pick(victims)};
            for (const pid_t victim : victims) kill(victim, SIGKILL);
        }
        // A launcher can hang for good if a rank dies while MPI starts.
        if (!job.ends_within(std::chrono::seconds(5))) {
            for (const pid_t rank : children_of(job.pid())) kill(rank, SIGKILL);
            kill(job.pid(), SIGKILL);
        }
        (void)job.wait();
        (void)verified_manifest(index);

        const test::Outcome outcome = test::run_mpindex(build, {1 + (ranks + static_cast<int>(random.below(3))) % 4});
        CAPTURE(outcome.err);
        REQUIRE(outcome.status == 0);
        CHECK(test::index_files(index) == expected);
        ++resumed[outcome.err.starts_with("resuming") ? "kept slices"
                  : outcome.err.starts_with("read")   ? "began again"
                                                      : "had finished"];
    }
    for (const auto& [how, times] : resumed) fmt::print("after a kill, {} {}\n", times, how);
}

TEST_CASE("a failure or a kill at each write, sync and rename leaves the old commit or the new", "[surviving]") {
    const test::TempDir dir;
    const std::string first = dir.write("a.tsv", "a\theron\nb\totter\nb\tvole\n").string();
    const std::string second = dir.write("b.tsv", "a\tstoat and weasel\nc\theron\n").string();
    const fs::path index = dir.path() / "index";
    const fs::path before = dir.path() / "before";
    const std::vector<test::Words> commands{
        {"build", first, "-o", index.string(), "--partitions", "2", "--duplicates", "last"},
        {"add", index.string(), second, "--partitions", "1", "--duplicates", "last"},
        {"delete", index.string(), "b", "--ignore-missing"},
        {"compact", index.string(), "--partitions", "1"},
        {"build", second, "-o", index.string(), "--partitions", "1", "--overwrite"},
    };
    const bool kills = GENERATE(false, true);
    for (const test::Words& command : commands) {
        copy_index(index, before);
        const std::string old_commit = verified_manifest(index);
        test::output_of(command);
        const std::string new_commit = verified_manifest(index);
        const Files expected = test::index_files(index);
        for (int step = 1;; ++step) {
            copy_index(before, index);
            const test::Fault fault = kills ? test::Fault::kill : test::Fault::full_disk;
            const test::Outcome outcome = test::run_mpindex(command, test::with_fault(fault, step));
            CAPTURE(command, kills, step, outcome.err);
            if (outcome.err.find("[fault]") == std::string::npos) {
                REQUIRE(step > 8);
                break;
            }
            if (!kills) CHECK((outcome.status == 1 && Contains("No space left").match(outcome.err)));
            const std::string commit = verified_manifest(index);
            REQUIRE((commit == old_commit || commit == new_commit));
            // Adding again would replace the new documents with themselves, in another slice.
            test::output_of(commit == new_commit && command[0] == "add"
                                ? test::Words{"delete", index.string(), "none", "--ignore-missing"}
                                : command);
            CHECK(test::index_files(index) == expected);
        }
    }
}

TEST_CASE("a flipped bit or a cut anywhere is found by verify, and never served", "[surviving]") {
    test::Random random(0);
    const test::TempDir dir;
    test::Corpus corpus = test::random_corpus(random, 400);
    corpus.back().id = corpus.front().id;
    BuildOptions options;
    options.store = true;
    options.partitions = 2;
    options.duplicates = Duplicates::first;
    const std::string index = test::build_corpus(dir, corpus, options);
    delete_documents(index, {"d9"});
    const std::vector<test::Words> commands{{"search", index, "everywhere \"heron w\" w1*", "--snippets"},
                                            {"export", index, "--to", "hadoop", "-o", "-"},
                                            {"postings", index, "everywhere"},
                                            {"get", index, "d3", "d300"},
                                            {"stats", index},
                                            {"terms", index}};
    std::vector<std::string> answers;
    for (const test::Words& command : commands) answers.push_back(test::output_of(command));

    for (const auto& [name, hash] : test::index_files(index)) {
        const fs::path file = fs::path(index) / name;
        const std::string whole = read_file(file);
        for (int round = 0; round < 60; ++round) {
            // Half of the rounds go to the footer, where the checks themselves are.
            const std::size_t place =
                whole.size() - 1 -
                random.below(round % 2 == 0 ? whole.size() : std::min<std::size_t>(whole.size(), 800));
            std::string damaged = whole;
            damaged[place] = static_cast<char>(damaged[place] ^ 1 << random.below(8));
            if (random.one_in(4)) damaged.resize(place);
            File::create(file).write(damaged);
            CAPTURE(name, place, damaged.size());
            CHECK_THROWS_WITH(verify_index(index), Contains(name));
            if (round % 3 != 0) continue;
            const std::size_t command = random.below(commands.size());
            const test::Outcome outcome = test::run_mpindex(commands[command]);
            CHECK((outcome.status == 1 || (outcome.status == 0 && outcome.out == answers[command])));
        }
        fs::remove(file);
        CHECK_THROWS_WITH(verify_index(index), Contains(fs::path(name).filename().string()));
        File::create(file).write(whole);
    }
    CHECK(verify_index(index).documents == 398);
}
