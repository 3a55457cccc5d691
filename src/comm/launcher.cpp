#include "mpindex/launcher.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <future>
#include <thread>

#include "base/host.hpp"
#include "comm/job_task.hpp"
#include "comm/task_farm.hpp"

namespace mpindex {
namespace {

constexpr std::string_view how_to_run_alone = "to let each task run alone, set MPINDEX_RANKS=alone";

/// srun sends its standard input to every task, and stops reading once one of them does.
void discard_piped_input() {
    struct stat input{};
    if (::fstat(STDIN_FILENO, &input) != 0 || !(S_ISFIFO(input.st_mode) || S_ISSOCK(input.st_mode))) return;
    std::thread([] {
        std::array<char, 65536> bytes{};
        for (pollfd wanted{STDIN_FILENO, POLLIN, 0};;) {
            ::poll(&wanted, 1, -1);
            const ssize_t size = ::read(STDIN_FILENO, bytes.data(), bytes.size());
            if (size == 0 || (size < 0 && errno != EINTR && errno != EAGAIN)) return;
        }
    }).detach();
}

/// Starts MPI, which waits for all tasks, and ends the process if that takes longer than any launch does.
void start_mpi_in_time(const JobTask& task, bool is_certain) {
    std::promise<void> started;
    std::jthread deadline;
    if (!is_certain) {
        deadline = std::jthread([done = started.get_future(), seconds = 20 + task.size.value_or(task.rank + 1) / 2] {
            if (done.wait_for(std::chrono::seconds(seconds)) == std::future_status::ready) return;
            fmt::print(stderr,
                       "mpindex: the job's other tasks did not start mpindex within {} s; {}, or to wait for them, "
                       "MPINDEX_RANKS=together\n",
                       seconds, how_to_run_alone);
            std::_Exit(1);
        });
    }
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    started.set_value();
}

/// Why the tasks that MPI has joined cannot share their work; empty if they can.
std::string fault_in_joining(const JobTask& task, const Communicator& ranks, const std::string& signature) {
    const auto joined = static_cast<std::uint64_t>(ranks.size());
    if (task.size ? joined != *task.size : joined <= task.rank) {
        return fmt::format(
            "the launcher started {}{} processes, but MPI joined only {}; use the mpirun of the MPI library that "
            "mpindex was built with, or `srun --mpi=pmix`; {}",
            task.size ? "" : "at least ", task.size.value_or(task.rank + 1), joined, how_to_run_alone);
    }
    const auto compare = [](const std::vector<std::string>& all) -> std::string {
        const auto other = std::ranges::find_if(all, [&](const std::string& each) { return each != all[0]; });
        if (other == all.end()) return {};
        return fmt::format(
            "tasks 0 and {} of this job gave mpindex different arguments or files; {}, or if they are to share one "
            "command, MPINDEX_RANKS=together",
            other - all.begin(), how_to_run_alone);
    };
    return consult(ranks, [&] { return signature; }, compare);
}

}  // namespace

class Launcher::Session {
public:
    Session(const JobTask& task, bool is_certain) {
        // On one host only shared memory is of use, and the search for network hardware takes a fifth of a second.
        if (task.size && environment_number("OMPI_COMM_WORLD_LOCAL_SIZE") == task.size)
            setenv("OMPI_MCA_pml", "ob1", 0);
        start_mpi_in_time(task, is_certain);
    }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() { MPI_Finalize(); }
};

Launcher::Launcher(Work work) : ranks_(std::make_unique<Communicator>()) {
    const char* const setting = std::getenv("MPINDEX_RANKS");
    const std::string_view choice = setting != nullptr ? setting : "";
    if (!choice.empty() && choice != "alone" && choice != "together")
        throw UsageError(fmt::format("MPINDEX_RANKS is '{}'; it must be alone or together", choice));
    const std::optional<JobTask> task = JobTask::of_this_process();
    if (!task || choice == "alone") return;

    const bool is_told = choice == "together";
    is_inside_task_ = !is_told && task->author == JobTask::Author::script;
    if (is_inside_task_) return;
    if (work == Work::single && (!task->has_pmix || (!is_told && task->has_other_command))) return;
    if (!task->offers_mpi && !is_told) {
        throw Error(fmt::format("srun started {} tasks without MPI; to share the work, use `srun --mpi=pmix`; {}",
                                task->size.value_or(0), how_to_run_alone));
    }

    const bool is_certain = is_told || task->author == JobTask::Author::launcher;
    const std::string signature = is_certain ? "" : work_signature(work == Work::single);
    session_ = std::make_unique<Session>(*task, is_certain);
    ranks_ = std::make_unique<Communicator>(MPI_COMM_WORLD);
    const std::string fault = fault_in_joining(*task, *ranks_, signature);
    if (fault.empty()) {
        if (!ranks_->is_master()) discard_piped_input();
        return;
    }
    if (work == Work::shared) throw Error(fault);
    ranks_ = std::make_unique<Communicator>();
    session_.reset();
}

Launcher::~Launcher() = default;

}  // namespace mpindex
