#include "search/top_hits.hpp"

#include <algorithm>
#include <bit>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <ranges>

namespace mpindex {
namespace {

constexpr std::size_t max_spare_ties = 4096;

/// Fewer are quicker scored in full than weighed.
constexpr std::size_t least_partial_matches = 16;

/// Covers the rounding of a sum to float, and of bounds that are added in another order than scores.
constexpr double floor_margin = 1e-6;

/// The value that would be at `rank` if `values` were sorted downwards. `spare` has as much room; both are overwritten.
float select_descending(float* values, float* spare, std::size_t size, std::size_t rank) {
    // Quickselect without a branch on the data, which for scores is several times faster than std::nth_element.
    for (unsigned rounds = 0; size > 3 && rounds < 64; ++rounds) {
        const auto [low, high] = std::minmax(values[size / 4], values[size / 2]);
        const float pivot = std::clamp(values[size - size / 4], low, high);
        std::size_t above = 0;
        std::size_t below = 0;
        for (std::size_t i = 0; i < size; ++i) {
            const float value = values[i];
            values[above] = spare[below] = value;
            above += value > pivot;
            below += value < pivot;
        }
        if (rank < above) {
            size = above;
        } else if (rank < size - below) {
            return pivot;
        } else {
            rank -= size - below;
            size = below;
            std::swap(values, spare);
        }
    }
    std::nth_element(values, values + rank, values + size, std::greater{});
    return values[rank];
}

/// Rises as the score falls.
std::uint32_t descending_key(float score) {
    const auto bits = std::bit_cast<std::uint32_t>(score + 0.0F);  // the sum turns -0 into 0
    return bits >> 31 != 0 ? bits : bits ^ 0x7FFFFFFF;
}

}  // namespace

TopHits::TopHits(const IndexReader& index, std::size_t k) : index_(index), k_(k), next_tightening_(k) {}

void TopHits::expect_up_to(double highest) {
    if (levels_per_score_ == 0 && highest > 0) levels_per_score_ = levels / highest;
}

void TopHits::raise_by(const Histogram& histogram) {
    std::size_t documents = 0;
    for (std::uint32_t level = levels - 1, lowest = level_of(std::max(threshold_, 0.0F)); level > lowest; --level) {
        if ((documents += histogram[level]) < k_) continue;
        threshold_ = std::max(threshold_,
                              static_cast<float>(static_cast<double>(level) / levels_per_score_ * (1 - floor_margin)));
        return;
    }
}

void TopHits::raise_by(const Matches& partial) {
    if (levels_per_score_ == 0 || partial.size() < least_partial_matches || partial.size() + scores_.size() < k_)
        return;
    // Once whole scores have set the threshold, parts seldom raise it by enough to pay for the weighing.
    if (scores_.size() >= k_) return;
    Histogram histogram = histogram_;
    for (const double score : partial.scores) ++histogram[level_of(score)];
    raise_by(histogram);
}

double TopHits::floor() const {
    return threshold_ > 0 ? threshold_ * (1 - floor_margin) : no_floor;
}

void TopHits::add(std::uint64_t base, const Matches& matches) {
    float* const scores = scores_.room(matches.size());
    std::uint64_t* const documents = documents_.room(matches.size());
    const float threshold = threshold_;
    std::size_t kept = 0;
    for (std::size_t i = 0, size = matches.size(); i < size; ++i) {
        scores[kept] = static_cast<float>(matches.scores[i]);
        documents[kept] = base + matches.documents[i];
        kept += scores[kept] >= threshold;
    }
    scores_.set_end(scores + kept);
    documents_.set_end(documents + kept);
    if (levels_per_score_ > 0 && kept > 0) {
        for (const float score : std::span(scores, kept)) ++histogram_[level_of(score)];
        if (scores_.size() >= k_) raise_by(histogram_);
    }
    if (scores_.size() < next_tightening_) return;
    tighten();
    if (scores_.size() > 4 * k_ + max_spare_ties) break_ties();
    // An exact threshold is cheap for a few documents. For many, the histogram's serves for a while.
    next_tightening_ =
        scores_.size() + (k_ > 100 && levels_per_score_ > 0 ? 2 * scores_.size() : scores_.size() / 2 + 1);
}

void TopHits::tighten() {
    const std::size_t size = scores_.size();
    if (size < k_) return;
    selection_.resize(2 * size);
    std::ranges::copy(scores_, selection_.begin());
    threshold_ = std::max(threshold_, select_descending(selection_.data(), selection_.data() + size, size, k_ - 1));
    const float threshold = threshold_;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size; ++i) {
        const float score = scores_[i];
        scores_[kept] = score;
        documents_[kept] = documents_[i];
        kept += score >= threshold;
    }
    scores_.resize(kept);
    documents_.resize(kept);
}

std::string_view TopHits::id_at(std::size_t place) const {
    return {&ids_[id_ends_[place]], id_ends_[place + 1] - id_ends_[place]};
}

std::vector<std::size_t> TopHits::rank() {
    IdReader reader(index_);
    ids_.clear();
    id_ends_.assign(1, 0);
    reader.for_each_id(documents_, [&](std::string_view id) {
        ids_.append(id);
        id_ends_.push_back(ids_.size());
    });

    std::vector<std::size_t> order(scores_.size());
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = std::uint64_t{descending_key(scores_[i])} << 32 | i;
    boost::sort::pdqsort_branchless(order.begin(), order.end());
    std::vector<std::pair<std::uint64_t, std::size_t>> tied;
    for (auto first = order.begin(); first != order.end();) {
        const auto last =
            std::find_if(first + 1, order.end(), [&](std::size_t key) { return (key ^ *first) >> 32 != 0; });
        const std::span places(std::exchange(first, last), last);
        for (std::size_t& key : places) key &= UINT32_MAX;
        if (places.size() == 1) continue;
        // Most ids differ within their first eight bytes, which compare as one number.
        tied.clear();
        for (const std::size_t place : places) tied.emplace_back(sort_prefix(id_at(place)), place);
        boost::sort::pdqsort(tied.begin(), tied.end(), [&](const auto& left, const auto& right) {
            return left.first != right.first ? left.first < right.first : id_at(left.second) < id_at(right.second);
        });
        std::ranges::copy(tied | std::views::values, places.begin());
    }
    order.resize(std::min(k_, order.size()));
    return order;
}

void TopHits::break_ties() {
    std::vector<std::size_t> best = rank();
    std::ranges::sort(best);
    for (std::size_t i = 0; i < best.size(); ++i) {
        scores_[i] = scores_[best[i]];
        documents_[i] = documents_[best[i]];
    }
    scores_.resize(best.size());
    documents_.resize(best.size());
}

std::vector<Hit> TopHits::take() {
    tighten();
    const std::vector<std::size_t> best = rank();
    std::vector<Hit> hits;
    hits.reserve(best.size());
    for (const std::size_t place : best) hits.push_back({std::string(id_at(place)), scores_[place], documents_[place]});
    return hits;
}

}  // namespace mpindex
