#include "search/model.hpp"

namespace mpindex {
namespace {

/// Logarithmic frequency times inverse document frequency, with no regard to length.
class TfIdf {
public:
    explicit TfIdf(const ModelInput& input) : documents_(input.collection.documents) {}

    [[nodiscard]] auto formula(const ScoredWords& words) const {
        const double idf = words.sum([&](const TermStatistics& term) { return std::log(documents_ / term.documents); });
        return [weight = words.weight * idf](double frequency, LengthCode) { return weight * damped(frequency); };
    }

private:
    double documents_;
};

}  // namespace

std::unique_ptr<Model> make_tfidf(const ModelInput& input) {
    return std::make_unique<ModelOf<TfIdf>>(input);
}

}  // namespace mpindex
