#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "search/query_tree.hpp"

namespace mpindex {

/// Finds where the words of a phrase stand near each other in one document.
///
/// Take a position for each word, a different one for each repeat of a word, and subtract the word's offset in the
/// phrase. The spread is the largest of these less the smallest, and they match if it is at most the slop.
class ProximityFinder {
public:
    ProximityFinder(std::span<const QueryTerm> terms, std::uint32_t slop);

    /// Gives word `word` its positions, of which there must be one, for the next `for_each_match`.
    void set_positions(std::size_t word, std::span<const std::uint32_t> positions) {
        words_[word].at = positions.data();
        words_[word].end = positions.data() + positions.size();
    }

    /// Calls `visit(spread)` for each match, from the left. No word uses a position for two matches.
    template <class Visit>
    void for_each_match(Visit visit) {
        while (part_repeats()) {
            const auto [lowest, highest] = std::ranges::minmax_element(words_, {}, &Word::start);
            const std::int64_t spread = highest->start() - lowest->start();
            const bool can_tighten = !lowest->repeated_later && lowest->at + 1 != lowest->end &&
                                     lowest->at[1] - lowest->offset <= highest->start();
            if (spread > slop_ || can_tighten) {
                if (++lowest->at == lowest->end) return;
                continue;
            }
            visit(static_cast<std::uint32_t>(spread));
            for (Word& word : words_) {
                if (++word.at == word.end) return;
            }
        }
    }

    /// Where a word stands in the match that is being visited.
    [[nodiscard]] std::uint32_t position(std::size_t word) const { return *words_[word].at; }

private:
    struct Word {
        std::int64_t offset = 0;
        std::size_t earlier = SIZE_MAX;  ///< the nearest word before it with the same term
        bool repeated_later = false;
        const std::uint32_t* at = nullptr;
        const std::uint32_t* end = nullptr;

        [[nodiscard]] std::int64_t start() const { return *at - offset; }
    };

    /// Moves each repeat of a term past the one before it. False if one runs out.
    [[nodiscard]] bool part_repeats();

    std::vector<Word> words_;
    std::int64_t slop_;
};

}  // namespace mpindex
