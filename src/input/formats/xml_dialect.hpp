#pragma once

#include <span>

#include "input/dialect.hpp"

// What the start of an XML file says.
namespace mpindex {

/// How a collection that is known by its root is read.
struct XmlKeys {
    std::string_view root;
    std::span<const std::string_view> records;
    std::string_view id;
    std::span<const std::string_view> text;
};

/// All empty for an unknown root.
[[nodiscard]] const XmlKeys& keys_under(XmlRoot root);

/// Whether this is markup whose records --record-tag or the root makes known.
[[nodiscard]] bool opens_like_xml_records(std::string_view head, const InputOptions& options);

/// Throws BadInput if nothing says which elements are records.
void detect_xml(std::string_view head, const InputOptions& options, Dialect& dialect);

/// The name in a tag, given what follows its `<` or `</`.
[[nodiscard]] std::string_view xml_name_at(std::string_view text);

}  // namespace mpindex
