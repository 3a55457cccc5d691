#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>
#include <cmath>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "index/manifest.hpp"
#include "index/skipped_record.hpp"
#include "mpindex/dry_run.hpp"
#include "mpindex/launcher.hpp"
#include "oracle/naive_index.hpp"
#include "support/program.hpp"

using namespace mpindex;
using Catch::Contains;

namespace {

/// One record for each call.
RecordSource source_of(const test::Corpus& corpus) {
    return [&corpus, next = corpus.begin(), caller = std::this_thread::get_id()](RecordWriter& writer) mutable {
        if (std::this_thread::get_id() != caller) throw std::logic_error("called on another thread");
        if (next == corpus.end()) throw std::logic_error("called after the last record");
        writer.json(test::to_json(*next));
        return ++next != corpus.end();
    };
}

RecordSource source_of_lines(std::vector<std::string> lines) {
    return [lines = std::move(lines)](RecordWriter& writer) {
        for (const std::string& line : lines) writer.json(line);
        return false;
    };
}

BuildOptions options_for(RecordSource records, unsigned threads = 2) {
    BuildOptions options;
    options.records = std::move(records);
    options.threads = threads;
    options.slice_size = 20000;
    return options;
}

}  // namespace

TEST_CASE("a record writer writes what another JSON parser reads back", "[own records]") {
    std::mt19937 bits(1);
    RecordWriter writer;
    for (const std::size_t size : {0, 1, 7, 8, 9, 100, 40000}) {
        std::string text;
        while (text.size() < size) text += bits() % 9 == 0 ? "é" : std::string(1, static_cast<char>(bits() % 128));
        writer.clear();
        writer.begin_object();
        writer.key(text);
        writer.begin_array();
        writer.text(text);
        writer.integer(INT64_MIN);
        writer.number(0.1);
        writer.number(NAN);
        writer.boolean(true);
        writer.begin_object();
        writer.end_object();
        writer.json("[1,\n2]\n");
        writer.end_array();
        CHECK_THROWS_AS(writer.lines(), UsageError);
        writer.end_object();
        const nlohmann::json values{text, INT64_MIN, 0.1, nullptr, true, nlohmann::json::object(), {1, 2}};
        CHECK(nlohmann::json::parse(writer.lines()) == nlohmann::json{{text, values}});
        CHECK(writer.lines().find('\n') == writer.lines().size() - 1);
    }
    CHECK_THROWS_AS(writer.end_object(), UsageError);
}

TEST_CASE("records from memory are indexed as in a file, to the same bytes on any threads", "[own records][threads]") {
    const test::TempDir dir;
    test::Random random(0);
    const test::Corpus corpus = test::random_corpus(random, test::Shape::fields, 150);
    const test::Corpus more = test::random_corpus(random, test::Shape::fields, 30, "e");
    test::Corpus all = corpus;
    all.insert(all.end(), more.begin(), more.end());
    std::map<std::string, std::uint64_t> files;
    for (const unsigned threads : {1U, 2U, 8U}) {
        CAPTURE(threads);
        const std::string index = (dir.path() / std::to_string(threads)).string();
        BuildOptions options = options_for(source_of(corpus), threads);
        options.input = test::keys_of(test::Shape::fields);
        options.store = true;
        CHECK(build_index(index, options).slices > 1);
        CHECK(add_documents(index, options_for(source_of(more), threads)).documents_added == more.size());
        if (threads == 1) {
            test::check_against_naive_index(index, all);
            files = test::index_files(index);
        }
        CHECK(test::index_files(index) == files);
    }
}

TEST_CASE("records follow the files, and those without ids are numbered", "[own records]") {
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    BuildOptions options = options_for(source_of_lines({R"({"text": "otter"})", R"({"text": "heron"})"}));
    CHECK_THAT(describe_build(index, options), Contains("records:1") && Contains("otter"));
    options.inputs = {dir.write("first.txt", "stoat").string()};
    build_index(index, options);
    add_documents(index, options_for(source_of_lines({R"({"text": "vole"})"})));
    test::check_against_naive_index(
        index, {{"first.txt", "stoat"}, {"records:1", "otter"}, {"records:2", "heron"}, {"input-2/records:1", "vole"}});
}

TEST_CASE("a bad record from memory is named by its number", "[own records]") {
    const test::TempDir dir;
    const std::string index = (dir.path() / "index").string();
    const std::string bad = GENERATE("", "[1]", "\"text\"", R"({"id": "b"})", R"({"id": "", "text": "x"})");
    BuildOptions options =
        options_for(source_of_lines({R"({"id": "a", "text": "otter"})", bad, R"({"id": "c", "text": "vole"})"}));
    CHECK_THROWS_WITH(build_index(index, options), Catch::StartsWith("records, record 2: "));
    options.skip_bad_records = true;
    CHECK(build_index(index, options).documents == 2);
    CHECK_THAT(read_file(fs::path(index) / skipped_name), Contains("record 2"));
    CHECK_THROWS_WITH(add_documents(index, options_for(source_of_lines({}))), "there are no documents in the records");
}

TEST_CASE("a source that throws, or never ends, leaves the index as it was", "[own records][threads]") {
    const test::TempDir dir;
    const std::string index = test::build_corpus(dir, {{"a", "otter"}});
    const auto files = test::index_files(index);
    std::stop_source stop;
    int calls = 0;
    const auto endless = [&](auto at_last) {
        calls = 0;
        BuildOptions options = options_for([&calls, at_last](RecordWriter& writer) {
            if (++calls >= 2000) return at_last();
            writer.json(fmt::format(R"({{"id": "{}", "text": "heron{:1000}"}})", calls, ""));
            return true;
        });
        options.slice_size = 500000;
        options.stop = stop.get_token();
        return options;
    };
    CHECK_THROWS_AS(add_documents(index, endless([]() -> bool { throw std::out_of_range("mine"); })),
                    std::out_of_range);
    CHECK(calls == 2000);
    CHECK_THROWS_AS(add_documents(index, endless([&] { return stop.request_stop() || true; })), Cancelled);
    CHECK(test::index_files(index) == files);
}

// Hidden: the next case starts this program again, on two ranks, to run it.
TEST_CASE("records on two ranks", "[.]") {
    const Launcher launcher;
    const Communicator& ranks = launcher.ranks();
    REQUIRE(ranks.size() == 2);
    const std::string index = std::getenv("MPINDEX_TEST_INPUT");
    test::Random random(0);
    const test::Corpus corpus = test::random_corpus(random, 150);
    const RecordSource throws = [](RecordWriter&) -> bool { throw std::out_of_range("mine"); };
    CHECK_THROWS_WITH(build_index(index, options_for(throws, 0), ranks), Contains("mine"));
    const BuildOptions options = options_for(ranks.is_master() ? source_of(corpus) : throws, 0);
    CHECK(build_index(index, options, ranks).documents == corpus.size());
}

TEST_CASE("under a launcher the master's records are read, to the same bytes", "[own records][program]") {
    const test::TempDir dir;
    const test::Launch launch{2, "", {"MPINDEX_TEST_INPUT=" + (dir.path() / "ranks").string()}};
    const test::Outcome outcome =
        test::Process({fs::read_symlink("/proc/self/exe").string(), "records on two ranks"}, launch).wait();
    CAPTURE(outcome.out, outcome.err);
    CHECK(outcome.status == 0);
    test::Random random(0);
    const test::Corpus corpus = test::random_corpus(random, 150);
    build_index((dir.path() / "alone").string(), options_for(source_of(corpus), 1));
    CHECK(test::index_files(dir.path() / "ranks") == test::index_files(dir.path() / "alone"));
}
