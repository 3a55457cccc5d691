#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "mpindex/index.hpp"

namespace mpindex {

/// What a Match holds besides its id and origin.
struct MatchParts {
    bool fields = false;
    bool record = false;
};

/// The views last for the call that receives it.
struct Match {
    DocumentNumber document = 0;
    std::string_view id;
    std::string_view source;
    std::uint64_t record_number = 0;      ///< in that file, from 1
    std::span<const FieldValues> fields;  ///< as Index::fields gives them
    std::string_view record;              ///< as it was in the input
};

/// Visits every match in input order, on the calling thread, in memory that their number does not affect.
/// Throws as Index::count does, and Error if records are wanted and the index stores none.
void visit_matches(const Index& index, const Query& query, const std::function<void(const Match&)>& visit,
                   const MatchParts& parts = {}, const Scope& scope = {});

}  // namespace mpindex
