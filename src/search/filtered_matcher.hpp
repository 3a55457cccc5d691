#pragma once

#include <memory>

#include "search/matcher.hpp"

namespace mpindex {

/// The matches of a query that a filter also matches, with the query's scores. One of the two leads in each window and
/// the other is asked about its documents; which, follows from how many the filter has let through so far.
class FilteredMatcher final : public Matcher {
public:
    FilteredMatcher(std::unique_ptr<Matcher> query, std::unique_ptr<Matcher> filter)
        : query_(std::move(query)), filter_(std::move(filter)) {}

    [[nodiscard]] double highest() const override { return query_->highest(); }
    [[nodiscard]] double bound(DocumentWindow window) override { return query_->bound(window); }
    [[nodiscard]] std::uint32_t first_from(std::uint32_t document, double floor) override;
    void collect(DocumentWindow window, double floor, Matches& out) override;
    void probe(const Matches& candidates, double floor, Found& out) override;

private:
    void collect_by_filter(DocumentWindow window, double floor, Matches& out);

    std::unique_ptr<Matcher> query_;
    std::unique_ptr<Matcher> filter_;
    bool filter_leads_ = false;
    std::uint64_t asked_ = 0;  // of the filter, while the query led
    std::uint64_t passed_ = 0;
    Matches allowed_;
    Found found_;
};

}  // namespace mpindex
