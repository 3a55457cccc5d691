#include "support/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>

namespace mpindex::test {
namespace {

/// Lets Open MPI 4 and 5 start quickly, as root too, with more ranks than cores.
const Words test_environment{"OMPI_ALLOW_RUN_AS_ROOT=1",
                             "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
                             "OMPI_MCA_pml=ob1",
                             "OMPI_MCA_btl=^ofi,uct,usnic,openib,tcp",
                             "OMPI_MCA_rmaps_base_oversubscribe=1",
                             "OMPI_MCA_hwloc_base_binding_policy=none",
                             "OMPI_MCA_odls_base_sigkill_timeout=0",
                             "UCX_MEM_MMAP_HOOK_MODE=none",
                             "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe"};

}  // namespace

Launch with_fault(Fault fault, std::uint64_t step) {
    Words environment{"LD_PRELOAD=" MPINDEX_FAULTY_IO, "ASAN_OPTIONS=verify_asan_link_order=0",
                      "FAULT_STEP=" + std::to_string(step)};
    if (fault == Fault::kill) environment.emplace_back("FAULT_KILLS=1");
    return {.environment = environment};
}

Process::Process(const Words& command, const Launch& launch) {
    Words words{"env"};
    words.insert(words.end(), test_environment.begin(), test_environment.end());
    words.insert(words.end(), launch.environment.begin(), launch.environment.end());
    if (launch.ranks > 0) words.insert(words.end(), {MPINDEX_MPIRUN, "-np", std::to_string(launch.ranks)});
    // Each rank gets a pipe of its own, as under srun, since Open MPI 4's mpirun can crash while it forwards a long
    // input.
    if (!launch.input.empty()) {
        words.insert(words.end(),
                     {"bash", "-c", R"(exec "$@" < <(cat "$0"))", streams_.write("in", launch.input).string()});
    }
    words.insert(words.end(), command.begin(), command.end());
    std::vector<char*> pointers;
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, (streams_.path() / "out").c_str(), O_WRONLY | O_CREAT,
                                     0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, (streams_.path() / "err").c_str(), O_WRONLY | O_CREAT,
                                     0600);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    const int error = posix_spawnp(&pid_, pointers[0], &files, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    REQUIRE(error == 0);
}

bool Process::ends_within(std::chrono::milliseconds time) const {
    for (const auto limit = std::chrono::steady_clock::now() + time; std::chrono::steady_clock::now() < limit;) {
        siginfo_t ended{};
        waitid(P_PID, static_cast<id_t>(pid_), &ended, WEXITED | WNOHANG | WNOWAIT);
        if (ended.si_pid != 0) return true;
        usleep(5000);
    }
    return false;
}

Outcome Process::wait() {
    int status = 0;
    waitpid(pid_, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(streams_.path() / "out"),
            read_file(streams_.path() / "err")};
}

Words mpindex_command(const Words& arguments) {
    Words command{MPINDEX_PROGRAM};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return command;
}

Outcome run_mpindex(const Words& arguments, const Launch& launch) {
    return Process(mpindex_command(arguments), launch).wait();
}

std::string output_of(const Words& arguments, const Launch& launch) {
    const Outcome outcome = run_mpindex(arguments, launch);
    CAPTURE(arguments, launch.ranks, outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
}

std::string error_of(const Words& arguments, const Launch& launch, int status) {
    const Outcome outcome = run_mpindex(arguments, launch);
    CAPTURE(arguments, launch.ranks, outcome.err);
    REQUIRE(outcome.status == status);
    return outcome.err;
}

}  // namespace mpindex::test
