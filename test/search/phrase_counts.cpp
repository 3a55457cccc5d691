#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <catch2/catch.hpp>

#include "mpindex/build.hpp"
#include "mpindex/index.hpp"
#include "support/files.hpp"
#include "support/random.hpp"

using namespace mpindex;

TEST_CASE("phrases are counted as a scan counts them where positions fill many blocks", "[phrase]") {
    test::Random random(0);
    // Each letter is half as common as the one before, and a few documents are long.
    const auto letters = [&](std::uint64_t count) {
        std::string text(count, 'a');
        for (char& letter : text) {
            while (letter < 'k' && random.one_in(2)) ++letter;
        }
        return text;
    };
    std::vector<std::string> documents;
    std::string lines;
    while (documents.size() < 1500) {
        documents.push_back(letters(1 + random.below(random.one_in(40) ? 3000 : 30)));
        lines += fmt::format("d{}\t{}\n", documents.size(), fmt::join(documents.back(), " "));
    }
    const test::TempDir dir;
    BuildOptions options;
    options.inputs = {dir.write("letters.tsv", lines).string()};
    build_index((dir.path() / "index").string(), options);
    const Index index((dir.path() / "index").string());

    for (int round = 0; round < 120; ++round) {
        std::string phrase = letters(2 + random.below(4));
        if (random.one_in(2)) phrase[random.below(phrase.size())] = static_cast<char>('a' + random.below(11));
        MatchCount expected;
        for (const std::string& document : documents) {
            expected.documents += document.contains(phrase) ? 1 : 0;
            for (std::size_t at = 0; (at = document.find(phrase, at)) != std::string::npos; ++at)
                ++expected.occurrences;
        }
        const Query query{fmt::format("{}", fmt::join(phrase, " ")), Syntax::phrase};
        CAPTURE(query.text);
        const MatchCount count = index.count(query);
        CHECK(count.documents == expected.documents);
        CHECK(count.occurrences == expected.occurrences);
        CHECK(index.search(query) == index.search(query, {.exhaustive = true}));
    }
}
