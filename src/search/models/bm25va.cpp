#include "search/model.hpp"

namespace mpindex {
namespace {

/// BM25 that tells a verbose document from one of wide scope, and so needs no b (Lipani et al., ICTIR 2015).
class Bm25va {
public:
    explicit Bm25va(const ModelInput& input)
        : k1_(input.ranking.k1),
          documents_(input.collection.documents),
          per_verbosity_(1 / (input.collection.mean_verbosity * input.collection.mean_verbosity)),
          per_token_((1 - 1 / input.collection.mean_verbosity) * documents_ / input.collection.tokens) {}

    [[nodiscard]] auto formula(const ScoredWords& words) const {
        const double idf = words.sum(
            [&](const TermStatistics& term) { return std::log((documents_ + 0.5) / (term.documents + 0.5)); });
        return [this, weight = words.weight * idf * (k1_ + 1)](double frequency, const DocumentStats& document) {
            const double norm = document.length * (per_verbosity_ / document.distinct_terms + per_token_);
            return weight * frequency / (frequency + k1_ * norm);
        };
    }

private:
    double k1_;
    double documents_;
    double per_verbosity_;
    double per_token_;
};

}  // namespace

std::unique_ptr<Model> make_bm25va(const ModelInput& input) {
    return std::make_unique<ModelOf<Bm25va>>(input);
}

}  // namespace mpindex
