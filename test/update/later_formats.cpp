#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/hash.hpp"
#include "index/manifest.hpp"
#include "mpindex/index.hpp"
#include "oracle/corpus.hpp"

using namespace mpindex;

namespace {

nlohmann::json manifest_of(const std::string& index) {
    return nlohmann::json::parse(read_file(fs::path(index) / manifest_name));
}

/// Changes the manifest as a later release might have. A null value removes the key.
void set_in_manifest(const std::string& index, const char* place, const nlohmann::json& value) {
    nlohmann::json manifest = manifest_of(index);
    manifest.erase("checksum");
    const nlohmann::json::json_pointer pointer(place);
    manifest[pointer] = value;
    if (value.is_null()) manifest[pointer.parent_pointer()].erase(pointer.back());
    const std::string rest = manifest.dump(1).substr(2) + '\n';
    write_file(fs::path(index) / manifest_name,
               fmt::format("{{\"checksum\": \"{:016x}\",\n{}", hash_bytes(rest), rest));
}

}  // namespace

TEST_CASE("a manifest that this release would misread is refused, and left as it is", "[formats]") {
    const auto [place, value, named] = GENERATE(table<const char*, const char*, const char*>(
        {{"/format_version", "99", "format version 99"},
         {"/settings/postings", R"("offsets")", "\"offsets\""},
         {"/required", R"(["sorted_documents"])", "\"sorted_documents\""}}));
    const test::TempDir dir;
    const std::string index = test::build_corpus(dir, {{"a", "heron"}});
    set_in_manifest(index, place, nlohmann::json::parse(value));
    const nlohmann::json before = manifest_of(index);
    const auto refusal = Catch::EndsWith(std::string(named) + ", which needs a later mpindex");
    CHECK_THROWS_WITH(Index(index), refusal);
    CHECK_THROWS_WITH(delete_documents(index, {"a"}), refusal);
    CHECK(manifest_of(index) == before);
}

TEST_CASE("the manifest counts skips under names, and not under their wording", "[formats]") {
    const test::TempDir dir;
    BuildOptions options;
    options.duplicates = Duplicates::first;
    const std::string index = test::build_corpus(dir, {{"a", "heron"}, {"a", "otter"}}, options);
    CHECK(manifest_of(index)["slices"][0]["counts"]["skipped"].dump() == R"({"duplicate_id":1})");
    CHECK(read_manifest(index).totals().skipped.at("duplicate id") == 1);
}

TEST_CASE("absent keys take their defaults, and a writer keeps unknown ones or stops", "[formats]") {
    const test::TempDir dir;
    const std::string index = test::build_corpus(dir, {{"a", "heron"}, {"b", "otter"}, {"c", "vole"}});
    set_in_manifest(index, "/settings/store", nullptr);
    const std::array places{"/signed_by", "/settings/analyzer/hint", "/inputs/0/licence", "/slices/0/counts/pages"};
    for (const char* place : places) set_in_manifest(index, place, 7);
    CHECK(Index(index).count({"heron"}).documents == 1);

    delete_documents(index, {"a"});
    for (const char* place : places) CHECK(manifest_of(index).value(nlohmann::json::json_pointer(place), 0) == 7);
    CHECK_THROWS_WITH(compact_index(index), Catch::Contains("pages") && Catch::Contains("would lose"));
    CHECK(verify_index(index).documents == 2);
}
