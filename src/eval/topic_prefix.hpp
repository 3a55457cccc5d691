#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "mpindex/eval.hpp"

namespace mpindex {

/// For each of `topics` that is judged, its id in the judgments. That is the id itself. But where no topic is judged
/// so, and one side has plain numbers and the other a track's prefix before each, as in RTS007, the numbers decide.
[[nodiscard]] std::map<std::string_view, std::string_view> match_topics(std::span<const std::string_view> topics,
                                                                        const Qrels& qrels);

}  // namespace mpindex
