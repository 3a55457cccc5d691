#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mpindex/fields.hpp"

namespace mpindex {

/// How files become documents. Each member is the option of `mpindex build` with the same name; an empty one takes
/// its default, which for `add` is what the index records.
struct InputOptions {
    std::string format;
    std::vector<std::string> include;
    std::vector<std::string> exclude;
    bool hidden = false;
    std::string id_field;
    std::vector<std::string> text_fields;
    std::optional<bool> header;
    std::optional<bool> quotes;
    std::string encoding;
    std::optional<bool> replace_invalid;
    std::string record_tag;
    bool moved = false;  ///< for `add`: these files are the index's own of the same names, wherever they lie

    // Each of these is a KEY, or NAME=KEY for a field of another name. Keys with one NAME are joined.
    std::vector<std::string> fields;
    std::vector<std::string> keywords;
    std::vector<std::string> numbers;
    std::vector<std::string> dates;
    std::string vector_field;
    double scale = 0;  ///< multiplies weights, which are then rounded; 0 if they must be whole numbers

    bool operator==(const InputOptions&) const = default;
};

/// The fields of an index that is built with these options. Throws UsageError if they cannot be.
[[nodiscard]] Schema schema_of(const InputOptions& options);

}  // namespace mpindex
