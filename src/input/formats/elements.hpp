#pragma once

#include <span>

#include "input/mapper.hpp"

// Tags as keys, for XML and TREC.
namespace mpindex {

/// An element or an attribute inside a record.
struct Element {
    static constexpr std::uint32_t none = UINT32_MAX;

    std::string_view name;
    std::uint32_t parent = none;  ///< an earlier one; none for the record itself
    std::size_t begin = 0;        ///< of its content, in the record's text
    std::size_t end = 0;
    bool is_attribute = false;
};

/// Fills the mapper's slots with stretches of `text`, and tells it of what they leave. A key is a tag at any depth, or
/// tags joined by dots; if it starts at the record's own children, only those count for anything but text. Text that
/// two keys of one field cover goes to the outer one.
void match_elements(std::span<const Element> elements, std::string_view text, Mapper& mapper);

}  // namespace mpindex
