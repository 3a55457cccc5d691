#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace mpindex::test {

using Words = std::vector<std::string>;

struct Outcome {
    int status = 0;  ///< 128 and the signal, if one ended it
    std::string out;
    std::string err;
};

struct Launch {
    int ranks = 0;      ///< 0 for no mpirun
    std::string input;  ///< standard input, through a pipe
    Words environment;  ///< NAME=VALUE
};

enum class Fault : std::uint8_t { full_disk, kill };

/// Strikes the program at its write, sync, rename or mkdir number `step`, from 1. It then prints "[fault]".
[[nodiscard]] Launch with_fault(Fault fault, std::uint64_t step);

/// A running program, in a session of its own.
class Process {
public:
    /// `command` is looked for on the PATH.
    explicit Process(const Words& command, const Launch& launch = {});

    [[nodiscard]] pid_t pid() const { return pid_; }
    [[nodiscard]] bool ends_within(std::chrono::milliseconds time) const;
    [[nodiscard]] Outcome wait();

private:
    TempDir streams_;
    pid_t pid_ = 0;
};

/// The command that runs the mpindex of this build with these arguments.
[[nodiscard]] Words mpindex_command(const Words& arguments);

[[nodiscard]] Outcome run_mpindex(const Words& arguments, const Launch& launch = {});

/// Standard output. Fails the test, showing the error, unless the program succeeds.
std::string output_of(const Words& arguments, const Launch& launch = {});

/// Standard error. Fails the test unless the program exits with `status`.
[[nodiscard]] std::string error_of(const Words& arguments, const Launch& launch = {}, int status = 1);

}  // namespace mpindex::test
