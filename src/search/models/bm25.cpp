#include <array>

#include "search/model.hpp"

namespace mpindex {
namespace {

/// Lucene's BM25. Each rounding is where Lucene has it, so that scores agree to the bit.
class Bm25 {
public:
    explicit Bm25(const ModelInput& input) : documents_(input.collection.documents) {
        static constexpr auto lengths = [] {
            std::array<float, 256> decoded{};
            for (unsigned code = 0; code < decoded.size(); ++code) {
                decoded[code] = static_cast<float>(decode_length(static_cast<LengthCode>(code)));
            }
            return decoded;
        }();
        const float k1 = input.ranking.k1;
        const float b = input.ranking.b;
        const auto mean_length = static_cast<float>(input.collection.tokens / documents_);
        for (std::size_t code = 0; code < lengths.size(); ++code) {
            inverse_norms_[code] = 1 / (k1 * ((1 - b) + b * lengths[code] / mean_length));
        }
    }

    [[nodiscard]] auto formula(const ScoredWords& words) const {
        const double idf = words.sum([&](const TermStatistics& term) {
            return static_cast<float>(std::log(1 + (documents_ - term.documents + 0.5) / (term.documents + 0.5)));
        });
        return [this, weight = words.weight * static_cast<float>(idf)](float frequency, LengthCode length) {
            return weight - weight / (1 + frequency * inverse_norms_[length]);
        };
    }

private:
    double documents_;
    std::array<float, 256> inverse_norms_{};
};

}  // namespace

std::unique_ptr<Model> make_bm25(const ModelInput& input) {
    return std::make_unique<ModelOf<Bm25>>(input);
}

}  // namespace mpindex
