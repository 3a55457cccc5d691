#pragma once

#include <array>

#include "cli/command.hpp"

namespace mpindex {

// Each is defined in the file of its name.

std::unique_ptr<Command> make_terms_command();

struct CommandEntry {
    const char* name;
    const char* summary;
    std::unique_ptr<Command> (*make)();
};

/// In the order of the help.
inline constexpr std::array commands{

    CommandEntry{"terms", "List the terms of an index with their frequencies", make_terms_command},

};

}  // namespace mpindex
