#include "index/counts.hpp"

#include <algorithm>
#include <array>

namespace mpindex {
namespace {

void add_to(FieldCounts& sum, const FieldCounts& more, std::uint64_t times = 1) {
    sum.documents += times * more.documents;
    sum.tokens += times * more.tokens;
    sum.postings += times * more.postings;
    sum.verbosity += times * more.verbosity;
}

}  // namespace

bool is_about_a_file(std::string_view reason) {
    constexpr std::array reasons{"binary file",         "file without records",       "not a regular file",
                                 "folder already read", "not part of the collection", "broken link",
                                 "unknown format",      "damaged or truncated file"};
    return std::ranges::count(reasons, reason) > 0;
}

void Counts::add_fields(std::span<const DocumentStats> by_field) {
    fields.resize(by_field.size());
    DocumentStats whole;
    for (std::size_t field = 0; field < by_field.size(); ++field) {
        const DocumentStats& stats = by_field[field];
        if (stats.length == 0) continue;
        add_to(fields[field],
               {1, stats.length, stats.distinct_terms, stats.length * verbosity_scale / stats.distinct_terms});
        whole.length += stats.length;
        whole.distinct_terms += stats.distinct_terms;
    }
    add_document(whole.length, whole.distinct_terms);
}

FieldCounts Counts::of_field(std::uint32_t field) const {
    return fields.empty() ? FieldCounts{documents - empty_documents, tokens, postings, verbosity} : fields.at(field);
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
    fields.resize(std::max(fields.size(), other.fields.size()));
    for (std::size_t field = 0; field < other.fields.size(); ++field) add_to(fields[field], other.fields[field]);
    return *this;
}

void Counts::remove_documents(const Counts& some) {
    documents -= some.documents;
    empty_documents -= some.empty_documents;
    tokens -= some.tokens;
    postings -= some.postings;
    verbosity -= some.verbosity;
    for (std::size_t field = 0; field < some.fields.size(); ++field) {
        add_to(fields.at(field), some.fields[field], -std::uint64_t{1});
    }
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
