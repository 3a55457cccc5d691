#pragma once

#include <memory>
#include <vector>

#include "search/accumulator.hpp"
#include "search/query_tree.hpp"

namespace mpindex {

/// Block-max MaxScore. In each window, the last clauses, whose bounds together stay below the floor, cannot make a
/// match alone; they are only asked about the documents that the first ones bring, while those can still reach it.
///
/// Scores are always added in the order of the clauses, so no sum depends on what was skipped.
class GroupMatcher final : public Matcher {
public:
    struct Clause {
        std::unique_ptr<Matcher> matcher;
        ClauseRole role = ClauseRole::optional;
        double bound = 0;
        double rest = 0;  ///< the sum of the bounds of the clauses after it
    };

    /// The clauses must be in order of role, with the rarest first for speed, and the first must not be excluded.
    /// No group inside this one may have the same accumulator.
    GroupMatcher(std::vector<Clause> clauses, Accumulator& accumulator);

    void restart() override;
    [[nodiscard]] std::uint64_t most_matches() const override;
    [[nodiscard]] double highest() const override { return highest_; }
    [[nodiscard]] double bound(DocumentWindow window) override;
    [[nodiscard]] std::uint32_t first_from(std::uint32_t document, double floor) override;
    void collect(DocumentWindow window, double floor, Matches& out) override;
    void probe(const Matches& candidates, double floor, Found& out) override;

private:
    template <class BoundOf>
    double set_bounds(BoundOf bound_of);

    /// How many of the first clauses must be read in full to find every match that reaches the floor.
    [[nodiscard]] std::size_t leaders(double floor) const;
    void collect_at_once(DocumentWindow window, double floor, Matches& out);
    void apply_from(std::size_t first, double floor, Matches& candidates);

    std::vector<Clause> clauses_;
    Accumulator& accumulator_;
    double highest_;
    Found found_;
    Matches part_;
    Buffer<std::uint8_t> is_found_;  // by candidate
};

}  // namespace mpindex
