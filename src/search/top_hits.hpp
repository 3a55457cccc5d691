#pragma once

#include <vector>

#include "mpindex/index.hpp"
#include "search/id_reader.hpp"
#include "search/matcher.hpp"

namespace mpindex {

/// Keeps the best `k` matches: by falling score, then by id. Ids cost far more to read than scores, so all that tie
/// with the k-th are kept, and told apart at the end or when there are too many.
class TopHits {
public:
    /// `k` must not be 0. The k-th best score must be known to be at least `threshold`.
    TopHits(const IndexReader& index, std::size_t k, float threshold = -std::numeric_limits<float>::infinity());

    /// Documents must come in ascending order. They count from `base`.
    void add(std::uint64_t base, const Matches& matches);

    /// No match with a lower score, before it is rounded, can be among the best.
    [[nodiscard]] double floor() const;

    /// Raises the threshold to the k-th best score, if there are that many, and returns it.
    float tighten();

    [[nodiscard]] std::vector<Hit> take();

private:
    /// The places of the best `k` that are kept, best first. Fills `ids_`.
    [[nodiscard]] std::vector<std::size_t> rank();
    [[nodiscard]] std::string_view id_at(std::size_t place) const;
    void break_ties();

    const IndexReader& index_;
    std::size_t k_;
    float threshold_;
    std::size_t next_tightening_;
    Buffer<float> scores_;
    Buffer<std::uint64_t> documents_;
    Buffer<float> selection_;
    Bytes ids_;
    Buffer<std::size_t> id_ends_;
};

}  // namespace mpindex
