#pragma once

#include "index/term_cursor.hpp"

namespace mpindex {

/// The sum of a list's frequencies, which are all 1 where the index keeps none. The dictionary's own count will not do
/// there: it is exact after a build, but no compaction can keep it so.
[[nodiscard]] inline std::uint64_t occurrences_in(const TermInfo& list) {
    return list.level == PostingsLevel::docs ? list.documents : list.occurrences;
}

}  // namespace mpindex
