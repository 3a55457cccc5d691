#include <fmt/core.h>

#include <algorithm>
#include <boost/filesystem/operations.hpp>
#include <catch2/catch.hpp>

#include "index/manifest.hpp"
#include "searchable.hpp"

using namespace mpindex;
using Catch::Contains;
using test::error_of;
using test::output_of;
using test::Searchable;
using test::Words;

TEST_CASE("an output behind a link is replaced only when whole, and a missing folder is named", "[count]") {
    const Searchable small;
    const std::string target = small.file("kept/counts", "old\n");
    const std::string link = (small.dir.path() / "link").string();
    fs::create_symlink("kept/counts", link);
    CHECK_THAT(error_of({"count", small.index, "(", "-o", link}, {}, 2), Contains("bad query"));
    CHECK(read_file(target) == "old\n");
    output_of({"count", small.index, "fox", "-o", link});
    CHECK(read_file(target) == "2\n");
    CHECK(fs::is_symlink(link));
    CHECK(output_of({"count", small.index, "fox", "-o", "/dev/stdout"}) == "2\n");

    const std::string folder = (small.dir.path() / "absent").string();
    CHECK_THAT(error_of({"count", small.index, "fox", "-o", folder + "/n"}),
               Contains(fmt::format("{0}/n: the folder {0} does not exist", folder)));
}

TEST_CASE("run, count and report write gzip by name, and queries may be gzipped", "[count][run]") {
    const Searchable small;
    const std::string queries = small.file("q", "1\tfox\n");
    const std::string packed = queries + ".gz";
    const std::string output = small.index + ".gz";
    REQUIRE(test::Process({"gzip", "-k", queries}).wait().status == 0);
    output_of({"count", small.index, "--queries", packed, "-o", output});
    CHECK(test::Process({"gzip", "-dc", output}).wait().out == "1\t2\n");
    output_of({"run", small.index, queries, "-k", "1", "-o", output});
    CHECK(test::Process({"gzip", "-dc", output}).wait().out == "1 Q0 b 1 0.305200 mpindex\n");
    output_of({"report", small.index, "-o", output});
    CHECK(test::Process({"gzip", "-dc", output}).wait().out == output_of({"report", small.index, "-o", "-"}));
}

TEST_CASE("no command writes plain text under the name of another compression", "[output]") {
    const Searchable small;
    for (Words words : {Words{"count", small.index, "fox"}, Words{"run", small.index, small.file("q", "1\tfox\n")},
                        Words{"report", small.index}, Words{"export", small.index, "--to", "ciff"}}) {
        words.insert(words.end(), {"-o", ""});
        for (const char* extension : {".zst", ".xz", ".bz2", ".GZ"}) {
            words.back() = small.index + extension;
            CHECK_THAT(error_of(words, {}, 2), Contains("end the name in .gz"));
            CHECK_FALSE(fs::exists(words.back()));
        }
    }
}

TEST_CASE("a failed write names the user's file, and leaves nothing behind", "[output]") {
    const Searchable small;
    const fs::path folder = small.dir.path() / "pages";
    fs::create_directory(folder);
    const std::string page = (folder / "report.html").string();
    Words command{"bash", "-c", R"(ulimit -f 1; exec "$@")", "limited"};
    std::ranges::copy(test::mpindex_command({"report", small.index, "-o", page}), std::back_inserter(command));
    CHECK(test::Process(command).wait().err == "mpindex: cannot write " + page + ": File too large\n");
    CHECK(fs::is_empty(folder));
}

TEST_CASE("an output never replaces the topics, judgments or queries", "[output]") {
    const Searchable small;
    const std::string topics = small.file("topics", "1\tfox\n");
    const std::string qrels = small.file("qrels", "1 0 a 1\n");
    for (const Words& words : {Words{"run", small.index, topics, "-o", small.index + "/../topics"},
                               Words{"run", small.index, topics, "--only-judged", qrels, "-o", qrels},
                               Words{"count", small.index, "--queries", topics, "-o", topics}}) {
        CHECK_THAT(error_of(words, {}, 2), Contains("would replace the input"));
    }
    Words redirected{"bash", "-c", R"(exec "$@" <"$0")", topics};
    std::ranges::copy(test::mpindex_command({"count", small.index, "--queries", "-", "-o", topics}),
                      std::back_inserter(redirected));
    CHECK_THAT(test::Process(redirected).wait().err, Contains("would replace the input"));
    CHECK(read_file(topics) + read_file(qrels) == "1\tfox\n1 0 a 1\n");
}

TEST_CASE("an output never replaces a part of the index", "[output]") {
    const Searchable small;
    const std::string topics = small.file("topics", "1\tfox\n");
    const fs::path index = small.index;
    for (const fs::path& part : {index / manifest_name, index / skipped_name,
                                 index / read_manifest(index).slices[0].name() / segment_name(0)}) {
        for (Words words : {Words{"run", small.index, topics}, Words{"count", small.index, "--queries", topics},
                            Words{"report", small.index}, Words{"export", small.index, "--to", "hadoop"}}) {
            words.insert(words.end(), {"-o", part.string()});
            CHECK_THAT(error_of(words, {}, 2), Contains("would replace a part of the index"));
        }
    }
}
