#include "index/counts.hpp"

#include <algorithm>
#include <array>

namespace mpindex {

bool is_about_a_file(std::string_view reason) {
    constexpr std::array reasons{"binary file",         "file without records",       "not a regular file",
                                 "folder already read", "not part of the collection", "broken link",
                                 "unknown format",      "damaged or truncated file"};
    return std::ranges::count(reasons, reason) > 0;
}

Counts& Counts::operator+=(const Counts& other) {
    documents += other.documents;
    empty_documents += other.empty_documents;
    tokens += other.tokens;
    postings += other.postings;
    verbosity += other.verbosity;
    bad_records += other.bad_records;
    for (const auto& [reason, count] : other.skipped) skipped[reason] += count;
    for (const auto& [what, count] : other.tallies) tallies[what] += count;
    return *this;
}

void Counts::remove_documents(const Counts& some) {
    documents -= some.documents;
    empty_documents -= some.empty_documents;
    tokens -= some.tokens;
    postings -= some.postings;
    verbosity -= some.verbosity;
}

std::uint64_t Counts::skipped_files() const {
    std::uint64_t total = 0;
    for (const auto& [reason, count] : skipped) total += is_about_a_file(reason) ? count : 0;
    return total;
}

std::uint64_t Counts::skips() const {
    std::uint64_t total = 0;
    for (const auto& [reason, count] : skipped) total += count;
    return total;
}

}  // namespace mpindex
