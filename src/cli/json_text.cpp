#include "cli/json_text.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace mpindex {
namespace {

/// A field with several values has a list, and one with none is left out.
JsonAnswer fields_json(const Index& index, DocumentNumber document, bool with_text) {
    JsonAnswer object = JsonAnswer::object();
    for (const auto& [field, values] : index.fields(document)) {
        if (values.empty() || (!with_text && field.kind <= FieldKind::weights)) continue;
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

JsonAnswer document_json(const Index& index, DocumentNumber document, bool with_text, JsonAnswer object) {
    DocumentOrigin origin = index.origin(document);
    object["id"] = std::move(origin.id);
    object["source"] = std::move(origin.source);
    object["record"] = origin.record;
    if (with_text && index.settings().store) object["text"] = index.text(document);
    if (index.settings().schema != Schema()) object["fields"] = fields_json(index, document, with_text);
    return object;
}

JsonAnswer hits_json(const Index& index, std::span<const Hit> hits, bool with_text) {
    JsonAnswer list = JsonAnswer::array();
    for (const Hit& hit : hits) {
        JsonAnswer object = document_json(index, hit.document, with_text,
                                          {{"rank", list.size() + 1}, {"score", score_json(hit.score)}});
        if (object["id"] != hit.id) object["passage"] = std::exchange(object["id"], hit.id);
        list.push_back(std::move(object));
    }
    return list;
}

}  // namespace mpindex
