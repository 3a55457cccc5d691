#pragma once

#include <optional>
#include <span>

#include "mpindex/analysis.hpp"
#include "search/query_tree.hpp"

namespace mpindex {

struct FieldText {
    std::uint32_t field = 0;
    std::string_view text;
    bool searched = true;  ///< by the words that name no field
};

/// The stretch of one of the texts that has the most different matching words, as Index::snippet describes it.
/// It starts with the name of its field if the schema has several text fields.
[[nodiscard]] std::string make_snippet(std::span<const FieldText> texts, const Schema& schema,
                                       const std::optional<QueryNode>& query, Analyzer& analyzer, std::string_view open,
                                       std::string_view close);

}  // namespace mpindex
