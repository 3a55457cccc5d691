#pragma once

#include <string>
#include <vector>

#include "batch/topic_search.hpp"

namespace mpindex::batch {

/// The topics that a run is to answer.
[[nodiscard]] std::vector<TopicTask> tasks_of(RunInput input);

/// Reads the topics that a run is to answer, and the other files that its options name.
[[nodiscard]] std::vector<TopicTask> read_tasks(const std::string& topics, const RunOptions& options);

}  // namespace mpindex::batch
