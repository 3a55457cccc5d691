#include "search/field_values.hpp"

#include "base/column_value.hpp"

namespace mpindex {

std::vector<FieldValues> field_values(const Content& row, const IndexSettings& settings) {
    const Schema& schema = settings.schema;
    std::vector<FieldValues> fields;
    for (const Field& field : schema.fields()) fields.push_back({field, {}});
    for (std::size_t i = 0; i < row.fields.size(); ++i) {
        if (!row.fields[i].empty()) fields[i].values.emplace_back(row.fields[i]);
    }
    for (const auto& [keyword, value] : row.keywords) fields[schema.texts() + keyword].values.emplace_back(value);
    for (std::size_t i = 0; i < row.numbers.size(); ++i) {
        FieldValues& number = fields[schema.first_number() + i];
        if (row.numbers[i] != no_value) number.values.push_back(column_text(number.field.kind, row.numbers[i]));
    }
    if (!settings.store) fields.erase(fields.begin(), fields.begin() + schema.texts());
    return fields;
}

}  // namespace mpindex
