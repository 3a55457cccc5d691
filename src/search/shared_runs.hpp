#pragma once

#include <functional>
#include <span>
#include <stop_token>

#include "index/index_reader.hpp"
#include "mpindex/analysis.hpp"
#include "search/term_cache.hpp"

namespace mpindex {

/// The words [first, end) of a text stand in a document, and cannot be extended there.
struct SharedRun {
    std::uint32_t document = 0;
    std::uint32_t position = 0;  ///< of the first, in the document
    std::uint32_t first = 0;
    std::uint32_t end = 0;
};

/// Visits once each run of at least `min_words` that a field of a live document shares with `words`, spaced as they
/// are. The slice must have positions. Throws Cancelled soon after a request to stop.
void find_shared_runs(const SliceReader& slice, std::uint32_t field, std::span<const Token> words,
                      std::size_t min_words, TermCache& terms, const std::stop_token& stop,
                      const std::function<void(const SharedRun&)>& visit);

}  // namespace mpindex
