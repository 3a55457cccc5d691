#include <csignal>
#include <cstdio>
#include <optional>

#include "base/file.hpp"
#include "base/simd.hpp"
#include "cli/command_line.hpp"
#include "mpindex/launcher.hpp"

namespace mpindex {
namespace {

void run_request(const Request& request, const Communicator& ranks) {
    if (request.command && request.command->can_share()) return request.command->run(ranks);
    if (!ranks.is_master()) return;
    if (request.command) return request.command->run(this_process());
    write_file("-", request.text);
}

int run_program(int count, const char* const* words) {
    // A file-size limit should be an error with a message, like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    Request request;
    std::exception_ptr misuse;  // waits until it is known which process is to report it
    try {
        apply_simd_environment();
        request = parse_command_line(count, words);
    } catch (const std::exception&) {
        misuse = std::current_exception();
    }
    const bool is_shared = request.command && request.command->is_shared();
    std::optional<Launcher> launcher;  // outlives the message, which MPI_Finalize could lose
    try {
        const Communicator& ranks =
            launcher.emplace(is_shared ? Launcher::Work::shared : Launcher::Work::single).ranks();
        run_together(ranks, [&] {
            if (misuse) std::rethrow_exception(misuse);
            run_request(request, ranks);
        });
        return 0;
    } catch (const std::exception& error) {
        // Only the master fails, so that the launcher cannot kill it before it has printed.
        if (launcher && !launcher->ranks().is_master()) return 0;
        std::fprintf(stderr, "mpindex: %s\n", error.what());
        if (is_shared && launcher && launcher->is_inside_task()) {
            std::fputs(
                "This ran alone, since a script started it. If all tasks of the job are to share it, start it with "
                "`exec`, or set MPINDEX_RANKS=together.\n",
                stderr);
        }
        return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
    }
}

}  // namespace
}  // namespace mpindex

int main(int count, char** words) {
    return mpindex::run_program(count, words);
}
