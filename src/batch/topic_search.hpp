#pragma once

#include <string>
#include <vector>

#include "mpindex/batch.hpp"

namespace mpindex::batch {

/// A topic, with what other files say of it.
struct TopicTask {
    Topic topic;
    bool has_candidates = false;
    std::vector<std::string> candidates{};  ///< the only ids to rank
    std::vector<std::string> excluded{};    ///< sorted
};

/// The steps from a topic to its hits. Feedback and passages need more than one search, and the caller makes them, so
/// that it can share them out as it likes:
///
///     for (TopicSearch search(index, task, options); !search.is_done();) search.take(search.find());
class TopicSearch {
public:
    /// All three must outlive it. Throws Error for a candidate that the index lacks.
    TopicSearch(const Index& index, const TopicTask& task, const TopicOptions& options);

    [[nodiscard]] bool is_done() const { return is_done_; }

    /// What to search for next, and how many hits are wanted. Without candidates, the caller may do so itself.
    [[nodiscard]] const Query& query() const { return query_; }
    [[nodiscard]] std::size_t depth() const { return needs_feedback_ ? options_.feedback.documents : depth_; }
    [[nodiscard]] std::vector<Hit> find() const;

    void take(std::vector<Hit> found);

    /// Once it is done.
    [[nodiscard]] std::vector<Hit> hits() && { return std::move(hits_); }

private:
    [[nodiscard]] std::string_view document_id(std::string_view id) const;
    [[nodiscard]] bool is_left_out(std::string_view id) const;
    void keep_best_passages();

    const Index& index_;
    const TopicTask& task_;
    const TopicOptions& options_;
    Query query_;
    std::vector<DocumentNumber> candidates_;
    bool needs_feedback_;
    std::size_t depth_;
    bool is_done_ = false;
    std::vector<Hit> hits_;
};

}  // namespace mpindex::batch
