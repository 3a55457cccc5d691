#pragma once

#include <optional>

#include "mpindex/communicator.hpp"

namespace mpindex {

/// What mpirun or srun says of this process; rank 0 of 1 without either. It needs no MPI.
struct Launch {
    int rank = 0;
    int size = 1;

    [[nodiscard]] static Launch from_environment();
};

/// Starts and ends MPI, unless this process is the only one.
class World {
public:
    /// Throws Error if MPI finds other ranks than the launcher started.
    explicit World(const Launch& launch);
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World();

    [[nodiscard]] const Communicator& ranks() const { return *ranks_; }

private:
    std::optional<Communicator> ranks_;
};

}  // namespace mpindex
