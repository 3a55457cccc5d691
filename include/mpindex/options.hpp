#pragma once

// Options as a user gives them, for the command line and for other languages. Each call throws UsageError for a value
// that cannot be right.

#include <cstdint>
#include <string_view>

#include "mpindex/index.hpp"
#include "mpindex/writing.hpp"

namespace mpindex {

/// The bytes of a size such as "256M" or "4 GiB". `option` names it in the message.
[[nodiscard]] std::uint64_t read_size(std::string_view option, std::string_view text);

/// Sets the limit on bad records from a count such as "100" or a share such as "0.5%".
void read_max_errors(std::string_view text, AddOptions& options);

/// The flags that say how a query is read.
struct SyntaxFlags {
    bool plain = false;
    bool phrase = false;
    bool exact = false;
    bool pretokenized = false;
};

[[nodiscard]] Syntax syntax_of(const SyntaxFlags& flags);

/// Refuses a `k` of 0, an unknown model, and a parameter that is out of range or that the model would ignore.
void check_search_options(const Index& index, const SearchOptions& options);

}  // namespace mpindex
