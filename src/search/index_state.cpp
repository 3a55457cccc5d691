#include "search/index_state.hpp"

#include <fmt/core.h>

#include "mpindex/error.hpp"
#include "search/query_parser.hpp"

namespace mpindex {

std::optional<QueryNode> Index::State::parse(const Query& query, Workspace& workspace) const {
    if (query.syntax == Syntax::phrase) require_positions(reader);
    return parse_query(query, workspace.analyzer, reader.settings());
}

FieldWeights Index::State::weights_of(const Scope& scope) const {
    const Schema& schema = reader.settings().schema;
    constexpr float lightest = 0.001F;
    constexpr float heaviest = 1000;
    FieldWeights weights(schema.texts(), scope.field_weights.empty() ? 1.0F : 0.0F);
    for (const auto& [name, weight] : scope.field_weights) {
        const std::uint32_t field = schema.number_of(name);
        if (field >= schema.texts()) {
            throw UsageError(
                fmt::format("{} is a {} field, and only text fields take weights", name, name_of(schema[field].kind)));
        }
        if (!(weight >= lightest && weight <= heaviest)) {
            throw UsageError(fmt::format(
                "the weight of {} must be between {} and {}, not {}; leave out a field that is not to be searched",
                name, lightest, heaviest, weight));
        }
        weights[field] = weight;
    }
    return weights;
}

std::uint32_t Index::State::field_with_terms(std::string_view name) const {
    const Schema& schema = reader.settings().schema;
    const std::uint32_t field = name.empty() ? 0 : schema.number_of(name);
    if (field < schema.first_number()) return field;
    throw UsageError(fmt::format("{} is a {} field, which has no terms; `count --by` lists its values", name,
                                 name_of(schema[field].kind)));
}

DocumentAddress Index::State::address_of(DocumentNumber document) const {
    const auto& slices = reader.slices();
    if (!slices.empty() && document >= slices.front().info().base &&
        document < slices.back().info().base + slices.back().size()) {
        const DocumentAddress address = reader.address_of(document);
        if (!address.slice->is_deleted(address.document)) return address;
    }
    throw UsageError(fmt::format("{} has no document number {}", reader.folder().string(), document));
}

void Index::State::require_text() const {
    if (reader.settings().store) return;
    throw Error(fmt::format("{} holds no text; build it with --store", reader.folder().string()));
}

std::unique_ptr<Workspace> Index::State::take_workspace() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return std::make_unique<Workspace>(Workspace{Analyzer(reader.settings().analyzer)});
    std::unique_ptr<Workspace> workspace = std::move(idle_.back());
    idle_.pop_back();
    return workspace;
}

void Index::State::give_back(std::unique_ptr<Workspace> workspace) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(workspace));
}

}  // namespace mpindex
