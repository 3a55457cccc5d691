#pragma once

#include "index/postings_cursor.hpp"
#include "search/matcher.hpp"
#include "search/model.hpp"

namespace mpindex {

/// How the postings of one term or phrase are scored in one slice.
struct SliceScoring {
    FieldLengths lengths;
    std::uint32_t slice_size = 0;
    const Scorer* scorer = nullptr;
    bool has_bounds = false;
    bool counts = false;  ///< without a scorer: whether a term scores its frequency, or 0

    /// Replaces the frequencies in `matches` by scores.
    void score(Matches& matches) const;
};

class TermMatcher final : public Matcher {
public:
    TermMatcher(const TermInfo& term, const SliceScoring& scoring);

    void restart() override { cursor_.restart(); }
    [[nodiscard]] std::uint64_t most_matches() const override { return cursor_.term().documents; }
    [[nodiscard]] double highest() const override { return highest_; }
    [[nodiscard]] double bound(DocumentWindow window) override;
    [[nodiscard]] std::uint32_t first_from(std::uint32_t document, double floor) override;
    void collect(DocumentWindow window, double floor, Matches& out) override;
    void probe(const Matches& candidates, double floor, Found& out) override;

private:
    struct Probe;

    [[nodiscard]] double block_bound();
    void append_postings(std::uint32_t from, std::uint32_t to, double floor, Matches& out);
    void choose_visits(const Matches& candidates, double floor, Probe& probe);

    PostingsCursor cursor_;
    SliceScoring scoring_;
    bool sparse_;  // a block usually reaches over more than a window
    double highest_ = 0;
    std::uint32_t bounded_block_ = UINT32_MAX;
    double block_bound_ = 0;
};

}  // namespace mpindex
