#include "cli/json_text.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace mpindex {

std::string json_string(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string json_members(const Index& index, DocumentNumber document) {
    const DocumentOrigin origin = index.origin(document);
    return fmt::format(R"("id":{},"source":{},"record":{}{})", json_string(origin.id), json_string(origin.source),
                       origin.record, index.settings().store ? R"(,"text":)" + json_string(index.text(document)) : "");
}

}  // namespace mpindex
