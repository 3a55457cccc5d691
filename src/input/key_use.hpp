#pragma once

// What became of each key in a whole job. Parsers count it in tallies, whose sums do not depend on the ranks.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "input/key_options.hpp"
#include "input/mapping.hpp"

namespace mpindex {

using Tallies = std::map<std::string, std::uint64_t>;

[[nodiscard]] std::string key_tally(Format format, KeyRole role, std::string_view key);

/// They are of one job, and no index keeps them.
void drop_key_tallies(Tallies& tallies);

/// One format's mapping in words.
struct KeyDescription {
    std::string id;
    std::string text;
    std::vector<std::pair<std::string_view, std::string>> others;  ///< such as "keywords", with their keys
    std::string left_out;   ///< each key with its share of the bytes; empty if there is none
    std::string not_found;  ///< keys that the options name
};

[[nodiscard]] KeyDescription describe_keys(Format format, const InputOptions& options, const Tallies& tallies);

/// Ends a job that indexed this many tokens: brings what the index has `recorded` up to date, and returns a line for
/// each format. Throws Error for a doubt that only the whole input shows.
[[nodiscard]] std::vector<std::string> conclude_mapping(const Mapping& mapping, const Tallies& tallies,
                                                        std::uint64_t tokens, std::string& recorded);

}  // namespace mpindex
