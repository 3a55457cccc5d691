#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>

#include "index/build_log.hpp"
#include "oracle/naive_index.hpp"
#include "support/program.hpp"
#include "support/skip.hpp"

using namespace mpindex;
using Catch::Contains;

namespace {

/// Runs a shell script in `dir`, with the program as $M, and under mpirun with its rank as $R.
test::Outcome run_script(const test::TempDir& dir, const std::string& script, test::Launch launch = {}) {
    launch.environment.push_back("M=" + test::mpindex_command({})[0]);
    const std::string start = fmt::format("cd '{}'; R=${{OMPI_COMM_WORLD_RANK:-}}; ", dir.path().string());
    return test::Process({"sh", "-ec", start + script}, launch).wait();
}

std::size_t ranks_that_built(const fs::path& index) {
    return read_build_log(index).value().ranks.size();
}

}  // namespace

TEST_CASE("a script that is one task of a job gets its own answers", "[launching]") {
    const test::TempDir dir;
    dir.write("0.tsv", "a\theron\n");
    dir.write("1.tsv", "b\totter\nc\totter\n");
    const test::Outcome outcome = run_script(dir, R"(
        $M build $R.tsv -o i$R; $M count i$R otter >count$R; echo otter | $M count i$R --queries - >>count$R
        if [ $R = 1 ]; then $M verify i1 >verified; fi
        exec $M get i$R --source $(cut -f 1 $R.tsv | head -n 1) >source$R)",
                                             {2});
    CAPTURE(outcome.err);
    REQUIRE(outcome.status == 0);
    CHECK(read_file(dir.path() / "count0") == "0\n1\t0\n");
    CHECK(read_file(dir.path() / "count1") == "2\n1\t2\n");
    CHECK_THAT(read_file(dir.path() / "verified"), Contains("2 documents"));
    CHECK(read_file(dir.path() / "source1") == "1.tsv\t1\n");
}

TEST_CASE("tasks share a command through a wrapper, or when they agree on it, or are told to", "[launching]") {
    const test::TempDir dir;
    const std::string input = dir.write("a.tsv", "a\theron\n").string();
    test::Words wrapped = test::mpindex_command({"build", input, "-o", (dir.path() / "wrapped").string()});
    wrapped.insert(wrapped.begin(), {"sh", "-c", R"("$@"; exit $?)", "wrapper"});
    CHECK(test::Process(wrapped, {2}).wait().status == 0);
    CHECK(run_script(dir, "exec $M build a.tsv -o agreed", {2}).status == 0);
    CHECK(run_script(dir, "MPINDEX_RANKS=together $M build a.tsv -o told --scratch s$R; true", {2}).status == 0);
    CHECK(run_script(dir, "exec env -u OMPI_COMM_WORLD_RANK -u OMPI_COMM_WORLD_SIZE $M build a.tsv -o pmix", {2})
              .status == 0);
    for (const char* name : {"wrapped", "agreed", "told", "pmix"}) CHECK(ranks_that_built(dir.path() / name) == 2);
    CHECK(run_script(dir, "exec env -u OMPI_COMM_WORLD_RANK $M count told heron", {2}).out == "1\n");
}

TEST_CASE("tasks that cannot share a command say how to run alone", "[launching]") {
    const test::TempDir dir;
    dir.write("0/a.tsv", "a\theron\n");
    dir.write("1/a.tsv", "b\totter\n");
    const auto refuses = [&](const std::string& script, int ranks) {
        const test::Outcome outcome = run_script(dir, script, {ranks});
        CAPTURE(script);
        CHECK(outcome.status == 1);
        CHECK_THAT(outcome.err, Contains("MPINDEX_RANKS=alone"));
    };
    refuses("exec $M build $R/a.tsv -o i$R", 2);
    refuses("cd $R; exec $M build a.tsv -o i", 2);
    refuses("SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=4 $M build 0/a.tsv -o i", 0);
    refuses("OMPI_MCA_ess_singleton_isolated=1 PALS_RANKID=1 $M build 0/a.tsv -o i", 0);

    CHECK(run_script(dir, "MPINDEX_RANKS=alone exec $M build $R/a.tsv -o i$R", {2}).status == 0);
    CHECK(run_script(dir, "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=4 $M count i1 otter").out == "1\n");
    CHECK(run_script(dir, "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=4 $M count").status == 2);
    CHECK(run_script(dir, "SLURM_PROCID=0 $M verify i0").status == 0);
}

TEST_CASE("input that is piped to every task is read once", "[launching]") {
    const test::TempDir dir;
    std::string lines;
    for (int line = 0; line < 20000; ++line) lines += fmt::format("{}\theron and otter\n", line);
    dir.write("a.tsv", lines);
    // tee stands in for srun: it stops once any of its readers does.
    test::Process sender({"sh", "-c", R"(cd "$0"; mkfifo 0 1; exec tee 0 >1 <a.tsv)", dir.path().string()});
    const std::string script = "until [ -p 1 ]; do sleep 0.01; done; exec timeout 60 $M build - --format tsv -o i <$R";
    CHECK(run_script(dir, script, {2}).status == 0);
    CHECK(sender.wait().status == 0);
    CHECK(ranks_that_built(dir.path() / "i") == 2);
    CHECK(verify_index((dir.path() / "i").string()).documents == 20000);
}

TEST_CASE("the default memory heeds each process's own limits", "[launching][optional]") {
#ifdef MPINDEX_SANITIZED
    test::skip("a sanitizer needs terabytes of addresses");
#else
    const test::TempDir dir;
    dir.write("a.tsv", "a\theron\n");
    const auto budget_under = [&](const std::string& limit, int ranks) {
        const test::Outcome outcome =
            run_script(dir, "ulimit " + limit + "; exec $M build a.tsv -o i --overwrite", {ranks});
        CAPTURE(limit, outcome.err);
        REQUIRE(outcome.status == 0);
        return read_build_log(dir.path() / "i").value().ranks.at(0).memory >> 20;
    };
    CHECK(budget_under("-m 307200", 0) == 180);
    CHECK(budget_under("-m 307200", 2) == 180);
    CHECK(budget_under("-v 1024000", 0) < 500);
    CHECK(budget_under("-d 409600", 0) < 240);
#endif
}
