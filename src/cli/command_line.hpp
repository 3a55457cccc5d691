#pragma once

#include "cli/command.hpp"

namespace mpindex {

/// A command to run, or else a text to print, such as the help.
struct Request {
    std::unique_ptr<Command> command;
    std::string text;
};

/// Throws UsageError.
[[nodiscard]] Request parse_command_line(int count, const char* const* words);

}  // namespace mpindex
