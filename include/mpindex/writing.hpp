#pragma once

// Writing indexes. Each function is one atomic commit, and is called by all ranks with the same arguments.
// Failures throw Error on all ranks, and leave any earlier commit as it was. This header needs no mpi.h.

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "mpindex/error.hpp"
#include "mpindex/input_options.hpp"
#include "mpindex/progress.hpp"
#include "mpindex/ranks.hpp"
#include "mpindex/records.hpp"
#include "mpindex/settings.hpp"

namespace mpindex {

enum class Duplicates : std::uint8_t { fail, first, last };

// Members are the command-line options of the same names. A zero or empty one takes its default.

struct JobOptions {
    unsigned threads = 0;            ///< the ranks of a process that is alone
    std::uint64_t memory = 0;        ///< bytes for each process, with all its threads
    bool counts_own_memory = false;  ///< whether `memory` includes what the program held before the call
    std::string scratch;
    std::uint32_t partitions = 0;
    std::uint64_t slice_size = 0;

    /// These are called on the master only, on the calling thread. What they throw reaches the caller as itself.
    /// Progress is reported about ten times a second, new or not, until the commit begins.
    std::function<void(const Progress&)> on_progress;
    std::function<void(const std::string&)> on_note;

    /// A request to stop, on any rank, makes the call throw Cancelled soon. Its finished slices stay, as after a kill.
    std::stop_token stop;
};

struct AddOptions : JobOptions {
    std::vector<std::string> inputs;  ///< only the master's count
    RecordSource records;             ///< read after any `inputs`; only the master's is called
    InputOptions input;
    bool skip_bad_records = false;
    std::uint64_t max_errors = UINT64_MAX;
    double max_error_percent = 100;
    Duplicates duplicates = Duplicates::fail;
    std::uint32_t inverters = 0;
};

struct BuildOptions : AddOptions {
    std::string analyzer = "standard";
    std::string stemmer;
    std::string stopwords;
    PostingsLevel postings = PostingsLevel::positions;
    bool store = false;
    bool store_records = false;  ///< implies `store`
    bool overwrite = false;
};

struct MergeOptions : JobOptions {
    Duplicates duplicates = Duplicates::fail;
    bool overwrite = false;
};

struct JobSummary {
    bool unchanged = false;  ///< there was nothing to do
    double seconds = 0;
    std::uint32_t threads = 1;  ///< that worked as ranks in each process

    // What this command read, with what it kept of an earlier run.
    std::uint64_t documents_added = 0;
    std::uint64_t documents_without_terms = 0;
    std::map<std::string, std::uint64_t> skipped;  ///< by reason
    std::map<std::string, std::uint64_t> tallies;  ///< whatever else was counted
    std::uint64_t documents_deleted = 0;           ///< or replaced
    std::uint64_t text_bytes = 0;                  ///< read by this run
    std::uint64_t slices_kept = 0;

    // The index now.
    std::uint64_t documents = 0;  ///< without the deleted
    std::uint64_t slices = 0;
    std::uint64_t bytes = 0;

    std::vector<std::string> mapping;  ///< a line for each format that was read: its id, its text and the keys left out
};

/// Builds the index, or resumes building it.
JobSummary build_index(const std::string& index, const BuildOptions& options,
                       const Communicator& ranks = this_process());

JobSummary add_documents(const std::string& index, const AddOptions& options,
                         const Communicator& ranks = this_process());

/// Deletes nothing unless every id is in the index, or `ignore_missing` is set. One process calls it.
JobSummary delete_documents(const std::string& index, const std::vector<std::string>& ids, bool ignore_missing = false,
                            const Watch& watch = {});

JobSummary compact_index(const std::string& index, const JobOptions& options = {},
                         const Communicator& ranks = this_process());

JobSummary merge_indexes(const std::vector<std::string>& sources, const std::string& index,
                         const MergeOptions& options = {}, const Communicator& ranks = this_process());

/// Checks every checksum and invariant. Throws CorruptFile, naming the file. Only `bytes`, `slices`, `documents`
/// and `threads` of the result are set. `watch` and `threads` work as in JobOptions.
JobSummary verify_index(const std::string& index, const Communicator& ranks = this_process(), const Watch& watch = {},
                        unsigned threads = 0);

}  // namespace mpindex
