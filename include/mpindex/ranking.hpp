#pragma once

#include <string>
#include <vector>

namespace mpindex {

/// A ranking model and its parameters. docs/ranking.md has the formulas.
struct Ranking {
    std::string model;  ///< if empty, impact for an index of weights and else bm25
    float k1 = 0.9F;    ///< bm25, bm25f and bm25va
    float b = 0.4F;     ///< bm25 and bm25f
    float mu = 1000;    ///< ql
};

[[nodiscard]] std::vector<std::string> model_names();

struct ModelParameter {
    std::string name;
    float Ranking::* value;
    float lowest;
    float highest;
};

/// Every parameter that any model has.
[[nodiscard]] const std::vector<ModelParameter>& model_parameters();

/// Those that one model uses. Throws UsageError for an unknown model.
[[nodiscard]] std::vector<ModelParameter> parameters_of(const std::string& model);

/// The model and the parameters that it uses, such as "bm25 (k1 0.9, b 0.4)".
/// Throws UsageError for an unknown model or a parameter out of range.
[[nodiscard]] std::string describe(const Ranking& ranking);

}  // namespace mpindex
