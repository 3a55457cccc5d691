#include "mpindex/import.hpp"

#include <array>
#include <boost/filesystem/operations.hpp>
#include <catch2/catch.hpp>

#include "base/host.hpp"
#include "codec/length_code.hpp"
#include "mpindex/eval.hpp"
#include "mpindex/export.hpp"
#include "mpindex/index.hpp"
#include "support/files.hpp"
#include "support/program.hpp"
#include "support/random.hpp"

using namespace mpindex;
using Catch::Contains;

namespace {

std::string varint(std::uint64_t value) {
    return value < 0x80 ? std::string(1, static_cast<char>(value))
                        : static_cast<char>(value | 0x80) + varint(value >> 7);
}
std::string sized(const std::string& bytes) {
    return varint(bytes.size()) + bytes;
}
std::string number(unsigned field, std::uint64_t value) {
    return value == 0 ? "" : varint(field << 3) + varint(value);
}
std::string text(unsigned field, const std::string& bytes) {
    return varint(field << 3 | 2) + sized(bytes);
}

using Postings = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

std::string header_message(std::uint64_t lists, std::uint64_t documents, const std::string& more = "") {
    return sized(number(1, 1) + number(2, lists) + number(3, documents) + more);
}

/// `more` comes last, and so overrides a field.
std::string list_message(const std::string& term, const Postings& postings, const std::string& more = "") {
    std::string encoded;
    std::uint64_t occurrences = 0;
    std::uint32_t previous = 0;
    for (const auto& [document, frequency] : postings) {
        encoded += text(4, number(1, document - std::exchange(previous, document)) + number(2, frequency));
        occurrences += frequency;
    }
    return sized(text(1, term) + number(2, postings.size()) + number(3, occurrences) + encoded + more);
}

std::string document_message(std::uint64_t docid, const std::string& id, std::uint64_t length) {
    return sized(number(1, docid) + text(2, id) + number(3, length));
}

class Workshop {
public:
    [[nodiscard]] std::string path(const std::string& name) const { return (dir_.path() / name).string(); }

    JobSummary import(const std::string& bytes, ImportOptions options = {}) const {
        options.overwrite = true;
        JobSummary summary = import_ciff(dir_.write("in.ciff", bytes).string(), path("imported"), options);
        (void)verify_index(path("imported"));
        return summary;
    }

    void build(const std::string& tsv, BuildOptions options) const {
        options.inputs = {dir_.write("in.tsv", tsv).string()};
        options.overwrite = true;
        (void)build_index(path("built"), options);
    }

    [[nodiscard]] std::string exported(const std::string& index) const {
        (void)export_index(path(index), ExportFormat::ciff, path("out.ciff"));
        return read_file(path("out.ciff"));
    }

private:
    test::TempDir dir_;
};

std::vector<std::pair<std::string, float>> best(const std::string& index, const std::string& words,
                                                const std::string& model) {
    SearchOptions options;
    options.ranking.model = model;
    std::vector<std::pair<std::string, float>> hits;
    for (const Hit& hit : Index(index).search({words, Syntax::plain}, options)) hits.emplace_back(hit.id, hit.score);
    return hits;
}

const std::string two_documents = document_message(0, "a", 1) + document_message(1, "b", 2);
const std::string small_file = header_message(1, 2) + list_message("fox", {{0, 1}, {1, 2}}) + two_documents;

}  // namespace

TEST_CASE("another engine's file gives the index that a build gives", "[import]") {
    for (unsigned round = 0; round < 4; ++round) {
        test::Random random(round);
        // Long terms fill the least memory several times over.
        const std::string padding(round == 0 ? 240 : 0, 'x');
        const auto documents = static_cast<std::uint32_t>(round == 0 ? 900 : 1 + random.below(400));
        std::map<std::string, Postings> lists;
        std::string tsv;
        std::string records;
        for (std::uint32_t document = 0; document < documents; ++document) {
            std::map<std::string, std::uint32_t> frequencies;
            const auto length = static_cast<std::uint32_t>(random.one_in(9) ? 0 : random.below(70));
            tsv += "d" + std::to_string(document) + "\t ";
            for (std::uint32_t i = 0; i < length; ++i) {
                const std::uint64_t rank = random.below(1 + random.below(random.one_in(2) ? 6 : 900));
                const std::string term = "t" + std::to_string(rank) + (rank < 6 ? "" : padding);
                ++frequencies[term];
                tsv += term + ' ';
            }
            tsv += '\n';
            for (const auto& [term, frequency] : frequencies) lists[term].emplace_back(document, frequency);
            records += document_message(document, "d" + std::to_string(document), decode_length(encode_length(length)));
        }
        std::vector<std::string> messages;
        for (const auto& [term, postings] : lists) {
            messages.push_back(list_message(term, postings, number(15, 7) + text(16, "later")));
            std::swap(messages.back(), messages[random.below(messages.size())]);
        }
        std::string file = header_message(lists.size(), documents);
        for (const std::string& message : messages) file += message;
        file += records;

        const Workshop shop;
        BuildOptions building;
        building.analyzer = "whitespace";
        building.postings = PostingsLevel::freqs;
        shop.build(tsv, building);
        ImportOptions options;
        options.analyzer = "whitespace";
        options.slice_size = std::array<std::uint64_t, 4>{200'000, 0, 1024, 20'000}[round];
        CHECK(shop.import(file, options).tallies.empty());
        const bool exports_alike = shop.exported("imported") == shop.exported("built");
        CHECK(exports_alike);
        for (const char* const model : {"bm25", "ql", "cosine", "bm25va"})
            CHECK(best(shop.path("imported"), "t0 t3 t5", model) == best(shop.path("built"), "t0 t3 t5", model));

        const std::string manifest = read_file(shop.path("imported/manifest.json"));
        options.memory = ProcessUsage::now().memory + (64 << 20);
        (void)shop.import(file, options);
        CHECK(read_file(shop.path("imported/manifest.json")) == manifest);
    }
}

TEST_CASE("an export of mpindex names its analyzer, and comes back byte for byte", "[import]") {
    const Workshop shop;
    BuildOptions options;
    options.analyzer = GENERATE("standard", "english", "simple");
    options.stopwords = GENERATE("", "none", "english");
    shop.build("a\tthe red foxes\nb\t?\nc\tfox and owl, owl\n", options);
    (void)export_index(shop.path("built"), ExportFormat::ciff, shop.path("out.ciff.gz"));
    CHECK(import_ciff(shop.path("out.ciff.gz"), shop.path("imported")).documents == 3);
    CHECK(Index(shop.path("imported")).settings().analyzer == Index(shop.path("built")).settings().analyzer);
    CHECK(shop.exported("imported") == shop.exported("built"));
    CHECK_THROWS_WITH(import_ciff(shop.path("out.ciff.gz"), shop.path("imported")), Contains("--overwrite"));
}

TEST_CASE("weights come back as weights, and take more", "[import]") {
    const Workshop shop;
    (void)test::output_of({"build", "-", "-o", shop.path("built"), "--vector-field", "v"},
                          {.input = R"({"id":"a","v":{"Fox":300,"##es":2}})"});
    (void)shop.import(shop.exported("built"));
    CHECK(shop.exported("imported") == shop.exported("built"));
    (void)test::output_of({"add", shop.path("imported"), "-"}, {.input = R"({"id":"b","v":{"Fox":7}})"});
    CHECK(best(shop.path("imported"), "Fox ##es", "") ==
          std::vector<std::pair<std::string, float>>{{"a", 302}, {"b", 7}});
}

TEST_CASE("an analyzer that the file does not tell is asked for", "[import]") {
    const Workshop shop;
    std::string notes;
    ImportOptions options;
    options.on_note = [&](const std::string& note) { notes += note; };
    (void)shop.import(small_file, options);
    CHECK_THAT(notes, Contains("--analyzer"));

    BuildOptions building;
    building.stopwords = shop.path("stop");
    File::create(building.stopwords).write("red\n");
    shop.build("a\tred fox\n", building);
    CHECK_THROWS_WITH(shop.import(shop.exported("built")), Contains("1 stop word") && Contains("--stopwords"));
    options.stopwords = building.stopwords;
    (void)shop.import(shop.exported("built"), options);
    CHECK(shop.exported("imported") == shop.exported("built"));
}

TEST_CASE("a damaged file is refused with its place, and leaves the index as it was", "[import]") {
    const Workshop shop;
    (void)shop.import(small_file);
    const std::string before = read_file(shop.path("imported/manifest.json"));
    for (std::size_t kept = 0; kept < small_file.size(); ++kept)
        CHECK_THROWS_WITH(shop.import(small_file.substr(0, kept)), Contains("in.ciff") && Contains("truncated"));

    const std::string fox = list_message("fox", {{0, 1}});
    const auto with_list = [](const std::string& list) { return header_message(1, 2) + list + two_documents; };
    const std::vector<std::pair<std::string, std::string>> cases{
        {"{\"id\":\"a\",\"contents\":\"fox\"}\n", "not CIFF"},
        {sized(number(1, 2)), "version is 2"},
        {header_message(0, 0), "no documents"},
        {header_message(0, INT32_MAX), "document 1, byte 9: the file is truncated"},
        {header_message(1, 2, number(4, 9)) + fox + two_documents, "only 1 of its index's 9 lists"},
        {small_file + small_file, "more follows"},
        {with_list(list_message("fox", {{0, 1}}, number(2, 5))), "list 1 (\"fox\"), byte 23: the list has 1 posting"},
        {with_list(list_message("fox", {{0, 1}}, number(3, 5))), "the cf is 5"},
        {with_list(list_message("fox", {{2, 1}})), "docid 2"},
        {with_list(list_message("fox", {{1, 1}, {1, 1}})), "stands twice"},
        {with_list(list_message("fox", {{1, 1}, {0, 1}})), "negative"},
        {with_list(list_message("fox", {{1, INT32_MAX}})), "docid 1 add up to more than"},
        {with_list(list_message("f\xFF", {{1, 1}})), "not UTF-8"},
        {header_message(2, 2) + fox + fox + two_documents, "(\"fox\")"},
        {header_message(3, 2) + fox + list_message("a", {{1, 1}}) + fox + two_documents, "two lists"},
        {header_message(1, 1) + fox + document_message(1, "a", 1), "docid is 1 where 0 is due"},
        {header_message(1, 1) + fox + document_message(0, "", 1), "no id"},
        {header_message(1, 1) + fox + document_message(0, std::string(9000, 'i'), 1), "more than 4,096"},
        {header_message(1, 2) + fox + document_message(0, "a", 1) + document_message(1, "a", 0), "--duplicates"}};
    for (const auto& [bytes, cause] : cases)
        CHECK_THROWS_WITH(shop.import(bytes), Contains("in.ciff") && Contains(cause));
    CHECK(read_file(shop.path("imported/manifest.json")) == before);
    CHECK(verify_index(shop.path("imported")).documents == 2);
}

TEST_CASE("what an index cannot hold is counted", "[import]") {
    const Workshop shop;
    const JobSummary summary =
        shop.import(header_message(4, 2) + list_message("", {{0, 1}}) + list_message("fox", {{0, 0}, {1, 2}}) +
                    list_message("owl", {}) + list_message(std::string(766, 'x'), {{0, 1}}) + two_documents);
    CHECK(summary.tallies ==
          std::map<std::string, std::uint64_t>{{"documents whose stated length is not the sum of their frequencies", 1},
                                               {"lists left out for a term that is empty or too long", 2},
                                               {"postings left out for a frequency of 0", 1}});
    CHECK(Index(shop.path("imported")).count({"fox"}).documents == 1);
}

TEST_CASE("the CIFF project's toy file is read, plain or compressed", "[import][optional]") {
    for (const char* const name : {"ciff/toy-complete-20200309.ciff", "ciff/toy-complete-20200309.ciff.gz"}) {
        const auto file = test::sample(name);
        if (!file) return;
        const Workshop shop;
        CHECK(import_ciff(file->string(), shop.path("imported")).tallies.empty());
        const Index index(shop.path("imported"));
        CHECK(index.stats().documents == 3);
        CHECK(index.stats().tokens == 16);
        CHECK(best(shop.path("imported"), "text", "tfidf").size() == 3);
        CHECK(best(shop.path("imported"), "veri", "bm25").at(0).first == "TREC_DOC_1");
    }
}

TEST_CASE("CACM has its published MAP after an export and an import", "[import][optional]") {
    const auto cacm = test::sample("judged/cacm");
    if (!cacm) return;
    const Workshop shop;
    BuildOptions options;
    options.inputs = {(*cacm / "cacm.tar.gz").string()};
    options.analyzer = "english";
    (void)build_index(shop.path("built"), options);
    const std::string first = shop.exported("built");
    (void)shop.import(first);
    const bool exports_alike = shop.exported("imported") == first;
    CHECK(exports_alike);

    const Index index(shop.path("imported"));
    std::string lines;
    for (const Topic& topic : read_topics((*cacm / "topics.cacm.txt").string()).topics)
        append_run_lines(lines, topic.id, index.search({topic.text, Syntax::plain}, {.k = 1000}), "imported");
    File::create(shop.path("run")).write(lines);
    const auto measured =
        evaluate(read_qrels((*cacm / "qrels.cacm.txt").string()), read_run(shop.path("run")), {.measures = {"map"}});
    CHECK(measured.value("map") == Approx(0.3123).margin(0.00005));
}

TEST_CASE("the command reads a pipe, and its index takes more documents", "[import]") {
    const Workshop shop;
    const std::string index = shop.path("imported");
    (void)test::output_of({"import", "-", "-o", index, "--analyzer", "english"}, {.input = small_file});
    (void)test::output_of({"add", index, "-"}, {.input = "c\tred foxes\n"});
    CHECK(test::output_of({"count", index, "foxes"}) == "3\n");
    CHECK_THAT(test::error_of({"import", shop.path("absent"), "-o", shop.path("other")}), Contains("absent"));
    CHECK(!fs::exists(shop.path("other")));
}
