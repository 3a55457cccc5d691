#pragma once

// What became of each key in a whole job. Parsers count it in tallies, whose sums do not depend on the ranks.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "input/mapping.hpp"

namespace mpindex {

enum class KeyRole : std::uint8_t {
    // These count a key's bytes.
    id,
    text,
    left_out,
    surplus,    ///< the words by which a left-out key passed the text, in the records where it did
    documents,  ///< of no key, like the next
    numbered,   ///< documents named `path:number`
};

using Tallies = std::map<std::string, std::uint64_t>;

[[nodiscard]] std::string key_tally(Format format, KeyRole role, std::string_view key);

/// They are of one job, and no index keeps them.
void drop_key_tallies(Tallies& tallies);

/// One format's mapping in words.
struct KeyDescription {
    std::string id;
    std::string text;
    std::string left_out;   ///< each key with its share of the bytes; empty if there is none
    std::string not_found;  ///< keys that the options name
};

[[nodiscard]] KeyDescription describe_keys(Format format, const InputOptions& options, const Tallies& tallies);

/// Ends a job that indexed this many tokens: brings what the index has `recorded` up to date, and returns a line for
/// each format. Throws Error for a doubt that only the whole input shows.
[[nodiscard]] std::vector<std::string> conclude_mapping(const Mapping& mapping, const Tallies& tallies,
                                                        std::uint64_t tokens, std::string& recorded);

}  // namespace mpindex
