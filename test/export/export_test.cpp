#include "mpindex/export.hpp"

#include <fmt/core.h>

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <catch2/catch.hpp>
#include <sstream>

#include "export/formats.hpp"
#include "input/stream/read_text.hpp"
#include "mpindex/build.hpp"
#include "mpindex/index.hpp"
#include "support/files.hpp"
#include "support/program.hpp"
#include "support/random.hpp"
#include "support/skip.hpp"

using namespace mpindex;

namespace {

/// Pairs of document and frequency.
using Postings = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

/// What every export holds.
struct Contents {
    std::vector<std::string> ids;
    std::vector<std::uint64_t> lengths;
    std::vector<std::pair<std::string, Postings>> terms;

    bool operator==(const Contents&) const = default;
};

/// One protobuf message, decoded without the product's code.
struct Proto {
    explicit Proto(std::string_view bytes) {
        while (!bytes.empty()) {
            const std::uint64_t key = take_varint(bytes);
            if (key % 8 == 0) {
                numbers.at(key / 8) = take_varint(bytes);
            } else {
                texts.at(key / 8).push_back(take(bytes, key % 8 == 1 ? 8 : take_varint(bytes)));
            }
        }
    }

    static std::string_view take(std::string_view& bytes, std::size_t size) {
        const std::string_view taken = bytes.substr(0, size);
        bytes = bytes.substr(size);
        return taken;
    }
    static std::uint64_t take_varint(std::string_view& bytes) {
        const std::uint64_t byte = static_cast<unsigned char>(take(bytes, 1).front());
        return byte < 128 ? byte : byte - 128 + 128 * take_varint(bytes);
    }
    static Proto take_message(std::string_view& bytes) { return Proto(take(bytes, take_varint(bytes))); }

    std::array<std::uint64_t, 9> numbers{};
    std::array<std::vector<std::string_view>, 9> texts;
};

Contents read_ciff(std::string_view bytes) {
    Contents contents;
    const Proto header = Proto::take_message(bytes);
    std::uint64_t tokens = 0;
    bool counts_agree = true;
    for (std::uint64_t i = 0; i < header.numbers[2]; ++i) {
        const Proto list = Proto::take_message(bytes);
        Postings postings;
        std::uint64_t occurrences = 0;
        for (const std::string_view field : list.texts[4]) {
            const Proto posting(field);
            postings.emplace_back((postings.empty() ? 0 : postings.back().first) + posting.numbers[1],
                                  posting.numbers[2]);
            occurrences += posting.numbers[2];
        }
        counts_agree &= list.numbers[2] == postings.size() && list.numbers[3] == occurrences;
        tokens += occurrences;
        contents.terms.emplace_back(list.texts[1].at(0), postings);
    }
    for (std::uint64_t i = 0; i < header.numbers[3]; ++i) {
        const Proto record = Proto::take_message(bytes);
        counts_agree &= record.numbers[1] == i;
        contents.ids.emplace_back(record.texts[2].at(0));
        contents.lengths.push_back(record.numbers[3]);
    }
    CHECK(counts_agree);
    CHECK(bytes.empty());
    CHECK(header.numbers == std::array<std::uint64_t, 9>{0, 1, contents.terms.size(), contents.ids.size(),
                                                         contents.terms.size(), contents.ids.size(), tokens});
    return contents;
}

/// What protoc prints for a CIFF file, without the description; nothing where protoc is not installed.
std::optional<std::string> decoded_by_protoc(std::string_view bytes) {
    const test::TempDir dir;
    const fs::path schema = dir.write("ciff.proto", R"(syntax = "proto3";
        message Header {
            int32 version = 1; int32 lists = 2; int32 documents = 3; int32 all_lists = 4; int32 all_documents = 5;
            int64 tokens = 6; double mean_length = 7; string description = 8;
        }
        message Posting { int32 gap = 1; int32 tf = 2; }
        message List { string term = 1; int64 df = 2; int64 cf = 3; repeated Posting posting = 4; }
        message Document { int32 number = 1; string id = 2; int32 length = 3; }
        message File { Header header = 1; repeated List list = 2; repeated Document document = 3; })");

    // A message after its size lacks only a key to be a field of File.
    std::string file;
    std::uint64_t lists = 0;
    for (std::uint64_t number = 0; !bytes.empty(); ++number) {
        const char* const start = bytes.data();
        const Proto message = Proto::take_message(bytes);
        if (number == 0) lists = message.numbers[2];
        file += static_cast<char>((number == 0 ? 1 : number <= lists ? 2 : 3) << 3 | 2);
        file.append(start, bytes.data());
    }
    test::Outcome outcome =
        test::Process({"protoc", "--decode=File", "-I" + dir.path().string(), schema.string()}, {.input = file}).wait();
    if (outcome.status == 127) {
        test::skip("protoc is not installed");
        return std::nullopt;
    }
    CAPTURE(outcome.err);
    REQUIRE(outcome.status == 0);
    const std::size_t description = outcome.out.find("  description:");
    return outcome.out.erase(description, outcome.out.find('\n', description) + 1 - description);
}

/// The lists as protoc prints them, which leaves out a zero.
std::string protoc_lists(const Contents& contents) {
    std::string text;
    for (const auto& [term, postings] : contents.terms) {
        std::string fields;
        std::uint64_t previous = 0;
        std::uint64_t occurrences = 0;
        for (const auto& [document, count] : postings) {
            const std::uint64_t gap = document - std::exchange(previous, document);
            fields += fmt::format("  posting {{\n{}    tf: {}\n  }}\n",
                                  gap > 0 ? fmt::format("    gap: {}\n", gap) : "", count);
            occurrences += count;
        }
        text += fmt::format("list {{\n  term: \"{}\"\n  df: {}\n  cf: {}\n{}}}\n", term, postings.size(), occurrences,
                            fields);
    }
    return text;
}

Contents read_pisa(const std::string& stem) {
    const auto sequences = [&](const char* suffix) {
        const std::string bytes = read_file(stem + suffix);
        std::vector<std::vector<std::uint64_t>> all;
        for (std::string_view rest = bytes; !rest.empty();) {
            all.emplace_back(load<std::uint32_t>(Proto::take(rest, 4).data()));
            for (std::uint64_t& value : all.back()) value = load<std::uint32_t>(Proto::take(rest, 4).data());
        }
        return all;
    };
    const auto lines = [&](const char* suffix) {
        std::istringstream text(read_file(stem + suffix));
        std::vector<std::string> all;
        for (std::string line; std::getline(text, line);) all.push_back(line);
        return all;
    };
    Contents contents{lines(".documents"), sequences(".sizes").at(0)};
    const auto docs = sequences(".docs");
    const auto freqs = sequences(".freqs");
    for (const std::string& term : lines(".terms")) {
        const std::size_t number = contents.terms.size();
        Postings& postings = contents.terms.emplace_back(term, Postings()).second;
        for (const std::uint64_t document : docs.at(number + 1))
            postings.emplace_back(document, freqs.at(number).at(postings.size()));
    }
    CHECK(docs.at(0) == std::vector<std::uint64_t>{contents.ids.size()});
    CHECK(docs.size() == contents.terms.size() + 1);
    CHECK(freqs.size() == contents.terms.size());
    return contents;
}

std::string hadoop_text(const Contents& contents) {
    std::string text;
    for (const auto& [term, postings] : contents.terms) {
        text += term + '\t';
        for (const auto& [document, count] : postings) text += fmt::format("{}:{};", contents.ids[document], count);
        text += '\n';
    }
    return text;
}

/// An index to be built and exported.
struct Workspace {
    Workspace() { options.analyzer = "whitespace"; }

    void build(std::string_view tsv) {
        options.inputs = {dir.write("corpus.tsv", tsv).string()};
        build_index(index, options);
    }

    [[nodiscard]] std::string exported(ExportFormat format, const std::string& name = "out") const {
        export_index(index, format, (dir.path() / name).string());
        return read_file(dir.path() / name);
    }

    void check_all_formats(const Contents& expected) const {
        // In parentheses, so that a failure does not print whole indexes.
        CHECK((read_ciff(exported(ExportFormat::ciff)) == expected));
        CHECK((exported(ExportFormat::hadoop) == hadoop_text(expected)));
        const ExportSummary summary = export_index(index, ExportFormat::pisa, out);
        CHECK((read_pisa(out) == expected));
        CHECK(summary.documents == expected.ids.size());
        CHECK(summary.terms == expected.terms.size());
    }

    test::TempDir dir;
    std::string index = (dir.path() / "index").string();
    std::string out = (dir.path() / "out").string();
    BuildOptions options;
};

}  // namespace

TEST_CASE("the Hadoop export has a line for each term", "[export]") {
    Workspace work;
    work.build("T0\tit is what it is\nT1\twhat is it\nT2\tit is a banana\n");
    CHECK(work.exported(ExportFormat::hadoop) ==
          "a\tT2:1;\nbanana\tT2:1;\nis\tT0:2;T1:1;T2:1;\nit\tT0:2;T1:1;T2:1;\nwhat\tT0:1;T1:1;\n");
}

TEST_CASE("awkward ids are escaped for Hadoop, kept for CIFF and refused for PISA", "[export]") {
    Workspace work;
    work.options.inputs = {work.dir.write("c.jsonl", R"({"id":"a;b:5%\n\u009b©","contents":"50%;\u0001"})").string()};
    build_index(work.index, work.options);
    CHECK(work.exported(ExportFormat::hadoop) == "50%25%3B%01\ta%3Bb:5%25%0A%C2%9B©:1;\n");
    CHECK(read_ciff(work.exported(ExportFormat::ciff)).ids == std::vector<std::string>{"a;b:5%\n\u009b©"});

    const fs::path older = work.dir.write("pisa/x.docs", "older");
    CHECK_THROWS_WITH(export_index(work.index, ExportFormat::pisa, (work.dir.path() / "pisa/x").string()),
                      Catch::Contains("cannot hold the id"));
    CHECK(read_file(older) == "older");
    CHECK(std::distance(fs::directory_iterator(older.parent_path()), {}) == 1);
}

TEST_CASE("the toy collection gives the published CIFF file, but for the description", "[export][optional]") {
    const auto published = test::sample("ciff/toy-complete-20200309.ciff");
    const auto collection = test::sample("trec/collection2");
    if (!published || !collection) return;
    Workspace work;
    work.options.analyzer = "english";
    work.options.inputs = {(*collection / "trec2").string(), (*collection / "trec1").string()};
    work.options.input.text_fields = {"TEXT", "HEADLINE", "TITLE", "HL", "HEAD", "TTL", "DD", "DATE", "LP", "LEADPARA"};
    build_index(work.index, work.options);
    const auto without_description = [](std::string_view bytes) {
        Proto header = Proto::take_message(bytes);
        return std::tuple(header.numbers, std::string(header.texts[7].at(0)), std::string(bytes));
    };
    const std::string exported = work.exported(ExportFormat::ciff);
    CHECK(without_description(exported) == without_description(read_file(*published)));
    if (const auto decoded = decoded_by_protoc(exported)) {
        CHECK_THAT(*decoded, Catch::Contains("term: \"text\"") && Catch::Contains("id: \"WSJ_1\""));
        CHECK(*decoded == decoded_by_protoc(read_file(*published)).value_or(""));
    }
}

TEST_CASE("CACM reads back from every export as the index has it", "[export][optional]") {
    const auto archive = test::sample("judged/cacm/cacm.tar.gz");
    if (!archive) return;
    Workspace work;
    work.options.analyzer = "english";
    work.options.inputs = {archive->string()};
    build_index(work.index, work.options);
    const Index index(work.index);
    Contents expected;
    for (DocumentNumber document = 0; document < 3204; ++document) expected.ids.push_back(index.origin(document).id);
    expected.lengths.resize(expected.ids.size());
    index.terms("", [&](const TermCounts& term) {
        Postings& postings = expected.terms.emplace_back(term.term, Postings()).second;
        index.postings(term.term, [&](const Posting& posting) {
            postings.emplace_back(posting.document, posting.frequency);
            expected.lengths[posting.document] += posting.frequency;
        });
    });
    REQUIRE(expected.terms.size() == 14'363);
    work.check_all_formats(expected);

    const std::string plain = work.exported(ExportFormat::ciff);
    CHECK(work.exported(ExportFormat::ciff, "out.gz").starts_with("\x1F\x8B"));
    CHECK((read_text_file(work.out + ".gz") == plain));
    if (auto decoded = decoded_by_protoc(plain)) {
        std::erase(*decoded, '\\');  // it escapes apostrophes
        CHECK(decoded->find(protoc_lists(expected) + "document {") != std::string::npos);
    }
}

TEST_CASE("exported lengths are exact", "[export]") {
    Workspace work;
    std::string text;
    for (int i = 0; i < 1001; ++i) text += "x ";
    work.build("a\t" + text + "\nb\t\nc\ty\n");
    work.check_all_formats({{"a", "b", "c"}, {1001, 0, 1}, {{"x", {{0, 1001}}}, {"y", {{2, 1}}}}});
}

TEST_CASE("an export holds just the surviving documents of all slices", "[export]") {
    const unsigned round = GENERATE(0U, 1U, 2U, 3U);
    test::Random random(round);
    // The last two rounds have a list too long for CIFF's buffer, and no survivor.
    const std::vector<std::size_t> slice_sizes =
        round == 2 ? std::vector<std::size_t>{80'000} : std::vector<std::size_t>{700, 1, 130};
    const std::uint64_t deletion_odds = std::array{2U, 300U, 20U, 1U}[round];
    Workspace work;
    Contents expected;
    std::map<std::string, Postings> terms;
    std::vector<std::string> deleted;
    std::size_t number = 0;
    for (const std::size_t size : slice_sizes) {
        const bool first = number == 0;
        std::string tsv;
        for (std::size_t i = 0; i < size; ++i) {
            std::map<std::string, std::uint64_t> counts{{"all", 1}};
            while (!random.one_in(round == 2 ? 1 : 5))
                counts[fmt::format("w{}", random.below(1 + random.below(400)))] += 1 + random.below(200);
            const std::string id = fmt::format("d{}", number++);
            tsv += id + '\t';
            std::uint64_t length = 0;
            for (const auto& [word, count] : counts) {
                for (std::uint64_t k = 0; k < count; ++k, ++length) tsv += word + ' ';
            }
            tsv += '\n';
            if (random.one_in(deletion_odds)) {
                deleted.push_back(id);
                continue;
            }
            for (const auto& [word, count] : counts) terms[word].emplace_back(expected.ids.size(), count);
            expected.ids.push_back(id);
            expected.lengths.push_back(length);
        }
        work.options.inputs = {work.dir.write(fmt::format("{}.tsv", number), tsv).string()};
        first ? build_index(work.index, work.options) : add_documents(work.index, work.options);
    }
    if (!deleted.empty()) delete_documents(work.index, deleted);
    expected.terms.assign(terms.begin(), terms.end());
    work.check_all_formats(expected);
}

TEST_CASE("an index that a format cannot hold is refused before anything is written", "[export]") {
    Workspace work;
    SECTION("too many documents") {
        work.build("a\tx\n");
        const Watch unwatched;
        Meter meter(unwatched);
        Manifest manifest = read_manifest(work.index);
        manifest.slices[0].counts.documents = std::uint64_t{1} << 31;
        CHECK_THROWS_WITH(write_ciff(LiveIndex(IndexReader(work.index, manifest), 0, meter), work.out),
                          Catch::Contains("2,147,483,648 documents") && Catch::Contains("32-bit"));
        manifest.slices.push_back(manifest.slices[0]);
        CHECK_THROWS_WITH(write_pisa(LiveIndex(IndexReader(work.index, manifest), 0, meter), work.out),
                          Catch::Contains("4,294,967,296 documents"));
    }
    SECTION("no frequencies") {
        work.options.postings = PostingsLevel::docs;
        work.build("a\tx\n");
        CHECK_THROWS_WITH(work.exported(ExportFormat::ciff), Catch::Contains("--postings freqs"));
    }
    SECTION("PISA on standard output") {
        work.build("a\tx\n");
        CHECK_THROWS_AS(export_index(work.index, ExportFormat::pisa, "-"), UsageError);
    }
    CHECK_FALSE(fs::exists(work.out));
}
