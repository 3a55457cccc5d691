#include <fmt/core.h>

#include <algorithm>
#include <boost/filesystem/operations.hpp>
#include <catch2/catch.hpp>

#include "index/build_log.hpp"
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

TEST_CASE("an output never replaces a part of another index", "[output]") {
    const Searchable small;
    const Searchable other;
    const fs::path index = other.index;
    fs::create_symlink(index / manifest_name, small.dir.path() / "link");
    for (const fs::path& part : {index / manifest_name, index / build_log_name, small.dir.path() / "link",
                                 index / read_manifest(index).slices[0].name() / segment_name(0)}) {
        CHECK_THAT(error_of({"report", small.index, "-o", part.string()}, {}, 2), Contains("a part of the index"));
    }
    output_of({"verify", other.index});
    output_of({"count", small.index, "fox", "-o", small.file("web/manifest.json", "{}")});
    output_of({"count", small.index, "fox", "-o", (index / "counts").string()});
}

TEST_CASE("an output never replaces a file of the corpus, but may replace its namesake", "[output]") {
    const test::TempDir dir;
    const auto path = [&](const char* name) { return (dir.path() / name).string(); };
    const auto count_into = [&](const char* name) {
        return test::run_mpindex({"count", path("i"), "fox", "-o", path(name)});
    };
    for (const char* name : {"docs/a/b.txt", "docs/c.txt", "more/d.txt", "results/c.txt", "results/docs"})
        dir.write(name, "fox");
    fs::create_symlink("docs/c.txt", path("link"));
    for (const Words& inputs : {Words{path("docs")}, Words{path("docs"), path("more")}}) {
        Words build{"build", "-o", path("i"), "--overwrite"};
        build.insert(build.end(), inputs.begin(), inputs.end());
        output_of(build);
        for (const char* name : {"docs/a/b.txt", "docs/c.txt", "link"}) {
            CAPTURE(name, inputs);
            CHECK_THAT(count_into(name).err, Contains("was built from"));
            CHECK(read_file(path(name)) == "fox");
        }
        for (const char* name : {"results/c.txt", "results/docs", "docs/counts", "docs/counts"})
            CHECK(count_into(name).status == 0);
        fs::remove(path("docs/counts"));
    }

    const Searchable small;
    CHECK_THAT(
        error_of({"export", small.index, "--to", "hadoop", "-o", (small.dir.path() / "in.jsonl").string()}, {}, 2),
        Contains("in.jsonl"));
}

TEST_CASE("a write-protected file is kept, and a private one stays private", "[output]") {
    const Searchable small;
    const std::string file = small.file("x.terms", "kept");
    fs::permissions(file, fs::owner_read);
    CHECK_THAT(error_of({"count", small.index, "fox", "-o", file}), Contains("x.terms: it is write-protected"));
    CHECK_THAT(error_of({"export", small.index, "--to", "pisa", "-o", (small.dir.path() / "x").string()}),
               Contains("write-protected"));
    CHECK(read_file(file) == "kept");

    fs::permissions(file, fs::owner_read | fs::owner_write);
    output_of({"count", small.index, "fox", "-o", file});
    CHECK(fs::status(file).permissions() == (fs::owner_read | fs::owner_write));
}

TEST_CASE("an error from closing any written file fails the command", "[output]") {
    const Searchable small;
    const std::string topics = small.file("topics", "1\tfox\n");
    const std::string kept = small.file("kept", "old");
    const std::string fresh = (small.dir.path() / "fresh").string();
    const std::vector<Words> commands{
        {"--version"},
        {"search", small.index, "fox"},
        {"search", small.index, "--queries", topics},
        {"count", small.index, "fox"},
        {"get", small.index, "a"},
        {"stats", small.index},
        {"verify", small.index},
        {"run", small.index, topics, "-o", kept},
        {"export", small.index, "--to", "pisa", "-o", kept},
        {"build", topics, "--format", "tsv", "--dry-run", "-o", fresh},
    };
    for (const Words& words : commands) {
        CAPTURE(words);
        test::Launch launch = test::with_fault(test::Fault::full_disk, 0);
        launch.environment.emplace_back(words[0] == "export" ? "FAULT_CLOSE=5" : "FAULT_CLOSE=1");
        CHECK_THAT(error_of(words, launch), Contains("quota"));
    }
    CHECK(read_file(kept) == "old");
    CHECK_FALSE(fs::exists(kept + ".docs"));
}

TEST_CASE("an error from closing a file of an index fails its job", "[output]") {
    const Searchable small;
    const std::string more = small.file("more.jsonl", R"({"id":"a","contents":"hen"})");
    for (const Words& words : {Words{"add", small.index, more, "--duplicates", "last"},
                               Words{"delete", small.index, "b"}, Words{"compact", small.index}}) {
        int step = 1;
        for (;; ++step) {
            CAPTURE(words, step);
            test::Launch launch = test::with_fault(test::Fault::full_disk, 0);
            launch.environment.push_back(fmt::format("FAULT_CLOSE={}", step));
            const test::Outcome outcome = test::run_mpindex(words, launch);
            const bool struck = outcome.err.find("[fault]") != std::string::npos;
            REQUIRE(outcome.status == (struck ? 1 : 0));
            if (!struck) break;
        }
        CHECK(step > 2);
    }
    CHECK(output_of({"count", small.index, "hen OR fox OR owl", "--list", "9"}) == "2\tc\ta\n");
}

TEST_CASE("the report shows no folder above an input, even from an old log", "[report]") {
    const Searchable small;
    std::optional<BuildLog> log = read_build_log(small.index);
    REQUIRE(log);
    log->inputs = {"/home/secret/in.jsonl", "/home/secret/docs/", "/home/secret/more/."};
    write_file(fs::path(small.index) / build_log_name, to_text(*log));
    CHECK_THAT(output_of({"report", small.index, "-o", "-"}),
               Contains("in.jsonl") && Contains(">docs<") && Contains(">more<") && !Contains("secret"));
}

TEST_CASE("a CIFF export says when Terrier could not hold a term or an id", "[export]") {
    const auto notices_of = [](const std::string& id, std::size_t term_bytes) {
        const Searchable one({}, fmt::format(R"({{"id":"{}","contents":"{}"}})", id, std::string(term_bytes, 'x')));
        return error_of({"export", one.index, "--to", "ciff", "-o", "-"}, {}, 0);
    };
    CHECK(notices_of(std::string(99, 'a') + "é", 60).empty());
    CHECK_THAT(notices_of(std::string(101, 'a'), 61),
               Contains("1 term of more than 60 bytes") && Contains("1 id of more than 100 characters"));
}
