#pragma once

#include <optional>
#include <string>
#include <vector>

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

    bool operator==(const InputOptions&) const = default;
};

}  // namespace mpindex
