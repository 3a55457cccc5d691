#include <catch2/catch.hpp>

#include "input/reading.hpp"
#include "support/files.hpp"

using namespace mpindex;
using namespace mpindex::test;

TEST_CASE("every public sample gives its stated documents", "[input][optional]") {
    struct Sample {
        const char* path;
        std::size_t documents;
        const char* first_id;  ///< or its start
        std::size_t errors = 0;
        InputOptions options;
    };
    const std::vector<Sample> samples{
        {"judged/cacm/cacm.tar.gz", 3204, "CACM-0001"},
        {"judged/vaswani/doc-text.trec", 11429, "1"},
        {"judged/cranfield/cran.all.1400.xml", 1400, "1"},
        {"judged/scifact", 5183, "4983"},
        {"judged/shakespeare/corpus", 22, "SHK-MOV-0-0"},
        {"trec/collection1", 2, "AP-0001"},
        {"trec/collection2", 3, "TREC_DOC_1"},
        {"trec/collection3", 3, "TREC_DOC_1.00001"},
        {"trecweb", 2, "WEB-0001", 1},
        {"json/pyserini/collection1", 2, "doc1"},
        {"json/pyserini/collection2", 2, "doc1"},
        {"json/pyserini/collection2_gz", 2, "doc1"},
        {"json/pyserini/collection3", 2, "doc1"},
        {"json/pyserini/collection4", 2, "doc3"},
        {"json/pyserini/collection_zh", 3, "doc1"},
        {"json/missing-field", 1, "id_missing.json:1", 1},
        {"json/beir/collection1", 3, "doc1"},
        {"json/beir/collection2", 3, "doc1"},
        {"json/beir-nfcorpus", 2, "MED-10"},
        {"json/c4", 4, "c4-train.00001-of-01024.json.gz:1"},
        {"json/c4_noclean_with_docno", 2, "en.noclean.c4-train.00001-of-01024.0"},
        {"json/msmarco-v1-passage", 4, "0"},
        {"json/msmarco_v2_doc", 2, "msmarco_doc_00_0"},
        {"json/msmarco_v2_doc_segmented", 6, "msmarco_doc_00_0#0"},
        {"json/msmarco_v2_passage", 6, "msmarco_passage_00_0"},
        {"json/msmarco_v2_passage_gz", 6, "msmarco_passage_00_0"},
        {"json/msmarco-v2_1_passage_gz", 0, "", 1},
        {"json/mrtydi-1.1", 16, "7#0"},
        {"warc/cw09", 1, "clueweb09-az0000-00-00000"},
        {"warc/cw12", 1, "clueweb09-az0000-00-00000"},
        {"warc/cw09-real", 29, "clueweb09-ja0016-50-00000"},
        {"warc/commoncrawl-mock/segment1.warc.gz", 1, "<urn:uuid:"},
        {"warc/commoncrawl-mock/segment1.warc.wet.gz", 1, "<urn:uuid:81401709-", 0, {.id_field = "WARC-Refers-To"}},
        {"warc/commoncrawl/whirlwind.warc.gz", 1, "<urn:uuid:2aabeff2-67f5-4608-8466-e87c6296e2b6>"},
        {"warc/commoncrawl/whirlwind.warc.wet", 1, "<urn:uuid:2aabeff2-", 0, {.id_field = "WARC-Refers-To"}},
        {"warc/commoncrawl/whirlwind.warc.wet.gz", 1, "<urn:uuid:"},
        {"warc/commoncrawl/cc.warc.gz", 1, "<urn:uuid:"},
        {"warc/warcio", 4, "<urn:uuid:"},
        {"tsv", 15, "T1"},
        {"csv/metadata.csv", 3, "xqhn0vbp"},
        {"csv/claims_validation.csv", 450, "1", 0, {.text_fields = {"claim"}}},
        {"text/canterbury", 4, "alice29.txt"},
        {"text/lines", 5, "tiny1"},
    };
    for (const Sample& one : samples) {
        CAPTURE(one.path);
        const std::optional<fs::path> path = sample(one.path);
        if (!path) return;
        const Reading reading = read_input({*path}, {one.options, 100'000});
        REQUIRE(reading.ids.size() == one.documents);
        if (one.documents > 0) CHECK_THAT(reading.ids[0], Catch::StartsWith(one.first_id));
        const auto is_error = [](const std::string& skip) { return skip.starts_with("error"); };
        CHECK(static_cast<std::size_t>(std::count_if(reading.skips.begin(), reading.skips.end(), is_error)) ==
              one.errors);
        CHECK(reading.tallies.count("stretches of text outside any record") == 0);
    }
}

TEST_CASE("real crawls give the words of their pages", "[input][optional]") {
    const std::vector<std::pair<const char*, const char*>> pages{
        {"warc/warcio/example.warc", "=Example Domain|Example Domain This domain is established"},
        {"warc/warcio/example-iana.org-chunked.warc", "=Internet Assigned Numbers Authority|"},
        {"warc/cw09-real", "ブリーフケース"},
        {"warc/commoncrawl/whirlwind.warc.gz", "Escopete"},
    };
    for (const auto& [name, words] : pages) {
        const std::optional<fs::path> path = sample(name);
        if (!path) return;
        CHECK_THAT(read_input({*path}).documents.at(0), Catch::Contains(words) && !Catch::Contains("Content-Type"));
    }
}
