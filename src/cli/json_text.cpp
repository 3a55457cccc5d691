#include "cli/json_text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace mpindex {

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
    return object;
}

}  // namespace mpindex
