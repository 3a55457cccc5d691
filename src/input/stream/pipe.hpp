#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "input/stream/byte_source.hpp"

namespace mpindex {

/// While one lives, its thread calls `check` several times a second whenever a pipe is silent. That may throw.
struct PipeWatch {
    explicit PipeWatch(std::function<void()> checkpoint);
    PipeWatch(const PipeWatch&) = delete;
    PipeWatch& operator=(const PipeWatch&) = delete;
    ~PipeWatch();

    std::function<void()> check;
};

/// Reads a pipe, or any file, once from its start; "-" is standard input. Throws IoError, now or while reading. Adds
/// what it reads to `disk_bytes`, if that is given.
[[nodiscard]] SourcePtr open_pipe(const std::string& path, std::uint64_t* disk_bytes = nullptr);

}  // namespace mpindex
