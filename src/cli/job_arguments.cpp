#include "cli/job_arguments.hpp"

#include "cli/job_output.hpp"

namespace mpindex {

void JobArguments::declare(Arguments& arguments, JobOptions& options) {
    arguments.heading("Resources");
    arguments.add("--threads", options.threads, "How many threads share the work, without a launcher")
        .by_default("the cores, or as many as fit in --memory");
    declare_rest(arguments, options);
}

void JobArguments::declare(Arguments& arguments, ImportOptions& options) {
    arguments.heading("Resources");
    declare_rest(arguments, options);
}

void JobArguments::declare_rest(Arguments& arguments, JobOptions& options) {
    arguments.size("--memory", options.memory, "The most that each process may use, such as 256M or 4G")
        .by_default("a share of what the cgroup, scheduler, ulimit or host allows");
    arguments.add("--scratch", options.scratch, "A folder for what does not fit in memory")
        .named("FOLDER")
        .by_default("$TMPDIR unless it is a RAM disk, else the index's folder");
    arguments.size("--slice-size", options.slice_size, "The text in a slice; a finished slice survives a kill")
        .by_default("4G to 64G, by the size of the input");
    arguments
        .add("--partitions", options.partitions, "How many files a slice's terms go into: a power of two up to 128")
        .by_default("by the size of the slice");
    arguments.heading("Messages");
    arguments.flag("--quiet", quiet_, "Print only errors");
}

void JobArguments::apply(JobOptions& options) const {
    options.counts_own_memory = true;
    if (!quiet_) print_progress(options);
}

void JobArguments::print_summary(const std::string& index, const JobSummary& summary, const Communicator& ranks) const {
    if (!quiet_) print_job_summary(index, summary, ranks);
}

void declare_duplicates(Arguments& arguments, Duplicates& duplicates) {
    arguments.choice("--duplicates", duplicates,
                     {{"fail", Duplicates::fail}, {"first", Duplicates::first}, {"last", Duplicates::last}},
                     "If documents share an id: stop, or keep the first or the last");
}

}  // namespace mpindex
