#include <numbers>

#include "search/model.hpp"

namespace mpindex {
namespace {

/// Amati's parameter-free hypergeometric model, as Terrier computes it.
class Dph {
public:
    explicit Dph(const ModelInput& input) : tokens_(input.collection.tokens) {
        for (const ScoredWords* words : input.query) heaviest_ = std::max<double>(heaviest_, words->weight);
    }

    [[nodiscard]] auto formula(const ScoredWords& words) const {
        return [this, &words](double frequency, const DocumentStats& document) {
            const double share = frequency < document.length ? frequency / document.length : 0.99999;
            const double norm = words.weight / heaviest_ * (1 - share) * (1 - share) / (frequency + 1);
            const double spread = 0.5 * std::log2(2 * std::numbers::pi * frequency * (1 - share));
            return norm * words.sum([&](const TermStatistics& term) {
                return frequency * std::log2(frequency / document.length * tokens_ / term.occurrences) + spread;
            });
        };
    }

private:
    double tokens_;
    double heaviest_ = 0;
};

}  // namespace

std::unique_ptr<Model> make_dph(const ModelInput& input) {
    return std::make_unique<ModelOf<Dph>>(input);
}

}  // namespace mpindex
