#include "update/fixture_recipes.hpp"

#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>
#include <functional>

#include "index/manifest.hpp"

namespace mpindex::test {
namespace {

/// Long enough for full blocks of postings and positions, with patches, in a slice.
Corpus flat_fixture_corpus() {
    Corpus corpus;
    for (int i = 0; i < 400; ++i) {
        std::string text = fmt::format("The heron{0} saw {1} otters and the otter{2} saw herons", i % 3, i, i % 17);
        for (int word = 0; word < i % 50 / 49 * 300; ++word) text += " reeds";
        corpus.push_back(
            {fmt::format("doc{}", i), i % 40 == 5 ? "" : text + " saw café", i % 9 == 0 ? "River notes" : ""});
    }
    return corpus;
}

/// Each column has holes, and the ids are long and do not count upwards.
Corpus field_fixture_corpus(int documents) {
    Corpus corpus;
    for (int i = 0; i < documents; ++i) {
        Record& record = corpus.emplace_back();
        record.id = fmt::format("https://example.org/river/{}", 7 * i);
        record.text = fmt::format("The heron{} saw otter{} and saw reeds", i % 3, i % 17);
        if (i % 4 != 0) record.title = fmt::format("Otter{} notes", i % 5);
        if (i % 10 != 0) record.language = i % 3 == 0 ? "de" : "en";
        if (i % 6 == 0) record.tags = {"bird", fmt::format("Pond {}", i % 4)};
        if (i % 7 != 0) record.score = (i - 100) / 4.0;
        if (i % 11 != 0) record.time = std::int64_t{i - 20} * 86'400;
    }
    return corpus;
}

/// One list has a full block that is too thin for a bit set, and one long gap in it.
Corpus weight_fixture_corpus() {
    Corpus corpus;
    for (std::uint32_t i = 0; i < 1200; ++i) {
        Record& record = corpus.emplace_back(fmt::format("w{:04}", i));
        record.vector = {{fmt::format("##{}", i % 5), 1 + i % 90}};
        if (i % 8 == 1 && (i < 400 || i > 500)) record.vector->emplace_back("heron", i == 801 ? 9000 : 1 + i % 13);
    }
    return corpus;
}

Corpus german_fixture_corpus() {
    return {{"eins", "Ein Haus"},
            {"zwei", "Die Reiher stehen an den Flüssen"},
            {"drei", "Der Otter schwimmt im Fluß"},
            {"vier", "Häuser und Straßen am Ufer"},
            {"fünf", "Noch ein Haus"}};
}

std::vector<FixtureRecipe> all_fixture_recipes() {
    const Words flat_questions{"search otter16 heron2 33", "search +reeds -heron1", "count NOT heron0",
                               "postings otter16"};
    const auto flat = [&](const std::string& level, const std::string& analyzer) {
        return FixtureRecipe{level,
                             flat_fixture_corpus(),
                             {"--postings", level, "--analyzer", analyzer, "--slice-size=24000"},
                             flat_questions};
    };
    FixtureRecipe positions = flat("positions", "english");
    positions.options.emplace_back("--store");
    positions.questions.emplace_back(R"(search "otter3 saw herons")");
    positions.has_fixed_bytes = false;

    const FixtureRecipe imported{.name = "imported",
                                 .corpus = flat_fixture_corpus(),
                                 .options = {"--postings=freqs", "--analyzer=whitespace"},
                                 .questions = flat_questions,
                                 .is_imported = true};

    const FixtureRecipe fields{
        "fields",
        field_fixture_corpus(300),
        arguments_of(Shape::fields),
        {"search title:otter3 otter3", R"(count "saw reeds")", "count language:de", R"(count tags:"Pond 2")",
         "count score:[-1 TO 1]", "count time:1969", "count NOT time:*"}};
    FixtureRecipe records{"records", field_fixture_corpus(40), fields.options, {"get https://example.org/river/7"}};
    records.options.emplace_back("--store-records");
    records.has_fixed_bytes = false;

    return {flat("docs", "english"),
            flat("freqs", "whitespace"),
            positions,
            imported,
            fields,
            records,
            {"weights", weight_fixture_corpus(), {"--vector-field=vector"}, {"search heron ##1", "count heron"}},
            {.name = "german",
             .corpus = german_fixture_corpus(),
             .options = {"--language=de"},
             .questions = {"search Fluss", "search Haus", "count die"},
             .has_fixed_bytes = false,
             .needs_snowball = true}};
}

}  // namespace

void FixtureRecipe::build(const fs::path& index) const {
    const TempDir dir;
    const std::string input = dir.write("corpus.jsonl", to_jsonl(corpus) + "{\"id\":\n").string();
    const std::string built = (is_imported ? dir.path() / "built" : index).string();
    Words command{"build", input, "-o", built, "--partitions=2", "--on-error=skip"};
    command.append_range(options);
    output_of(command);
    if (is_imported) {
        const std::string ciff = (dir.path() / "corpus.ciff").string();
        output_of({"export", built, "--to=ciff", "-o", ciff});
        output_of({"import", ciff, "-o", index.string(), "--partitions=2"});
    }
    output_of({"delete", index.string(), corpus.front().id, corpus.back().id});
    fs::remove(index / build_log_name);
}

std::span<const FixtureRecipe> fixture_recipes() {
    static const std::vector<FixtureRecipe> recipes = [] {
        std::vector<FixtureRecipe> all = all_fixture_recipes();
#ifndef MPINDEX_HAS_SNOWBALL
        std::erase_if(all, std::mem_fn(&FixtureRecipe::needs_snowball));
#endif
        return all;
    }();
    return recipes;
}

std::string answers_to(const Words& questions, const fs::path& index) {
    std::string answers;
    for (const std::string& question : questions) {
        const std::size_t space = question.find(' ');
        answers += "$ " + question + "\n";
        answers += output_of({question.substr(0, space), index.string(), question.substr(space + 1)});
    }
    return answers;
}

}  // namespace mpindex::test
