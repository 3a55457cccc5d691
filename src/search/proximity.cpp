#include "search/proximity.hpp"

#include <map>
#include <utility>

namespace mpindex {

ProximityFinder::ProximityFinder(std::span<const QueryTerm> terms, std::uint32_t slop)
    : words_(terms.size()), slop_(slop) {
    std::map<std::string_view, std::size_t> latest;
    for (std::size_t i = 0; i < terms.size(); ++i) {
        words_[i].offset = terms[i].offset;
        const auto [entry, is_new] = latest.try_emplace(terms[i].text, i);
        if (is_new) continue;
        words_[i].earlier = std::exchange(entry->second, i);
        words_[words_[i].earlier].repeated_later = true;
    }
}

bool ProximityFinder::part_repeats() {
    for (Word& word : words_) {
        if (word.earlier == SIZE_MAX) continue;
        while (*word.at <= *words_[word.earlier].at) {
            if (++word.at == word.end) return false;
        }
    }
    return true;
}

}  // namespace mpindex
