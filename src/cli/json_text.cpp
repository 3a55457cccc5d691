#include "cli/json_text.hpp"

#include <fmt/core.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cmath>
#include <utility>

#include "base/utf8.hpp"

namespace mpindex {
namespace {

/// A field with several values has a list, and one with none is left out. The text that is stored beside weights is
/// not their value.
JsonAnswer fields_json(std::span<const FieldValues> fields, bool with_text) {
    JsonAnswer object = JsonAnswer::object();
    for (const auto& [field, values] : fields) {
        if (values.empty() || field.kind == FieldKind::weights || (!with_text && field.kind == FieldKind::text))
            continue;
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
    const IndexSettings& settings = index.settings();
    const bool has_fields = (with_text && settings.store) || settings.schema != Schema();
    return document_json(settings, index.origin(document),
                         has_fields ? index.fields(document) : std::vector<FieldValues>(), with_text,
                         std::move(object));
}

JsonAnswer document_json(const IndexSettings& settings, DocumentOrigin origin, std::span<const FieldValues> fields,
                         bool with_text, JsonAnswer object) {
    object["id"] = std::move(origin.id);
    object["source"] = std::move(origin.source);
    object["record"] = origin.record;
    if (with_text && settings.store) object["text"] = joined_text(fields);
    if (settings.schema != Schema()) object["fields"] = fields_json(fields, with_text);
    return object;
}

void add_original(JsonAnswer& object, std::string_view record) {
    if (valid_utf8_bytes(record) == record.size()) {
        object["original"] = record;
        return;
    }
    namespace iterators = boost::archive::iterators;
    using Base64 = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
    std::string digits(Base64(record.data()), Base64(record.data() + record.size()));
    object["original_base64"] = digits.append((3 - record.size() % 3) % 3, '=');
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
