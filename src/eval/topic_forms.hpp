#pragma once

#include "eval/topic_collector.hpp"

namespace mpindex {

// Each is defined in the file of its form.

void read_markup_topics(const TextTable& file, TopicCollector& topics);
void read_json_topics(const TextTable& file, TopicCollector& topics);
void read_line_topics(TextTable& file, TopicCollector& topics);

}  // namespace mpindex
