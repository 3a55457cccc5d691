#pragma once

#include <string>
#include <string_view>

#include "cli/command.hpp"

namespace mpindex {

/// The -o of a file of results, such as "the hits". It is required unless `path` starts as "-".
Arguments::Argument declare_output(Arguments& arguments, std::string& path, std::string_view results);

/// The -o of a command that makes an index, and its --overwrite.
Arguments::Argument declare_new_index(Arguments& arguments, std::string& folder, bool& overwrite);

/// The --field of a command that reads the terms of one field.
void declare_term_field(Arguments& arguments, std::string& field, const std::string& help);

}  // namespace mpindex
