#include "search/plain_scorer.hpp"

namespace mpindex {
namespace {

/// The dot product of the query's weights and the document's, which an index keeps as frequencies.
class DotProduct final : public Model {
public:
    explicit DotProduct(const ModelInput& input) : field_weight_(input.field_weight) {}

    [[nodiscard]] bool has_bounds() const override { return true; }
    [[nodiscard]] std::unique_ptr<Scorer> scorer(const ScoredWords& words) const override {
        return std::make_unique<PlainScorer>(0, words.weight * field_weight_);
    }

private:
    float field_weight_;
};

}  // namespace

std::unique_ptr<Model> make_impact(const ModelInput& input) {
    return std::make_unique<DotProduct>(input);
}

}  // namespace mpindex
