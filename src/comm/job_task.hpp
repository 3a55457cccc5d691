#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace mpindex {

/// What the environment says of the task of a job in which this process runs. It needs no MPI.
struct JobTask {
    /// Who wrote this process's command line.
    enum class Author : std::uint8_t {
        launcher,  ///< so every task has the same
        script,    ///< which goes on running, and may call again
        unknown,   ///< the launcher, or a script that made way for this process
    };

    std::uint64_t rank = 0;
    std::optional<std::uint64_t> size;  ///< PMIx and PALS do not tell it
    bool offers_mpi = true;             ///< not so under a plain srun
    bool has_pmix = false;              ///< without it, starting MPI may end the process
    bool has_other_command = false;     ///< the launcher is known to have been given another command line
    Author author = Author::unknown;

    /// Nothing outside a job, and in a job of one task.
    [[nodiscard]] static std::optional<JobTask> of_this_process();
};

/// The same in all tasks that mean the same work. With `with_output`, writing to another file is other work.
[[nodiscard]] std::string work_signature(bool with_output);

}  // namespace mpindex
