#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "mpindex/fields.hpp"

namespace mpindex {

/// What mpindex's own export says of its index in the header's description.
struct CiffDescription {
    std::string analyzer;  ///< empty if another program wrote the file
    std::string stemmer;
    std::size_t stop_words = 0;
    Schema schema;
};

[[nodiscard]] CiffDescription parse_description(std::string_view text);

}  // namespace mpindex
