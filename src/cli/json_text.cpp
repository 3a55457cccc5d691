#include "cli/json_text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace mpindex {
namespace {

/// A field with several values has a list, and one with none is left out.
JsonAnswer fields_json(const Index& index, DocumentNumber document) {
    JsonAnswer object = JsonAnswer::object();
    for (const auto& [field, values] : index.fields(document)) {
        if (values.empty()) continue;
        if (field.kind == FieldKind::number) {
            object[field.name] = JsonAnswer::parse(values[0]);
        } else {
            object[field.name] = values.size() == 1 ? JsonAnswer(values[0]) : JsonAnswer(values);
        }
    }
    return object;
}

}  // namespace

std::string json_line(const JsonAnswer& value) {
    return value.dump(-1, ' ', true, JsonAnswer::error_handler_t::replace) + '\n';
}

JsonAnswer score_json(float score) {
    return std::isfinite(score) ? JsonAnswer::parse(fmt::format("{}", score)) : JsonAnswer();
}

JsonAnswer document_json(const Index& index, DocumentNumber document, JsonAnswer object) {
    DocumentOrigin origin = index.origin(document);
    object["id"] = std::move(origin.id);
    object["source"] = std::move(origin.source);
    object["record"] = origin.record;
    if (index.settings().store) object["text"] = index.text(document);
    if (index.settings().schema != Schema()) object["fields"] = fields_json(index, document);
    return object;
}

}  // namespace mpindex
