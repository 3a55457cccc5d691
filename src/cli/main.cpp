#include <csignal>
#include <cstdio>

#include "base/file.hpp"
#include "base/simd.hpp"
#include "cli/command_line.hpp"
#include "comm/launcher.hpp"
#include "comm/task_farm.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

/// Returns the exit status. Only the first rank fails, so that the launcher cannot kill it before it has printed.
int status_of(const Launch& launch, const std::function<void()>& action) {
    try {
        action();
        return 0;
    } catch (const std::exception& error) {
        if (launch.rank != 0) return 0;
        std::fprintf(stderr, "mpindex: %s\n", error.what());
        return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
    }
}

int run_program(int count, const char* const* words) {
    // A file-size limit should be an error with a message, like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    const Launch launch = Launch::from_environment();
    std::optional<World> world;  // outlives the message, which MPI_Finalize could lose
    return status_of(launch, [&] {
        apply_simd_environment();
        const Request request = parse_command_line(count, words);
        if (request.command && request.command->is_shared()) {
            const Communicator& ranks = world.emplace(launch).ranks();
            run_together(ranks, [&] { request.command->run(ranks); });
        } else if (launch.rank == 0 && request.command) {
            request.command->run(Communicator());
        } else if (launch.rank == 0) {
            File::create("-").write(request.text);
        }
    });
}

}  // namespace
}  // namespace mpindex

int main(int count, char** words) {
    return mpindex::run_program(count, words);
}
