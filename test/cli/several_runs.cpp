#include <catch2/catch.hpp>

#include "support/program.hpp"

using namespace mpindex;
using Catch::Contains;
using test::error_of;
using test::output_of;

TEST_CASE("fuse and eval take several runs", "[runs]") {
    const test::TempDir dir;
    const std::string qrels = dir.write("qrels", "1 0 b 1\n2 0 a 1\n").string();
    const std::string one = dir.write("one", "1 Q0 a 1 9 x\n1 Q0 b 2 5 x\n1 Q0 c 3 1 x\n2 Q0 a 1 1 x\n").string();
    const std::string two = dir.write("two", "1\tb\t1\n1\tc\t2\n").string();
    const std::string fused = (dir.path() / "fused").string();

    CHECK(output_of({"fuse", one, two, "--constant", "0", "-k", "2", "-o", "-"}) ==
          "1 Q0 b 1 1.5 fused\n1 Q0 a 2 1 fused\n2 Q0 a 1 1 fused\n");
    for (const char* tag : {"first", "again"}) {
        CHECK_THAT(error_of({"fuse", one, two, "--weights", "0.5,2", "--tag", tag, "-o", fused}, {}, 0),
                   Contains("only some of the runs have: 1"));
    }
    CHECK(read_file(fused) == "1 Q0 b 1 2.25 again\n1 Q0 a 2 0.5 again\n1 Q0 c 3 0 again\n2 Q0 a 1 0.5 again\n");
    CHECK_THAT(error_of({"fuse", one, two, "-o", two}, {}, 2), Contains("would replace the input"));
    CHECK_THAT(error_of({"fuse", one, two, "--weights", "1", "-o", "-"}, {}, 2), Contains("each of the 2 runs"));
    CHECK_THAT(error_of({"fuse", one, two, "--weights", "1,nan", "-o", "-"}, {}, 2), Contains("0 or more"));

    CHECK_THAT(output_of({"eval", qrels, one, fused}), Contains("nDCG@10") && Contains("1.0000  0.5000"));
    CHECK(output_of({"eval", qrels, one, "-m", "RR@10", "--table", "csv"}) == "run,RR@10\n" + one + ",0.75\n");
    CHECK_THAT(output_of({"eval", qrels, one, "-m", "RR@1"}), Catch::Matches("RR@1 *\tall\t0.5000\n"));
    CHECK_THAT(error_of({"eval", qrels, one, two, "-q"}, {}, 2), Contains("one run"));
}
