#pragma once

#include <array>
#include <string_view>

#include "cli/command.hpp"

namespace mpindex {

// Each is defined in the file of its name.

std::unique_ptr<Command> make_add_command();
std::unique_ptr<Command> make_analyze_command();
std::unique_ptr<Command> make_build_command();
std::unique_ptr<Command> make_compact_command();
std::unique_ptr<Command> make_count_command();
std::unique_ptr<Command> make_delete_command();
std::unique_ptr<Command> make_eval_command();
std::unique_ptr<Command> make_export_command();
std::unique_ptr<Command> make_fuse_command();
std::unique_ptr<Command> make_get_command();
std::unique_ptr<Command> make_import_command();
std::unique_ptr<Command> make_match_command();
std::unique_ptr<Command> make_merge_command();
std::unique_ptr<Command> make_overlap_command();
std::unique_ptr<Command> make_postings_command();
std::unique_ptr<Command> make_report_command();
std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_search_command();
std::unique_ptr<Command> make_stats_command();
std::unique_ptr<Command> make_terms_command();
std::unique_ptr<Command> make_verify_command();

struct CommandEntry {
    std::string_view name;
    std::string_view summary;
    std::unique_ptr<Command> (*make)();
    std::string_view heading{};  ///< of the part of the help that it starts
};

/// In the order of the help.
inline constexpr std::array commands{
    CommandEntry{"build", "Index files, folders or standard input", make_build_command, "Build and update"},
    CommandEntry{"add", "Append documents to an index", make_add_command},
    CommandEntry{"delete", "Delete documents by id or by query", make_delete_command},
    CommandEntry{"compact", "Merge small slices and drop deleted documents", make_compact_command},
    CommandEntry{"merge", "Join indexes that have the same settings", make_merge_command},
    CommandEntry{"import", "Make an index of a CIFF file", make_import_command},
    CommandEntry{"search", "Rank the documents that match a query", make_search_command, "Search"},
    CommandEntry{"count", "Count the documents that match a query, or each query of a file", make_count_command},
    CommandEntry{"match", "Print the ids, fields or records of all that match a query", make_match_command},
    CommandEntry{"get", "Print documents' stored text or source, by id", make_get_command},
    CommandEntry{"overlap", "Find the runs of words that texts share with the documents", make_overlap_command},
    CommandEntry{"run", "Search for each topic of a file and write a TREC run", make_run_command, "Evaluate"},
    CommandEntry{"eval", "Score runs against judgments, as trec_eval does, and compare them", make_eval_command},
    CommandEntry{"fuse", "Make one run of several, by their ranks or scores", make_fuse_command},
    CommandEntry{"stats", "Summarise an index", make_stats_command, "Inspect and export"},
    CommandEntry{"report", "Write an HTML page on a build and its collection", make_report_command},
    CommandEntry{"terms", "List the terms of an index with their frequencies", make_terms_command},
    CommandEntry{"postings", "List the documents that hold a term", make_postings_command},
    CommandEntry{"analyze", "Show the terms that an analyzer makes of a text", make_analyze_command},
    CommandEntry{"verify", "Check every checksum and invariant of an index", make_verify_command},
    CommandEntry{"export", "Write an index as Hadoop text, CIFF or PISA's files", make_export_command},
};

}  // namespace mpindex
