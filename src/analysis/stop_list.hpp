#pragma once

#include <algorithm>
#include <bitset>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/alphabet.hpp"

namespace mpindex {

/// The words of `--stopwords none|english|FILE`: sorted, distinct and folded.
/// Throws IoError if the file cannot be read, and Error if it is not UTF-8 or holds no word.
[[nodiscard]] std::vector<std::string> load_stop_list(std::string_view name, const Alphabet& alphabet);

/// Sorted words behind a filter that turns away nearly all others at one glance.
class StopSet {
public:
    explicit StopSet(const std::vector<std::string>& words) : words_(words) {
        for (const std::string& word : words) {
            if (!word.empty()) filter_.set(glance(word));
        }
    }

    [[nodiscard]] bool has(std::string_view term) const {
        return !words_.empty() && filter_[glance(term)] && std::binary_search(words_.begin(), words_.end(), term);
    }

private:
    static constexpr std::size_t filter_bits = 1 << 14;

    static std::size_t glance(std::string_view word) {
        const auto byte = [&](std::size_t i) { return std::size_t{static_cast<unsigned char>(word[i])}; };
        return (((word.size() * 61 + byte(0)) * 61 + byte(word.size() / 2)) * 61 + byte(word.size() - 1)) % filter_bits;
    }

    std::vector<std::string> words_;
    std::bitset<filter_bits> filter_;
};

}  // namespace mpindex
