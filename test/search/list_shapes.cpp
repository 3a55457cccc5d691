// Codes and matchers choose their way by a list's length and density, so each term here has a list of another shape.

#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <functional>
#include <ranges>

#include "mpindex/index.hpp"
#include "mpindex/writing.hpp"
#include "support/files.hpp"
#include "support/random.hpp"

using namespace mpindex;

namespace {

constexpr std::uint32_t shaped_documents = 70'000;

/// A term's frequency in a document, given its number.
using ListShape = std::function<std::size_t(std::uint32_t)>;

std::vector<ListShape> list_shapes(test::Random& random) {
    std::vector<ListShape> shapes{
        [](std::uint32_t) { return 1; },
        [&](std::uint32_t) { return random.one_in(300) ? 0 : 1; },
        [&](std::uint32_t number) { return number / 700 % 9 == 0 || random.one_in(400); },
        [](std::uint32_t number) { return number < 200 || number >= shaped_documents - 200; },
        [&](std::uint32_t) { return random.one_in(60) ? 1 + random.below(random.one_in(100) ? 2000 : 20) : 0; },
    };
    for (const unsigned gap : {2, 5, 12, 40, 100}) {
        shapes.emplace_back([&, gap](std::uint32_t) { return random.one_in(gap) ? 1 + random.below(3) / 2 : 0; });
    }
    // Lists that end at, just before and just after the end of a block.
    for (const unsigned size : {1, 127, 128, 129, 255, 256, 257, 512}) {
        shapes.emplace_back([size](std::uint32_t number) { return number % 131 == 7 && number / 131 < size; });
    }
    return shapes;
}

struct ShapedPosting {
    std::uint32_t document = 0;
    std::vector<std::uint32_t> positions;

    bool operator==(const ShapedPosting&) const = default;
};

/// Term `t3` has list 3. A document's id is its number, in five digits.
struct ShapedCorpus {
    explicit ShapedCorpus(test::Random& random) {
        const std::vector<ListShape> shapes = list_shapes(random);
        lists.resize(shapes.size());
        std::vector<std::size_t> words;
        for (std::uint32_t number = 0; number < shaped_documents; ++number) {
            words.clear();
            for (std::size_t term = 0; term < shapes.size(); ++term) {
                if (const std::size_t frequency = shapes[term](number)) {
                    lists[term].push_back({number, {}});
                    words.insert(words.end(), frequency, term);
                }
            }
            for (std::size_t i = 1; i < words.size(); ++i) std::swap(words[i], words[random.below(i + 1)]);
            lines += fmt::format("{:05}\t", number);
            for (std::uint32_t position = 0; position < words.size(); ++position) {
                lists[words[position]].back().positions.push_back(position);
                lines += 't' + std::to_string(words[position]) + ' ';
            }
            lines += '\n';
        }
    }

    /// By document.
    [[nodiscard]] std::vector<unsigned> frequencies(std::size_t term) const {
        std::vector<unsigned> all(shaped_documents);
        for (const ShapedPosting& each : lists[term]) all[each.document] = static_cast<unsigned>(each.positions.size());
        return all;
    }

    [[nodiscard]] MatchCount phrase(std::size_t first, std::size_t second) const {
        MatchCount count;
        auto other = lists[second].begin();
        for (const ShapedPosting& one : lists[first]) {
            while (other != lists[second].end() && other->document < one.document) ++other;
            if (other == lists[second].end() || other->document != one.document) continue;
            std::uint64_t found = 0;
            for (const std::uint32_t at : one.positions) found += std::ranges::binary_search(other->positions, at + 1);
            count.documents += found > 0;
            count.occurrences += found;
        }
        return count;
    }

    std::vector<std::vector<ShapedPosting>> lists;
    std::string lines;
};

void check_shaped_postings(const Index& index, const ShapedCorpus& corpus) {
    for (const auto& [term, expected] : std::views::enumerate(corpus.lists)) {
        CAPTURE(term);
        std::vector<ShapedPosting> listed;
        index.postings(fmt::format("t{}", term), [&](const Posting& posting) {
            listed.push_back({static_cast<std::uint32_t>(std::stoul(std::string(posting.id))),
                              {posting.positions.begin(), posting.positions.end()}});
        });
        REQUIRE((listed == expected));
    }
}

void check_shaped_query(test::Random& random, const Index& index, const ShapedCorpus& corpus) {
    const std::size_t first = random.below(corpus.lists.size());
    const std::size_t second = (first + 1 + random.below(corpus.lists.size() - 1)) % corpus.lists.size();
    CAPTURE(first, second);
    REQUIRE((index.count({fmt::format("t{} t{}", first, second), Syntax::phrase}) == corpus.phrase(first, second)));

    const std::string_view signs = random.pick(std::array{"  ", "  ", "++", "+ ", "+-"});
    const Query query{fmt::format("{}t{}^3 {}t{}", signs[0], first, signs[1], second)};
    CAPTURE(query.text);
    const std::vector<unsigned> one = corpus.frequencies(first);
    const std::vector<unsigned> other = corpus.frequencies(second);
    std::vector<std::pair<int, std::uint32_t>> matches;  // the negated dot product, and the document
    for (std::uint32_t number = 0; number < shaped_documents; ++number) {
        const bool fails = (signs[0] == '+' && one[number] == 0) || signs[1] == (other[number] > 0 ? '-' : '+');
        const auto product = static_cast<int>(3 * one[number] + other[number]);
        if (!fails && product > 0) matches.emplace_back(-product, number);
    }
    REQUIRE(index.count(query).documents == matches.size());

    const std::size_t k = std::min<std::size_t>(matches.size(), random.pick(std::array{1, 10, 1000}));
    std::ranges::partial_sort(matches, matches.begin() + static_cast<std::ptrdiff_t>(k));
    matches.resize(k);
    std::vector<std::pair<int, std::uint32_t>> best;
    for (const Hit& hit : index.search(query, {k, {"impact"}})) best.emplace_back(-hit.score, std::stoul(hit.id));
    REQUIRE(best == matches);
    REQUIRE((index.search(query, {k, {"bm25"}}) == index.search(query, {k, {"bm25"}, true})));
}

}  // namespace

TEST_CASE("dense and sparse lists of many blocks answer as a scan does, with deletions and compacted", "[shapes]") {
    test::Random random(0);
    const test::TempDir dir;
    const std::string folder = (dir.path() / "index").string();
    ShapedCorpus corpus(random);
    const auto check = [&](const char* step) {
        CAPTURE(step);
        const Index index(folder);
        check_shaped_postings(index, corpus);
        for (int round = 0; round < 50; ++round) check_shaped_query(random, index, corpus);
    };
    BuildOptions options;
    options.inputs = {dir.write("shapes.tsv", corpus.lines).string()};
    build_index(folder, options);
    check("built");

    std::vector<bool> is_deleted(shaped_documents);
    std::vector<std::string> ids;
    for (std::uint32_t number = 0; number < shaped_documents; ++number) {
        is_deleted[number] = number / 2000 == 9 || number + 1 == shaped_documents || random.one_in(30);
        if (is_deleted[number]) ids.push_back(fmt::format("{:05}", number));
    }
    for (auto& list : corpus.lists) {
        std::erase_if(list, [&](const ShapedPosting& each) { return is_deleted[each.document]; });
    }
    delete_documents(folder, ids);
    check("deleted");
    compact_index(folder);
    check("compacted");
}
