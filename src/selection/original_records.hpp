#pragma once

#include <functional>
#include <string>

#include "input/record_finder.hpp"
#include "mpindex/analysis.hpp"
#include "search/match_walk.hpp"
#include "selection/corpus_folders.hpp"

namespace mpindex {

/// Reads matches' records from the files that they came from, and makes sure that each is the one that was indexed.
/// Use from one thread.
class OriginalRecords {
public:
    /// `folders` must outlive it.
    OriginalRecords(const Index& index, const CorpusFolders& folders, const Mapping& mapping);

    /// Gives `use` the record of the match that `rows` has just read.
    void read(const SliceReader& slice, const Match& match, MatchReader& rows,
              const std::function<void(std::string_view)>& use);

private:
    [[nodiscard]] bool has_same_terms(const Document& found, const SliceReader& slice, std::uint32_t document,
                                      std::span<const DocumentStats> stats);

    const CorpusFolders& folders_;
    bool has_weights_;
    Analyzer analyzer_;
    RecordFinder finder_;
    std::string open_source_;
};

/// Documents of the whole index.
struct DocumentRange {
    DocumentNumber begin = 0;
    DocumentNumber end = 0;
};

/// The documents of the files that start in one slice. Whoever takes these reads no file that another slice's reader
/// does.
[[nodiscard]] DocumentRange documents_of_files_in(const IndexReader& index, std::size_t slice);

}  // namespace mpindex
