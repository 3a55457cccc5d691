#pragma once

#include <array>
#include <memory>

#include "search/matcher.hpp"

namespace mpindex {

/// The matches of a query that a filter also matches, with the query's scores. One of the two leads in each window and
/// the other is asked about its documents; which, follows from how many the filter has let through so far.
class FilteredMatcher final : public Matcher {
public:
    /// Both must outlive it.
    FilteredMatcher(Matcher& query, Matcher& filter) : query_(&query), filter_(&filter) {}
    FilteredMatcher(std::unique_ptr<Matcher> query, std::unique_ptr<Matcher> filter)
        : query_(query.get()), filter_(filter.get()), owned_{std::move(query), std::move(filter)} {}

    void restart() override {
        query_->restart();
        filter_->restart();
    }
    [[nodiscard]] std::uint64_t most_matches() const override { return query_->most_matches(); }
    [[nodiscard]] double highest() const override { return query_->highest(); }
    [[nodiscard]] double bound(DocumentWindow window) override { return query_->bound(window); }
    [[nodiscard]] std::uint32_t first_from(std::uint32_t document, double floor) override;
    void collect(DocumentWindow window, double floor, Matches& out) override;
    void probe(const Matches& candidates, double floor, Found& out) override;

private:
    void collect_by_filter(DocumentWindow window, double floor, Matches& out);

    Matcher* query_;
    Matcher* filter_;
    std::array<std::unique_ptr<Matcher>, 2> owned_;
    bool filter_leads_ = false;
    std::uint64_t asked_ = 0;  // of the filter, while the query led
    std::uint64_t passed_ = 0;
    Matches allowed_;
    Found found_;
};

}  // namespace mpindex
