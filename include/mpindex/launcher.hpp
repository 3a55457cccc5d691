#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "mpindex/communicator.hpp"
#include "mpindex/error.hpp"

namespace mpindex {

/// The ranks that mpirun or srun started with this program's command line. It starts and ends MPI, so a program makes
/// at most one. MPI is not started without a launcher, nor when a script that is one task of a job runs the program for
/// work of its own. The environment variable MPINDEX_RANKS, `alone` or `together`, settles which it is.
class Launcher {
public:
    enum class Work : std::uint8_t {
        shared,  ///< all ranks take part
        single,  ///< the master does it; where the ranks cannot be joined, each process is its own master
    };

    /// Throws Error if the ranks cannot be joined for shared work. Ends the process, with a message and status 1, if
    /// the others never come: MPI has no way to give up. All ranks but the master discard what is piped to them.
    explicit Launcher(Work work = Work::shared);
    Launcher(const Launcher&) = delete;
    Launcher& operator=(const Launcher&) = delete;
    ~Launcher();

    [[nodiscard]] const Communicator& ranks() const { return *ranks_; }

    /// Whether this process is alone because a script started it inside a task of a job.
    [[nodiscard]] bool is_inside_task() const { return is_inside_task_; }

private:
    class Session;

    std::unique_ptr<Session> session_;
    std::unique_ptr<Communicator> ranks_;
    bool is_inside_task_ = false;
};

/// Runs `job`, which may call any function that takes `ranks`, on every rank. An exception that one rank meets between
/// those calls reaches the others as an Error, instead of leaving them waiting.
void run_together(const Communicator& ranks, const std::function<void()>& job);

}  // namespace mpindex
