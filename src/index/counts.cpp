#include "index/counts.hpp"

namespace mpindex {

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

std::uint64_t Counts::skipped_records() const {
    std::uint64_t total = 0;
    for (const auto& [reason, count] : skipped) total += count;
    return total;
}

}  // namespace mpindex
