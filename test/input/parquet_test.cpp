#include <catch2/catch.hpp>

#include "input/reading.hpp"
#include "support/files.hpp"

#ifdef MPINDEX_HAS_ARROW
#include <arrow/api.h>
#include <arrow/io/api.h>
#include <arrow/json/api.h>
#include <arrow/json/from_string.h>
#include <parquet/arrow/writer.h>
#endif

using namespace mpindex;
using namespace mpindex::test;

#ifdef MPINDEX_HAS_ARROW
namespace {

/// Arrow's own conversion of JSON Lines.
std::string as_parquet(const std::string& lines, std::int64_t rows_per_group) {
    const auto table =
        arrow::json::TableReader::Make(arrow::default_memory_pool(),
                                       std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(lines)),
                                       arrow::json::ReadOptions::Defaults(), arrow::json::ParseOptions::Defaults())
            .ValueOrDie()
            ->Read()
            .ValueOrDie();
    const auto out = arrow::io::BufferOutputStream::Create().ValueOrDie();
    const auto properties =
        parquet::WriterProperties::Builder().compression(parquet::Compression::SNAPPY)->data_pagesize(500)->build();
    REQUIRE(parquet::arrow::WriteTable(*table, arrow::default_memory_pool(), out, rows_per_group, properties).ok());
    return out->Finish().ValueOrDie()->ToString();
}

}  // namespace

TEST_CASE("Parquet gives the documents of the same JSON Lines, shared out by row group", "[input]") {
    std::string lines;
    for (int i = 0; i < 2000; ++i) {
        const std::string n = std::to_string(i);
        lines += R"({"score":0.5,"text":"café )" + n + R"(","id":)" + n + R"(,"body":["a","b)" + n +
                 R"("],"m":{"k":"k)" + n + "\"}}\n";
    }
    const TempDir dir;
    const fs::path json = dir.write("f.jsonl", lines);
    const fs::path parquet = dir.write("f.parquet", as_parquet(lines, 700));
    for (const InputOptions& options : {InputOptions{}, InputOptions{.id_field = "m.k", .text_fields = {"id"}}}) {
        for (const std::uint64_t grain_bytes : {default_grain_bytes, std::uint64_t{3000}, std::uint64_t{100}}) {
            const Reading reading = read_input({parquet}, {options, grain_bytes});
            CHECK(reading.documents == read_input({json}, {options}).documents);
            CHECK(reading.places.back() == "f.parquet 2000 0");
            CHECK(reading.skips.empty());
        }
    }
    CHECK(InputPlan({parquet.string()}, {}, "", 3000).summaries().size() == 3);
    CHECK_THROWS_AS(read_input({parquet}, {.memory_limit = 100}), MemoryTooSmall);
}

TEST_CASE("Parquet columns are mapped as the keys of JSON are", "[input]") {
    const TempDir dir;
    const auto read = [&](const std::string& lines, const InputOptions& options = {}) {
        return read_input({dir.write("f.parquet", as_parquet(lines, 10))}, {options});
    };
    const std::string parts =
        R"({"id":"a","title":"owl","parts":[{"line":"red","n":1},null,{"line":"fox den","n":2}]})";
    CHECK(read(parts, {.text_fields = {"title", "parts.line"}}).all_documents() == "a=owl|red|fox den");
    CHECK(read(R"({"id":"a","p":[{"l":["x","y"]}]})", {.text_fields = {"p.l"}}).all_documents() == "a=x|y");
    CHECK_THAT(read(parts).all_skips(), Catch::Contains("--text-field title,parts.line"));
    CHECK_THAT(read(R"({"article_id":7,"text":"x"})").all_skips(), Catch::Contains("--id-field article_id"));
    CHECK(read(R"({"id":"a","text":"x","url":"u"})").key_tallies.count("keys/parquet/left_out/url") == 1);
}

TEST_CASE("Parquet columns of every common type give fields and whole records", "[input]") {
    const auto schema =
        arrow::schema({arrow::field("id", arrow::utf8()), arrow::field("text", arrow::utf8()),
                       arrow::field("tags", arrow::list(arrow::utf8())), arrow::field("ok", arrow::boolean()),
                       arrow::field("score", arrow::float32()), arrow::field("day", arrow::date32()),
                       arrow::field("at", arrow::timestamp(arrow::TimeUnit::NANO)),
                       arrow::field("vector", arrow::map(arrow::utf8(), arrow::float64()))});
    const char* const columns[] = {
        R"(["a","b"])", R"(["x","y"])", R"([["p","q"],[]])", "[true,null]",
        "[0.1,null]",   "[19875,null]", "[-1500,null]",      R"([[["fox",1.5],["den",0.25]],null])"};
    arrow::ArrayVector arrays;
    for (int i = 0; i < schema->num_fields(); ++i) {
        arrays.push_back(arrow::json::ArrayFromJSONString(schema->field(i)->type(), columns[i]).ValueOrDie());
    }
    const auto out = arrow::io::BufferOutputStream::Create().ValueOrDie();
    REQUIRE(
        parquet::arrow::WriteTable(*arrow::Table::Make(schema, arrays), arrow::default_memory_pool(), out, 10).ok());
    const TempDir dir;
    const fs::path file = dir.write("f.parquet", out->Finish().ValueOrDie()->ToString());

    const InputOptions options{.keywords = {"tags", "ok"},
                               .numbers = {"score"},
                               .dates = {"day", "at"},
                               .vector_field = "vector",
                               .scale = 100};
    const Reading reading = read_input({file}, {.options = options, .stores_records = true});
    CHECK(reading.all_documents() ==
          "a=x tags:p tags:q ok:true score:0.1 day:2024-06-01 at:1969-12-31T23:59:59.999998Z fox^150 den^25; b=y");
    CHECK_THAT(reading.records.at(0),
               Catch::StartsWith(R"({"id":"a","text":"x","tags":["p","q"],"ok":true,"score":0.1,)"));
    CHECK_THAT(reading.records.at(1), Catch::Contains(R"("tags":[],"ok":null)"));
}

TEST_CASE("nulls and damage in Parquet are accounted for", "[input]") {
    const TempDir dir;
    const std::string bytes = as_parquet("{\"id\":\"a\",\"text\":null}\n{\"id\":null,\"text\":\"y\"}\n", 10);
    const Reading reading = read_input({dir.write("f.parquet", bytes)});
    CHECK(reading.all_documents() == "a");
    CHECK_THAT(reading.all_skips(), Catch::Contains("f.parquet 2 0: missing or empty id"));
    CHECK_THAT(read_input({dir.write("g.parquet", bytes.substr(0, bytes.size() - 12))}).all_skips(),
               Catch::Contains("truncated"));
}
#else
TEST_CASE("without Arrow, a Parquet file says how to get a build with it", "[input]") {
    const TempDir dir;
    dir.write("f.parquet", std::string("PAR1\x15\0", 6));
    CHECK_THAT(read_input({dir.path()}).all_skips(),
               Catch::StartsWith("error f.parquet") && Catch::Contains("environment.yml"));
}
#endif
