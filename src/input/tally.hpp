#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mpindex {

namespace tallies {
inline constexpr std::string_view not_documents = "records that are not documents";
inline constexpr std::string_view replaced = "invalid characters replaced";
inline constexpr std::string_view unknown_charset = "pages in an unknown charset, read as UTF-8";
inline constexpr std::string_view cut_pages = "pages that the crawler cut short";
inline constexpr std::string_view stray_text = "stretches of text outside any record";
inline constexpr std::string_view above_header = "title lines above a table";
inline constexpr std::string_view repeated_headers = "repeated header rows";
inline constexpr std::string_view unknown_loss = "files that lost an unknown number of records";
inline constexpr std::string_view hidden = "hidden files and folders left out";
inline constexpr std::string_view filtered = "files and folders left out by --include or --exclude";
}  // namespace tallies

struct Tally {
    std::string what;
    std::uint64_t count = 0;

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive & what & count;
    }
};

inline void add_tally(std::vector<Tally>& all, std::string_view what, std::uint64_t count = 1) {
    if (count == 0) return;
    const auto found = std::find_if(all.begin(), all.end(), [&](const Tally& tally) { return tally.what == what; });
    if (found == all.end()) {
        all.push_back({std::string(what), count});
    } else {
        found->count += count;
    }
}

}  // namespace mpindex
