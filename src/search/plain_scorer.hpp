#pragma once

#include "search/model.hpp"

namespace mpindex {

/// Scores a constant, plus a weight for each occurrence, whatever the document.
class PlainScorer final : public Scorer {
public:
    PlainScorer(float constant, float per_occurrence) : constant_(constant), per_occurrence_(per_occurrence) {}

    void score(const FieldLengths& /*lengths*/, std::span<const std::uint32_t> documents,
               float* values) const override {
        const float constant = constant_;  // copies, which writing to `values` cannot change
        const float per_occurrence = per_occurrence_;
        for (std::size_t i = 0; i < documents.size(); ++i) values[i] = constant + per_occurrence * values[i];
    }

    [[nodiscard]] float bound(const Impacts& impacts) const override {
        return score_of(static_cast<float>(decode_length(impacts[0].frequency)), 0);
    }

    [[nodiscard]] float score_of(float frequency, LengthCode /*length*/) const override {
        return constant_ + per_occurrence_ * frequency;
    }

private:
    float constant_;
    float per_occurrence_;
};

}  // namespace mpindex
