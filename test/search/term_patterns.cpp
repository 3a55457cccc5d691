#include <algorithm>
#include <catch2/catch.hpp>
#include <functional>
#include <map>
#include <regex>

#include "mpindex/error.hpp"
#include "random_corpus.hpp"
#include "search/term_pattern.hpp"
#include "support/random.hpp"

using namespace mpindex;

namespace {

/// The naive side works on ASCII, in which c and d stand for longer characters.
std::string widened(std::string_view ascii) {
    std::string text;
    for (const char letter : ascii) text += letter == 'c' ? "é" : letter == 'd' ? "𠀀" : std::string(1, letter);
    return text;
}

std::string random_letters(test::Random& random, std::string_view letters, std::size_t most) {
    std::string text;
    for (std::size_t left = 1 + random.below(most); left > 0; --left) text += random.pick(letters);
    return text;
}

std::size_t naive_edits(std::string_view one, std::string_view other) {
    if (one.empty() || other.empty()) return one.size() + other.size();
    if (one[0] == other[0]) return naive_edits(one.substr(1), other.substr(1));
    std::size_t rest = std::min({naive_edits(one.substr(1), other), naive_edits(one, other.substr(1)),
                                 naive_edits(one.substr(1), other.substr(1))});
    if (one.size() > 1 && other.size() > 1 && one[0] == other[1] && one[1] == other[0]) {
        rest = std::min(rest, naive_edits(one.substr(2), other.substr(2)));
    }
    return 1 + rest;
}

/// How often a scan from each of the pattern's starts would take the term.
std::ptrdiff_t times_found(const TermPattern& pattern, const std::string& term) {
    return std::ranges::count_if(
        pattern.starts(), [&](const std::string& start) { return term.starts_with(start) && pattern.matches(term); });
}

template <class Naive>
std::size_t compare_on_random_terms(test::Random& random, const TermPattern& pattern, Naive naive) {
    std::size_t matches = 0;
    for (int i = 0; i < 40; ++i) {
        const std::string term = random_letters(random, "abcd", 5);
        const bool expected = naive(term);
        if (times_found(pattern, widened(term)) != (expected ? 1 : 0)) FAIL("wrong for " << term);
        matches += expected;
    }
    return matches;
}

}  // namespace

TEST_CASE("a fuzzy pattern finds the terms that a naive count of edits does", "[pattern]") {
    test::Random random(0);
    std::size_t matches = 0;
    for (int round = 0; round < 300; ++round) {
        const std::string word = random_letters(random, "abcd", 5);
        const auto edits = static_cast<std::uint32_t>(random.below(3));
        CAPTURE(word, edits);
        matches += compare_on_random_terms(random, TermPattern::fuzzy(widened(word), edits),
                                           [&](const std::string& term) { return naive_edits(word, term) <= edits; });
    }
    CHECK(matches > 500);
}

TEST_CASE("wildcards and expressions find the terms that std::regex does", "[pattern]") {
    const std::array pieces{"a",  "b",    "c",    "d",         ".",         "a*", "c+",
                            "b?", "[ac]", "[^b]", "(a|ab|dc)", "(ab){1,2}", "|a", "A"};
    test::Random random(0);
    std::size_t matches = 0;
    for (int round = 0; round < 200; ++round) {
        std::string expression;
        for (std::size_t left = 1 + random.below(3); left > 0; --left) expression += random.pick(pieces);
        const bool folded = random.one_in(2);
        const std::regex naive(expression, folded ? std::regex::icase : std::regex::ECMAScript);
        CAPTURE(expression, folded);
        matches += compare_on_random_terms(random, TermPattern::regex(widened(expression), folded),
                                           [&](const std::string& term) { return std::regex_match(term, naive); });

        std::vector<TermPattern::Part> parts;
        std::string translated;
        for (std::size_t left = 1 + random.below(3); left > 0; --left) {
            const std::string text = random_letters(random, "abcd", 3).substr(1);
            parts.push_back({widened(text), random.pick(std::array{'*', '?', '\0'})});
            translated += text + (parts.back().wildcard == '*' ? ".*" : parts.back().wildcard == '?' ? "." : "");
        }
        const std::string stem = random_letters(random, "abcd", 2);
        TermPattern wildcard = TermPattern::wildcard(parts);
        wildcard.include(widened(stem));
        const std::regex with_stem(translated + '|' + stem);
        CAPTURE(translated, stem);
        matches += compare_on_random_terms(random, wildcard,
                                           [&](const std::string& term) { return std::regex_match(term, with_stem); });
    }
    CHECK(matches > 500);
}

TEST_CASE("patterns match the documents that a scan finds, over slices and deletions", "[pattern]") {
    const test::RandomCorpus& corpus = test::shared_corpus();
    std::map<int, std::vector<std::size_t>> documents_by_word;
    for (std::size_t i = 0; i < corpus.documents.size(); ++i) {
        for (const std::vector<int>& field : corpus.documents[i].fields) {
            for (const int word : field) documents_by_word[word].push_back(i);
        }
    }
    documents_by_word.erase(0);
    const auto check = [&](const std::string& query, const std::function<bool(const std::string&)>& is_wanted) {
        std::vector<bool> matches(corpus.documents.size());
        for (const auto& [word, documents] : documents_by_word) {
            if (!is_wanted(test::spell(word))) continue;
            for (const std::size_t document : documents) matches[document] = true;
        }
        std::vector<std::string> live;
        for (std::size_t i = 0; i < matches.size(); ++i) {
            if (matches[i] && !corpus.documents[i].deleted) live.push_back(corpus.documents[i].id);
        }
        CAPTURE(query);
        CHECK(corpus.whole.count({query}).documents == static_cast<std::uint64_t>(std::ranges::count(matches, true)));
        CHECK((corpus.holed.count({query}, SIZE_MAX).ids == live));
        CHECK_FALSE(live.empty());
    };
    test::Random random(0);
    for (int round = 0; round < 5; ++round) {
        const std::string word = test::spell(10 + static_cast<int>(random.below(30)));
        const std::string end = word.substr(word.size() - 1);
        const auto like = [](const std::string& expression) {
            return [naive = std::regex(expression)](const std::string& term) { return std::regex_match(term, naive); };
        };
        check('*' + end, like(".*" + end));
        check(word.substr(0, 1) + '?' + end + '*', like(word.substr(0, 1) + '.' + end + ".*"));
        check('/' + word + "|.[12]+/", like(word + "|.[12]+"));
        check(word + "~1", [&](const std::string& term) { return naive_edits(word, term) <= 1; });
    }
}

TEST_CASE("a pattern scans no more of the dictionary than its literal start", "[pattern]") {
    CHECK(TermPattern::regex("Kern[ae]l", true).starts()[0] == "kern");
    CHECK(TermPattern::wildcard(std::vector<TermPattern::Part>{{"a.", '?'}, {"b"}}).starts()[0] == "a.");
    CHECK_THROWS_WITH(TermPattern::regex("(a", true), Catch::Contains("missing )"));
    CHECK_THROWS_WITH(TermPattern::regex("\\pL{999}", true), Catch::Contains("at most 100,000 steps"));
}
