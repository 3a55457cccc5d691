#pragma once

#include <memory>
#include <vector>

#include "search/matcher.hpp"
#include "search/model.hpp"

namespace mpindex {

/// Scores a term or a phrase as if several fields were one, in which each counts as often as its weight says.
class CombinedMatcher final : public Matcher {
public:
    struct WeightedLengths {
        const LengthCode* lengths;
        float weight;
    };

    /// `frequencies` must score the weighted sum of the frequencies. The scorer must have bounds, and outlive this.
    CombinedMatcher(std::unique_ptr<Matcher> frequencies, std::vector<WeightedLengths> fields, const Scorer& scorer)
        : frequencies_(std::move(frequencies)), fields_(std::move(fields)), scorer_(scorer) {}

    void restart() override { frequencies_->restart(); }
    [[nodiscard]] std::uint64_t most_matches() const override { return frequencies_->most_matches(); }
    [[nodiscard]] double highest() const override { return bound_for(frequencies_->highest()); }
    [[nodiscard]] double bound(DocumentWindow window) override { return bound_for(frequencies_->bound(window)); }
    [[nodiscard]] std::uint32_t first_from(std::uint32_t document, double floor) override {
        return highest() < floor ? no_document : frequencies_->first_from(document, no_floor);
    }
    void collect(DocumentWindow window, double floor, Matches& out) override;
    void probe(const Matches& candidates, double floor, Found& out) override;

private:
    [[nodiscard]] double bound_for(double frequency) const;
    [[nodiscard]] double score_of(std::uint32_t document, double frequency) const;

    std::unique_ptr<Matcher> frequencies_;
    std::vector<WeightedLengths> fields_;
    const Scorer& scorer_;
};

}  // namespace mpindex
