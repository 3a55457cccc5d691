#include "comm/launcher.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdlib>

#include "base/host.hpp"
#include "mpindex/error.hpp"

namespace mpindex {

Launch Launch::from_environment() {
    // The order matters: under mpirun in a Slurm job, Slurm's variables describe mpirun's daemons.
    constexpr std::array<std::pair<const char*, const char*>, 3> launchers{{
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"PMI_RANK", "PMI_SIZE"},
        {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
    }};
    for (const auto& [rank, size] : launchers) {
        if (const auto count = environment_number(size)) {
            return {static_cast<int>(environment_number(rank).value_or(0)), static_cast<int>(*count)};
        }
    }
    return {};
}

World::World(const Launch& launch) {
    if (launch.size <= 1) {
        ranks_.emplace();
        return;
    }
    // On one host only shared memory is of use, and the search for network hardware takes a fifth of a second.
    if (environment_number("OMPI_COMM_WORLD_LOCAL_SIZE") == launch.size) setenv("OMPI_MCA_pml", "ob1", 0);
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size != launch.size) {
        MPI_Finalize();
        throw Error(
            fmt::format("the launcher started {} processes, but MPI joined only {}; use the mpirun of the MPI "
                        "library that mpindex was built with, or `srun --mpi=pmix`",
                        launch.size, size));
    }
    ranks_.emplace(MPI_COMM_WORLD);
}

World::~World() {
    const bool started = ranks_ && ranks_->size() > 1;
    ranks_.reset();
    if (started) MPI_Finalize();
}

}  // namespace mpindex
