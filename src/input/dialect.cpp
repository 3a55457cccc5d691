#include "input/dialect.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "mpindex/error.hpp"

namespace mpindex {

std::string_view name_of(Format format) {
    return format_names.at(static_cast<std::size_t>(format));
}

Format format_named(std::string_view name) {
    if (name.empty()) return Format::automatic;
    const auto found = std::find(format_names.begin(), format_names.end(), name);
    if (found == format_names.end()) {
        throw UsageError(fmt::format("unknown --format '{}'; choose from {}", name, fmt::join(format_names, ", ")));
    }
    return static_cast<Format>(found - format_names.begin());
}

}  // namespace mpindex
