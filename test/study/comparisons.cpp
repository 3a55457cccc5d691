#include "codes/codes.hpp"
#include "oracle/corpus.hpp"
#include "support/program.hpp"

using namespace mpindex;

TEST_CASE("the classic strategies give the product's postings", "[strategies]") {
    const test::TempDir dir;
    test::Random random(0);
    // Spaces make each file a unit of its own, so that every rank maps some.
    for (const std::string name : {"a", "b", "c", "d"}) {
        test::Corpus corpus = test::random_corpus(random, 300, name);
        corpus[0].text += " internationalization internationalisation" + std::string(1 << 20, ' ');
        dir.write("corpus/" + name + ".jsonl", test::to_jsonl(corpus));
    }
    const int ranks = GENERATE(1, 3);
    const test::Outcome outcome =
        test::Process({BENCH_STRATEGIES, (dir.path() / "work").string(), (dir.path() / "corpus").string()}, {ranks})
            .wait();
    CAPTURE(ranks, outcome.err);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, Catch::Contains("per token") && Catch::Contains("All four give the same postings"));
}

TEST_CASE("each code gives back numbers of every width, in lists of every shape", "[codes]") {
    test::Random random(0);
    for (const std::size_t size : {0, 1, 127, 128, 129, 1000}) {
        std::vector<std::uint32_t> values(size);
        for (std::uint32_t& value : values)
            value = random.one_in(50) ? UINT32_MAX : random.below(1ULL << random.below(33));
        for (const bench::Code& code : bench::codes) {
            CAPTURE(size, code.name);
            Bytes encoded(9 * size);
            std::vector<std::uint32_t> decoded(size);
            const char* const end = code.encode(values, encoded.data());
            CHECK(code.decode(encoded.data(), decoded) - end == 0);
            CHECK(decoded == values);
        }
    }
}
