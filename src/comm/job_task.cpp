#include "comm/job_task.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/filesystem/operations.hpp>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <vector>

#include "base/hash.hpp"
#include "base/host.hpp"

namespace mpindex {
namespace {

/// The strings of a file of /proc that ends each with NUL. There are none if it is another user's.
std::vector<std::string> process_strings(std::string_view process, std::string_view file) {
    std::ifstream in(fmt::format("/proc/{}/{}", process, file));
    std::vector<std::string> strings;
    for (std::string each; std::getline(in, each, '\0');) strings.push_back(each);
    return strings;
}

std::string parent_of(std::string_view process) {
    std::ifstream in(fmt::format("/proc/{}/status", process));
    for (std::string line; std::getline(in, line);) {
        if (line.starts_with("PPid:\t")) return line.substr(6);
    }
    return "0";
}

std::vector<std::string> own_arguments() {
    std::vector<std::string> words = process_strings("self", "cmdline");
    if (!words.empty()) words.erase(words.begin());
    return words;
}

std::string_view variable(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// The task's first process is the last ancestor that has the launcher's variable. A wrapper there, such as `time`, was
/// given this process's arguments; a script was not.
bool is_started_by_script(const char* rank_name) {
    const std::string mark = fmt::format("{}={}", rank_name, variable(rank_name));
    std::string first = "self";
    while (std::ranges::count(process_strings(parent_of(first), "environ"), mark) > 0) first = parent_of(first);
    const std::vector<std::string> given = process_strings(first, "cmdline");
    const std::vector<std::string> own = own_arguments();
    return std::mismatch(own.rbegin(), own.rend(), given.rbegin(), given.rend()).first != own.rend();
}

/// The file that a descriptor of this process was redirected to or from, if it was.
std::string redirection(int descriptor) {
    const fs::path link = fmt::format("/proc/self/fd/{}", descriptor);
    boost::system::error_code closed;
    return fs::is_regular_file(link, closed) ? fs::read_symlink(link, closed).string() : "";
}

}  // namespace

std::optional<JobTask> JobTask::of_this_process() {
    struct Names {
        const char* rank;
        const char* size;
    };
    // The order matters: under another launcher in a Slurm job, Slurm's variables describe that launcher's daemons.
    const char* const slurm_size = "SLURM_STEP_NUM_TASKS";
    const std::array<Names, 5> launchers{{
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"PMI_RANK", "PMI_SIZE"},
        {"PALS_RANKID", ""},
        {"PMIX_RANK", variable("PMIX_NAMESPACE").starts_with("slurm.") ? slurm_size : ""},
        {"SLURM_PROCID", slurm_size},
    }};
    for (const Names& names : launchers) {
        const std::optional<std::uint64_t> rank = environment_number(names.rank);
        if (!rank) continue;
        JobTask task{*rank, environment_number(names.size), &names != &launchers.back()};
        task.has_pmix = !variable("PMIX_NAMESPACE").empty();
        // A batch script has Slurm's rank, but is no task of a step.
        if (task.size == 1 || (!task.size && !task.offers_mpi)) return std::nullopt;
        if (is_started_by_script(names.rank)) {
            task.author = Author::script;
        } else if (&names == launchers.data() && !variable("OMPI_COMMAND").empty()) {
            // Open MPI tells the command that it was given.
            const std::string own = fmt::format("{}", fmt::join(own_arguments(), " "));
            task.has_other_command = !variable("OMPI_ARGV").ends_with(own);
            if (variable("OMPI_ARGV") == own && variable("OMPI_COMMAND") == program_invocation_short_name)
                task.author = Author::launcher;
        }
        return task;
    }
    return std::nullopt;
}

std::string work_signature(bool with_output) {
    std::vector<std::string> words = own_arguments();
    for (std::string& word : words) {
        boost::system::error_code no_path;
        const fs::path real = fs::path(word).is_relative() ? fs::canonical(word, no_path) : fs::path();
        if (!real.empty()) word = real.string();
    }
    words.push_back(redirection(0));
    if (with_output) words.push_back(redirection(1));
    return std::to_string(hash_bytes(fmt::format("{}", fmt::join(words, "\n"))));
}

}  // namespace mpindex
