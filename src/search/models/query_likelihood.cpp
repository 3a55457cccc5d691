#include <array>

#include "search/model.hpp"

namespace mpindex {
namespace {

/// Query likelihood with Dirichlet smoothing as Lucene has it: only terms in the document count, and none below 0.
class QueryLikelihood {
public:
    explicit QueryLikelihood(const ModelInput& input) : mu_(input.ranking.mu), tokens_(input.collection.tokens) {
        for (std::size_t code = 0; code < length_parts_.size(); ++code) {
            length_parts_[code] = std::log(mu_ / (decode_length(static_cast<LengthCode>(code)) + mu_));
        }
    }

    [[nodiscard]] auto formula(const ScoredWords& words) const {
        return [this, &words](double frequency, LengthCode length) {
            return words.sum([&](const TermStatistics& term) {
                const double probability = (term.occurrences + 1) / (tokens_ + 1);
                const double score = std::log(1 + frequency / (mu_ * probability)) + length_parts_[length];
                return std::max(0.0, words.weight * score);
            });
        };
    }

private:
    double mu_;
    double tokens_;
    std::array<double, 256> length_parts_{};
};

}  // namespace

std::unique_ptr<Model> make_query_likelihood(const ModelInput& input) {
    return std::make_unique<ModelOf<QueryLikelihood>>(input);
}

}  // namespace mpindex
