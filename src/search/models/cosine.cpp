#include "search/model.hpp"

namespace mpindex {
namespace {

/// The cosine between document and query under SMART's lnc.ltc weights.
class Cosine {
public:
    explicit Cosine(const ModelInput& input) : documents_(input.collection.documents) {
        double squares = 0;
        for (const ScoredWords* words : input.query) squares += std::pow(query_weight(*words), 2);
        if (squares > 0) query_norm_ = std::sqrt(squares);
    }

    [[nodiscard]] auto formula(const ScoredWords& words) const {
        return [weight = query_weight(words) / query_norm_](double frequency, const DocumentStats& document) {
            return weight * damped(frequency) / document.cosine_norm;
        };
    }

private:
    [[nodiscard]] double query_weight(const ScoredWords& words) const {
        return damped(words.weight) *
               words.sum([&](const TermStatistics& term) { return std::log(documents_ / term.documents); });
    }

    double documents_;
    double query_norm_ = 1;
};

}  // namespace

std::unique_ptr<Model> make_cosine(const ModelInput& input) {
    return std::make_unique<ModelOf<Cosine>>(input);
}

}  // namespace mpindex
