#include "oracle/naive_index.hpp"

#include <cmath>

#include "index/postings_cursor.hpp"
#include "index/vocabulary.hpp"
#include "mpindex/analysis.hpp"

namespace mpindex::test {
namespace {

/// For each document that has the term: its id, then as much of its frequency and positions as the index keeps.
using NaiveList = std::vector<std::pair<std::string, std::vector<std::uint32_t>>>;
using NaiveLists = std::map<std::string, NaiveList>;
using TermPositions = std::map<std::string, std::vector<std::uint32_t>>;

TermPositions positions_in(const Record& record, Analyzer& analyzer) {
    TermPositions terms;
    std::uint32_t start = 0;
    for (const std::string& field : {record.title, record.text}) {
        // A last word shows how many positions the field takes, with any stop words at its end.
        std::vector<Token> tokens = analyzer.analyze(field + " end");
        const std::uint32_t taken = tokens.back().position;
        tokens.pop_back();
        for (const Token& token : tokens) terms[token.term].push_back(start + token.position);
        if (taken > 0) start += taken + field_gap;
    }
    return terms;
}

std::vector<std::uint32_t> kept_of(std::vector<std::uint32_t> positions, PostingsLevel level) {
    if (level == PostingsLevel::positions) return positions;
    return {level == PostingsLevel::freqs ? static_cast<std::uint32_t>(positions.size()) : 1};
}

NaiveLists read_lists(const IndexReader& index, const std::map<const SliceReader*, std::vector<std::string>>& ids) {
    NaiveLists lists;
    for (Vocabulary terms(index); terms.next();) {
        for (const auto& [slice, info] : terms.entries()) {
            PostingsCursor list(info);
            for (std::uint32_t block = 0; block < list.blocks(); ++block) {
                list.load_block(block);
                for (std::uint32_t i = 0; i < list.documents().size(); ++i) {
                    if (slice->is_deleted(list.documents()[i])) continue;
                    std::vector<std::uint32_t> kept{list.frequencies()[i]};
                    if (info.level == PostingsLevel::positions) {
                        const auto positions = list.positions(i);
                        kept.assign(positions.begin(), positions.end());
                    }
                    lists[std::string(terms.term())].emplace_back(ids.at(slice).at(list.documents()[i]), kept);
                }
            }
        }
    }
    return lists;
}

bool has_stats(const DocumentStats& stats, const TermPositions& terms) {
    std::size_t length = 0;
    double squares = 0;
    for (const auto& [term, positions] : terms) {
        length += positions.size();
        squares += std::pow(1 + std::log(positions.size()), 2);
    }
    return stats.length == length && stats.distinct_terms == terms.size() &&
           std::abs(stats.cosine_norm - std::sqrt(squares)) <= 1e-5 * std::sqrt(squares);
}

}  // namespace

void check_against_naive_index(const fs::path& folder, const Corpus& corpus) {
    const IndexReader index(folder);
    const IndexSettings& settings = index.settings();
    Analyzer analyzer(settings.analyzer);
    NaiveLists expected;
    std::map<const SliceReader*, std::vector<std::string>> ids;
    auto record = corpus.begin();
    for (const SliceReader& slice : index.slices()) {
        for (std::uint32_t document = 0; document < slice.size(); ++document) {
            const std::string& id = ids[&slice].emplace_back(slice.documents().name(document).id);
            if (slice.is_deleted(document)) continue;
            if (record == corpus.end() || record->id != id) FAIL("the index has " << id << " out of place");
            const TermPositions terms = positions_in(*record, analyzer);
            for (const auto& [term, positions] : terms)
                expected[term].emplace_back(id, kept_of(positions, settings.postings));
            if (slice.find_id(id) != document) FAIL(id << " is not found by its id");
            if (!has_stats(slice.documents().stats()[document], terms)) FAIL(id << " has wrong statistics");
            const std::string text =
                record->title + (record->title.empty() || record->text.empty() ? "" : "\n") + record->text;
            if (settings.store && slice.documents().text(document) != text) FAIL(id << " has another stored text");
            ++record;
        }
    }
    REQUIRE(corpus.end() - record == 0);

    const NaiveLists found = read_lists(index, ids);
    for (const auto& [term, list] : expected) {
        if (!found.contains(term) || found.at(term) != list) FAIL("the list of \"" << term << "\" differs");
    }
    REQUIRE(found.size() == expected.size());
}

}  // namespace mpindex::test
