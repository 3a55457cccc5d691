#pragma once

// A ranking model is a file in models/ and a line in the table in model.cpp. The file has a class that is made from a
// ModelInput once per query, and whose `formula(const ScoredWords&)` returns a function of a frequency and a document.
//
// A function that takes the document as a LengthCode promises that scores are never negative, never fall as the
// frequency rises and never rise with the length; the index's bounds then let searches skip documents. One that takes
// DocumentStats may do as it likes, and every match is scored.

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <memory>
#include <span>
#include <vector>

#include "codec/length_code.hpp"
#include "index/document_table.hpp"
#include "mpindex/query.hpp"

namespace mpindex {

using LengthCode = std::uint8_t;

/// Of one field, in the live documents of all slices.
struct CollectionStatistics {
    double documents = 0;  ///< those with at least one term
    double tokens = 0;
    double mean_verbosity = 0;  ///< of length / distinct terms
};

struct TermStatistics {
    double documents = 0;
    double occurrences = 0;
};

/// A term or a phrase of the query. All its terms occur in the index.
struct ScoredWords {
    std::vector<TermStatistics> terms;
    float weight = 1;

    template <class OfTerm>
    [[nodiscard]] double sum(OfTerm of_term) const {
        double total = 0;
        for (const TermStatistics& term : terms) total += of_term(term);
        return total;
    }
};

struct ModelInput {
    const Ranking& ranking;
    const CollectionStatistics& collection;
    std::span<const ScoredWords* const> query;  ///< its words in this field
    float field_weight = 1;
};

/// What a scorer needs to know of the documents of one slice, in one field.
struct FieldLengths {
    const LengthCode* codes = nullptr;
    const DocumentStats* stats = nullptr;
};

/// 1 + ln x, continued as a straight line below 1, where proximity matches and boosts can lie.
inline double damped(double count) {
    return count <= 1 ? count : 1 + std::log(count);
}

/// Scores one term or phrase. It must not outlive its Model or its ScoredWords.
class Scorer {
public:
    virtual ~Scorer() = default;

    /// Reads what `score` needs, and no more.
    [[nodiscard]] virtual FieldLengths lengths_in(const DocumentTable& /*table*/, std::uint32_t /*field*/) const {
        return {};
    }

    /// Replaces each document's frequency in `values` by its score.
    virtual void score(const FieldLengths& lengths, std::span<const std::uint32_t> documents, float* values) const = 0;

    /// No posting that the impacts cover scores more. Only for a model that has bounds.
    [[nodiscard]] virtual float bound(const Impacts& impacts) const = 0;

    /// Only for a model that has bounds.
    [[nodiscard]] virtual float score_of(float frequency, LengthCode length) const = 0;
};

class Model {
public:
    virtual ~Model() = default;
    [[nodiscard]] virtual bool has_bounds() const = 0;
    [[nodiscard]] virtual std::unique_ptr<Scorer> scorer(const ScoredWords& words) const = 0;
};

/// Throws UsageError for an unknown model or a parameter out of range.
void check_ranking(const Ranking& ranking);

/// The ranking must have been checked.
[[nodiscard]] std::unique_ptr<Model> make_model(const ModelInput& input);

/// Whether the model scores the searched fields as one, in place of adding up their scores.
[[nodiscard]] bool combines_fields(const Ranking& ranking);

template <class Formula>
concept BoundedFormula = std::invocable<Formula, float, LengthCode>;

template <class Formula>
class ScorerOf final : public Scorer {
public:
    ScorerOf(Formula formula, float field_weight) : formula_(formula), field_weight_(field_weight) {}

    [[nodiscard]] FieldLengths lengths_in(const DocumentTable& table, std::uint32_t field) const override {
        if constexpr (BoundedFormula<Formula>) return {.codes = table.norms(field).data()};
        return {.stats = table.stats(field).data()};
    }

    void score(const FieldLengths& lengths, std::span<const std::uint32_t> documents, float* values) const override {
        const auto* const facts = [&] {
            if constexpr (BoundedFormula<Formula>) {
                return lengths.codes;
            } else {
                return lengths.stats;
            }
        }();
        const Formula formula = formula_;  // copies, which writing to `values` cannot change
        const float field_weight = field_weight_;
        const auto score_at = [&](std::size_t i) {
            return field_weight * static_cast<float>(formula(values[i], facts[documents[i]]));
        };
        // All of four are read before any is written, which lets the compiler work on them as one vector.
        std::size_t i = 0;
        for (; i + 4 <= documents.size(); i += 4) {
            const std::array four{score_at(i), score_at(i + 1), score_at(i + 2), score_at(i + 3)};
            std::ranges::copy(four, values + i);
        }
        for (; i < documents.size(); ++i) values[i] = score_at(i);
    }

    [[nodiscard]] float bound(const Impacts& impacts) const override {
        float highest = 0;
        for (const Impact impact : impacts) {
            highest = std::max(highest, score_of(static_cast<float>(decode_length(impact.frequency)), impact.length));
        }
        return highest;
    }

    [[nodiscard]] float score_of(float frequency, LengthCode length) const override {
        if constexpr (BoundedFormula<Formula>) return field_weight_ * static_cast<float>(formula_(frequency, length));
        return 0;
    }

private:
    Formula formula_;
    float field_weight_;
};

template <class Definition>
class ModelOf final : public Model {
public:
    explicit ModelOf(const ModelInput& input) : definition_(input), field_weight_(input.field_weight) {}

    [[nodiscard]] bool has_bounds() const override { return BoundedFormula<Formula>; }
    [[nodiscard]] std::unique_ptr<Scorer> scorer(const ScoredWords& words) const override {
        return std::make_unique<ScorerOf<Formula>>(definition_.formula(words), field_weight_);
    }

private:
    using Formula = decltype(std::declval<const Definition&>().formula(std::declval<const ScoredWords&>()));

    Definition definition_;
    float field_weight_;
};

}  // namespace mpindex
