#pragma once

#include "eval/topic_collector.hpp"

namespace mpindex {

// Each is defined in the file of its form.

void read_markup_topics(const TextTable& file, TopicCollector& topics);
void read_json_topics(const TextTable& file, TopicCollector& topics);
void read_line_topics(TextTable& file, TopicCollector& topics);

/// Whether these are the names of a table of topics, of which `fields` are wanted.
[[nodiscard]] bool is_topic_header(const TextTable::Header& header, std::span<const std::string> fields);

/// Reads whichever form the file has. Topics without ids are numbered from `first_number`.
[[nodiscard]] TopicFile read_topics(TextTable& file, std::span<const std::string> fields,
                                    std::uint64_t first_number = 0);

}  // namespace mpindex
