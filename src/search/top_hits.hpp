#pragma once

#include <array>
#include <vector>

#include "mpindex/index.hpp"
#include "search/id_reader.hpp"
#include "search/matcher.hpp"

namespace mpindex {

/// Keeps the best `k` matches: by falling score, then by id. Ids cost far more to read than scores, so all that tie
/// with the k-th are kept, and told apart at the end or when there are too many.
class TopHits {
public:
    /// `k` must not be 0.
    TopHits(const IndexReader& index, std::size_t k);

    [[nodiscard]] std::size_t k() const { return k_; }

    /// Says about how high scores go, which lets the floor rise sooner. Only the first call counts.
    void expect_up_to(double highest);

    /// Documents count from `base`, and none may come twice.
    void add(std::uint64_t base, const Matches& matches);

    /// Raises the floor by documents that have not been added, and will score at least this.
    void raise_by(const Matches& partial);

    /// No match with a lower score, before it is rounded, can be among the best.
    [[nodiscard]] double floor() const;

    [[nodiscard]] std::vector<Hit> take();

private:
    static constexpr std::size_t levels = 256;

    /// For each of `levels` equal steps of the score, how many documents stand on it.
    using Histogram = std::array<std::uint32_t, levels>;

    [[nodiscard]] std::uint32_t level_of(double score) const {
        return static_cast<std::uint32_t>(static_cast<int>(std::min<double>(score * levels_per_score_, levels - 1)));
    }
    void raise_by(const Histogram& histogram);

    /// Raises the threshold to the k-th best score, if there are that many, and drops those below it.
    void tighten();

    /// The places of the best `k` that are kept, best first. Fills `ids_`.
    [[nodiscard]] std::vector<std::size_t> rank();
    [[nodiscard]] std::string_view id_at(std::size_t place) const;
    void break_ties();

    const IndexReader& index_;
    std::size_t k_;
    float threshold_ = -std::numeric_limits<float>::infinity();
    double levels_per_score_ = 0;
    Histogram histogram_{};  // of those that were added
    std::size_t next_tightening_;
    Buffer<float> scores_;
    Buffer<std::uint64_t> documents_;
    Buffer<float> selection_;
    Bytes ids_;
    Buffer<std::size_t> id_ends_;
};

}  // namespace mpindex
