#pragma once

#include <functional>
#include <optional>

#include "index/block_contents.hpp"
#include "index/index_reader.hpp"
#include "index/name_seeker.hpp"
#include "mpindex/matches.hpp"

namespace mpindex {

/// Visits the live matches in input order, and lets go of the pages that it and `visit` have read as it moves on.
void walk_matches(const Index& index, const Query& query, const Scope& scope,
                  const std::function<void(const SliceReader&, std::uint32_t document)>& visit);

/// Reads the rows of ascending documents, and decodes each block once. Use from one thread.
class MatchReader {
public:
    /// Throws Error if records are wanted and the index stores none.
    MatchReader(const Index& index, const MatchParts& parts);

    /// The views last until the next call.
    [[nodiscard]] Match read(const SliceReader& slice, std::uint32_t document);

    /// Of each text field of the document that was read last.
    [[nodiscard]] std::span<const DocumentStats> stats();

private:
    const IndexSettings& settings_;
    MatchParts parts_;
    const SliceReader* slice_ = nullptr;
    DocumentBlock block_;
    NameSeeker names_;
    std::optional<BlockContents> contents_;
    std::vector<DocumentStats> stats_;  // of the whole block, once they are asked for
    std::vector<FieldValues> fields_;
};

}  // namespace mpindex
