#pragma once

#include <optional>

#include "search/proximity.hpp"
#include "search/term_matcher.hpp"

namespace mpindex {

/// A phrase occurs no more often than any of its terms, so each term, scored as the whole phrase, bounds it.
/// Positions are read only for the documents that pass all those bounds.
class PhraseMatcher final : public Matcher {
public:
    /// `lists` has an entry for each term of `phrase`.
    PhraseMatcher(const QueryNode& phrase, std::span<const TermInfo> lists, const SliceScoring& scoring);

    void restart() override;
    [[nodiscard]] std::uint64_t most_matches() const override { return lists_[0]->matcher.most_matches(); }
    [[nodiscard]] double highest() const override { return highest_; }
    [[nodiscard]] double bound(DocumentWindow window) override;
    [[nodiscard]] std::uint32_t first_from(std::uint32_t document, double floor) override;
    void collect(DocumentWindow window, double floor, Matches& out) override;
    void probe(const Matches& candidates, double floor, Found& out) override;

private:
    /// One distinct term.
    struct List {
        List(const TermInfo& term, const SliceScoring& scoring) : matcher(term, scoring), cursor(term) {}

        TermMatcher matcher;
        PostingsCursor cursor;             ///< follows the matcher, for positions
        std::vector<std::size_t> words;    ///< where the phrase has it
        std::vector<std::int64_t> shifts;  ///< of each of those from the first word of the shortest list
    };

    /// Leaves the candidates that hold the phrase, with its scores. They are known to be in the first lists.
    void verify(Matches& candidates, std::size_t known_lists, double floor);

    /// These set the candidates' scores to the phrase's frequency, and drop those where it is 0.
    void count_exact(Matches& candidates);
    void count_sloppy(Matches& candidates, ProximityFinder& finder);

    SliceScoring scoring_;
    std::vector<std::unique_ptr<List>> lists_;  // the shortest first
    std::size_t selective_lists_ = 0;  // how many of them rule out enough documents to be worth a pass of their own
    std::optional<ProximityFinder> proximity_;
    double highest_ = std::numeric_limits<double>::max();
    Found found_;
};

}  // namespace mpindex
