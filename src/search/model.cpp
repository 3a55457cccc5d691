#include "search/model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace mpindex {

using ModelMaker = std::unique_ptr<Model>(const ModelInput&);
ModelMaker make_bm25, make_bm25va, make_tfidf, make_cosine, make_query_likelihood, make_dph, make_impact;

namespace {

struct ModelEntry {
    std::string_view name;
    ModelMaker* make;
    std::array<float Ranking::*, 2> parameters{};
    bool combines_fields = false;
};

constexpr std::array model_table{
    ModelEntry{"bm25", make_bm25, {&Ranking::k1, &Ranking::b}},
    ModelEntry{"bm25f", make_bm25, {&Ranking::k1, &Ranking::b}, true},
    ModelEntry{"bm25va", make_bm25va, {&Ranking::k1}},
    ModelEntry{"tfidf", make_tfidf},
    ModelEntry{"cosine", make_cosine},
    ModelEntry{"ql", make_query_likelihood, {&Ranking::mu}},
    ModelEntry{"dph", make_dph},
    ModelEntry{"impact", make_impact},
};

const ModelEntry& entry_of(const std::string& model) {
    const auto* entry = model.empty() ? model_table.begin() : std::ranges::find(model_table, model, &ModelEntry::name);
    if (entry == model_table.end()) {
        throw UsageError(
            fmt::format("there is no model '{}'; choose one of {}", printable(model), fmt::join(model_names(), ", ")));
    }
    return *entry;
}

void check_parameters(const Ranking& ranking) {
    for (const auto& [name, value, lowest, highest] : model_parameters()) {
        if (ranking.*value >= lowest && ranking.*value <= highest) continue;
        throw UsageError(fmt::format("{} must be between {} and {}, not {}", name, lowest, highest, ranking.*value));
    }
}

}  // namespace

const std::vector<ModelParameter>& model_parameters() {
    static const std::vector<ModelParameter> parameters{
        {"k1", &Ranking::k1, 0, 1e6F}, {"b", &Ranking::b, 0, 1}, {"mu", &Ranking::mu, 1e-3F, 1e9F}};
    return parameters;
}

std::vector<ModelParameter> parameters_of(const std::string& model) {
    const auto& used = entry_of(model).parameters;
    std::vector<ModelParameter> parameters = model_parameters();
    std::erase_if(parameters, [&](const ModelParameter& each) { return std::ranges::count(used, each.value) == 0; });
    return parameters;
}

std::vector<std::string> model_names() {
    std::vector<std::string> names;
    names.reserve(model_table.size());
    for (const ModelEntry& entry : model_table) names.emplace_back(entry.name);
    return names;
}

std::string describe(const Ranking& ranking) {
    check_parameters(ranking);
    std::vector<std::string> values;
    for (const ModelParameter& each : parameters_of(ranking.model)) {
        values.push_back(fmt::format("{} {}", each.name, ranking.*each.value));
    }
    const std::string_view name = entry_of(ranking.model).name;
    return values.empty() ? std::string(name) : fmt::format("{} ({})", name, fmt::join(values, ", "));
}

void check_ranking(const Ranking& ranking) {
    check_parameters(ranking);
    (void)entry_of(ranking.model);
}

bool combines_fields(const Ranking& ranking) {
    return entry_of(ranking.model).combines_fields;
}

std::unique_ptr<Model> make_model(const ModelInput& input) {
    return entry_of(input.ranking.model).make(input);
}

}  // namespace mpindex
