#include "search/filtered_matcher.hpp"

namespace mpindex {
namespace {

/// A filter that more documents pass never leads.
constexpr std::size_t least_documents_per_match = 16;

/// Leaves the matches whose indexes were found.
void keep_found(const Found& found, Matches& matches) {
    for (std::size_t i = 0; i < found.size(); ++i) {
        matches.documents[i] = matches.documents[found.documents[i]];
        matches.scores[i] = matches.scores[found.documents[i]];
    }
    matches.resize(found.size());
}

}  // namespace

std::uint32_t FilteredMatcher::first_from(std::uint32_t document, double floor) {
    // While the query leads, looking ahead in a range could scan more of its column than the query would touch.
    if (filter_leads_) document = filter_->first_from(document, no_floor);
    return document == no_document ? no_document : query_->first_from(document, floor);
}

void FilteredMatcher::collect_by_filter(DocumentWindow window, double floor, Matches& out) {
    out.resize(0);
    filter_->collect(window, no_floor, allowed_);
    if (allowed_.size() * least_documents_per_match > window.end - window.begin) {
        filter_leads_ = false;
        asked_ = passed_ = 0;
    }
    if (allowed_.empty()) return;
    std::ranges::fill(allowed_.scores, 0);
    query_->probe(allowed_, floor, found_);
    for (std::size_t i = 0; i < found_.size(); ++i) {
        if (found_.scores[i] >= floor) out.push_back(allowed_.documents[found_.documents[i]], found_.scores[i]);
    }
}

void FilteredMatcher::collect(DocumentWindow window, double floor, Matches& out) {
    if (filter_leads_) return collect_by_filter(window, floor, out);
    query_->collect(window, floor, out);
    if (out.empty()) return;
    filter_->probe(out, no_floor, found_);
    asked_ += out.size();
    passed_ += found_.size();
    filter_leads_ =
        (passed_ + 1) * std::max<std::uint64_t>(window.end - window.begin, 2 * least_documents_per_match * out.size()) <
        asked_ * out.size();
    keep_found(found_, out);
}

void FilteredMatcher::probe(const Matches& candidates, double floor, Found& out) {
    query_->probe(candidates, floor, out);
    if (out.empty()) return;
    allowed_.resize(0);
    for (const std::uint32_t index : out.documents) allowed_.push_back(candidates.documents[index], 0);
    filter_->probe(allowed_, no_floor, found_);
    keep_found(found_, out);
}

}  // namespace mpindex
