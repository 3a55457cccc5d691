#pragma once

// Taking all the matches of a query out of an index, in memory that their number does not affect.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "mpindex/matches.hpp"
#include "mpindex/writing.hpp"

namespace mpindex {

struct MatchOptions {
    MatchParts parts;
    Scope scope;

    /// The folders or files that the index was built from. If there are any, records are read from them.
    std::vector<std::string> corpus;
    /// How to read them, where that is not as the index records.
    InputOptions input;

    unsigned threads = 0;  ///< in each rank; 0 for as many as are worth it, or for one under a launcher
    Watch watch;           ///< its steps are the bytes written
};

/// Appends the text for a match. It is called on any thread of any rank, on several at once.
using MatchPrinter = std::function<void(const Match&, std::string& text)>;

/// Gives `write`, on the master, the text of every match in input order. All ranks make the call, each with its own
/// Index, and share the slices. Throws Error if a record of the corpus is absent, or is not the one that was indexed.
void print_matches(const Index& index, const Query& query, const MatchOptions& options, const MatchPrinter& print,
                   const std::function<void(std::string_view)>& write, const Communicator& ranks = this_process());

/// Deletes every match in one atomic commit. One process calls it.
JobSummary delete_matches(const std::string& index, const Query& query, const Scope& scope = {},
                          const Watch& watch = {});

}  // namespace mpindex
