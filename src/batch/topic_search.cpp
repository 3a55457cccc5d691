#include "batch/topic_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/text.hpp"
#include "mpindex/scoring.hpp"

namespace mpindex::batch {
namespace {

/// Beyond any index, and safe to multiply.
constexpr std::size_t deepest_search = SIZE_MAX / 16;
constexpr std::size_t depth_growth = 4;

}  // namespace

TopicSearch::TopicSearch(const Index& index, const TopicTask& task, const TopicOptions& options)
    : index_(index),
      task_(task),
      options_(options),
      query_(query_of(task.topic, index.settings(), options.syntax, options.pretokenized)),
      needs_feedback_(options.feedback.method != FeedbackMethod::none),
      depth_(std::min(options.search.k, deepest_search) + task.excluded.size() + (options.remove_query ? 1 : 0)) {
    if (!options.max_passage.empty()) depth_ *= depth_growth;
    for (const std::string& id : task.candidates) {
        const std::optional<DocumentNumber> document = index.find(id);
        if (!document) {
            throw Error(
                fmt::format("topic {} of the run to rescore has the document '{}', which {} lacks; give a run of "
                            "this collection",
                            printable(task.topic.id), printable(id), index.folder()));
        }
        candidates_.push_back(*document);
    }
}

std::vector<Hit> TopicSearch::find() const {
    SearchOptions search = options_.search;
    search.k = depth();
    return task_.has_candidates ? rescore(index_, query_, candidates_, search) : index_.search(query_, search);
}

std::string_view TopicSearch::document_id(std::string_view id) const {
    if (options_.max_passage.empty()) return id;
    const std::size_t end = id.rfind(options_.max_passage);
    return end == 0 ? id : id.substr(0, end);
}

bool TopicSearch::is_left_out(std::string_view id) const {
    return (options_.remove_query && id == task_.topic.id) ||
           std::ranges::binary_search(task_.excluded, id, std::less());
}

void TopicSearch::keep_best_passages() {
    std::unordered_set<std::string> seen;
    std::vector<Hit> best;
    for (const Hit& passage : hits_) {
        const auto [id, is_new] = seen.emplace(document_id(passage.id));
        if (is_new && !is_left_out(*id)) best.push_back({*id, passage.score, passage.document});
    }
    std::ranges::sort(best, ranks_before);
    hits_ = std::move(best);
}

void TopicSearch::take(std::vector<Hit> found) {
    if (needs_feedback_) {
        query_ = expand(index_, std::move(query_), found, options_.feedback, options_.search.scope);
        needs_feedback_ = false;
        return;
    }
    const std::size_t k = options_.search.k;
    const bool has_all = k == 0 || found.size() < depth_;
    const float lowest = found.empty() ? 0 : found.back().score;
    hits_ = std::move(found);
    std::erase_if(hits_, [&](const Hit& hit) { return is_left_out(hit.id); });
    if (!options_.max_passage.empty()) {
        keep_best_passages();
        // A passage that was not found may tie with the last that was, and belong to a document whose id comes first.
        if (!has_all && (hits_.size() < k || hits_[k - 1].score == lowest)) {
            depth_ *= depth_growth;
            return;
        }
    }
    hits_.resize(std::min(k, hits_.size()));
    is_done_ = true;
}

}  // namespace mpindex::batch
