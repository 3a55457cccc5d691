#pragma once

#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mpindex/eval.hpp"

namespace mpindex {

/// One topic's documents, best first. They are packed, since a run may have many millions.
class RankedTopic {
public:
    /// Each of `documents` has an `id` and a `score`. Throws Error if their ids take 4 GiB or more.
    template <std::ranges::sized_range Documents>
    RankedTopic(std::string id, const Documents& documents) : id_(std::move(id)) {
        std::size_t bytes = 0;
        for (const auto& document : documents) bytes += document.id.size();
        make_room(std::ranges::size(documents), bytes);
        std::uint32_t end = 0;
        for (std::size_t rank = 0; const auto& document : documents) {
            end += static_cast<std::uint32_t>(document.id.copy(ids_.data() + end, document.id.size()));
            scores_[rank] = document.score;
            id_ends_[++rank] = end;
        }
    }

    [[nodiscard]] const std::string& id() const { return id_; }
    [[nodiscard]] std::size_t size() const { return scores_.size(); }
    [[nodiscard]] std::span<const double> scores() const { return scores_; }

    /// The id of the document at a rank, from 0.
    [[nodiscard]] std::string_view document(std::size_t rank) const {
        return {ids_.data() + id_ends_[rank], id_ends_[rank + 1] - id_ends_[rank]};
    }

private:
    void make_room(std::size_t documents, std::size_t bytes);

    std::string id_;
    std::string ids_;
    std::vector<std::uint32_t> id_ends_;
    std::vector<double> scores_;
};

/// A run in memory, which is ranked, written and evaluated as its file would be.
struct RankedRun {
    std::vector<RankedTopic> topics;
    /// Searches break ties by rising id, and evaluators by falling id. So the ties of a searched run are parted.
    bool is_searched = true;

    /// A searched run's documents come best first. Others are put in the order that `evaluate` sees.
    /// Throws Error for a score that is not a number.
    void add(std::string topic, std::span<const Retrieved> documents);

    /// Scores by which any evaluator finds the topic's order. Where a search gave equal ones, each is the next float
    /// below the one before.
    [[nodiscard]] std::vector<double> scores(const RankedTopic& topic) const;

    /// With those scores, and without the topics that have no document, which a file would lack.
    [[nodiscard]] Run to_run() const;

    /// The topic's part of a TREC run. Throws as `append_run_lines` does.
    [[nodiscard]] std::string lines(const RankedTopic& topic, std::string_view tag) const;
};

}  // namespace mpindex
