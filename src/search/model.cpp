#include "search/model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace mpindex {

using ModelMaker = std::unique_ptr<Model>(const ModelInput&);
ModelMaker make_bm25, make_bm25va, make_tfidf, make_cosine, make_query_likelihood, make_dph;

namespace {

struct ModelEntry {
    std::string_view name;
    ModelMaker* make;
    std::string_view parameters;  ///< a format for k1, b and mu
};

constexpr std::array model_table{
    ModelEntry{"bm25", make_bm25, " (k1 {0}, b {1})"},
    ModelEntry{"bm25va", make_bm25va, " (k1 {0})"},
    ModelEntry{"tfidf", make_tfidf, ""},
    ModelEntry{"cosine", make_cosine, ""},
    ModelEntry{"ql", make_query_likelihood, " (mu {2})"},
    ModelEntry{"dph", make_dph, ""},
};

void check_parameter(std::string_view name, float value, float lowest, float highest) {
    if (value >= lowest && value <= highest) return;
    throw UsageError(fmt::format("{} must be between {} and {}, not {}", name, lowest, highest, value));
}

const ModelEntry& checked_entry(const Ranking& ranking) {
    check_parameter("k1", ranking.k1, 0, 1e6F);
    check_parameter("b", ranking.b, 0, 1);
    check_parameter("mu", ranking.mu, 1e-3F, 1e9F);
    const auto* entry = std::ranges::find(model_table, ranking.model, &ModelEntry::name);
    if (entry == model_table.end()) {
        throw UsageError(fmt::format("there is no model '{}'; choose one of {}", printable(ranking.model),
                                     fmt::join(model_names(), ", ")));
    }
    return *entry;
}

}  // namespace

std::vector<std::string> model_names() {
    std::vector<std::string> names;
    names.reserve(model_table.size());
    for (const ModelEntry& entry : model_table) names.emplace_back(entry.name);
    return names;
}

std::string describe(const Ranking& ranking) {
    return ranking.model +
           fmt::format(fmt::runtime(checked_entry(ranking).parameters), ranking.k1, ranking.b, ranking.mu);
}

std::unique_ptr<Model> make_model(const ModelInput& input) {
    return checked_entry(input.ranking).make(input);
}

}  // namespace mpindex
