#pragma once

#include <deque>
#include <functional>
#include <string>

#include "input/record_finder.hpp"
#include "mpindex/analysis.hpp"
#include "search/match_walk.hpp"
#include "search/term_cache.hpp"
#include "selection/corpus_folders.hpp"

namespace mpindex {

/// Reads matches' records from the files that they came from, and makes sure that each is the one that was indexed.
/// Use from one thread.
class OriginalRecords {
public:
    /// `folders` and `mapping` must outlive it.
    OriginalRecords(const Index& index, const CorpusFolders& folders, const Mapping& mapping);

    /// Gives `use` the record of the match that `rows` has just read.
    void read(const SliceReader& slice, const Match& match, MatchReader& rows,
              const std::function<void(std::string_view)>& use);

private:
    using Use = std::function<void(std::string_view)>;

    void open(std::string_view source);
    /// Throws Error unless that file has the match's record.
    void read_from(RecordFinder& finder, const SliceReader& slice, const Match& match, MatchReader& rows,
                   const Use& use);
    /// Asks every one of several files, since a copy with other bytes may pass the check too.
    [[nodiscard]] std::string read_from_namesakes(const SliceReader& slice, const Match& match, MatchReader& rows);
    [[nodiscard]] bool has_same_terms(const Document& found, const SliceReader& slice, std::uint32_t document,
                                      std::span<const DocumentStats> stats);

    const CorpusFolders& folders_;
    bool has_weights_;
    Analyzer analyzer_;
    TermCache terms_;
    const Mapping& mapping_;
    std::vector<CorpusFolders::FoundFile> files_;  // that the last match may have come from
    std::deque<RecordFinder> finders_;             // the first of them read those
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
