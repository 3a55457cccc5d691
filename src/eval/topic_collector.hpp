#pragma once

#include <array>
#include <unordered_map>

#include "eval/text_table.hpp"
#include "mpindex/eval.hpp"

namespace mpindex {

/// What a topic's id and its main text may be called, the likeliest first.
inline constexpr auto topic_id_names = std::to_array<std::string_view>(
    {"qid", "query-id", "topic-id", "question-id", "_id", "id", "num", "number", "docno", "topic"});
inline constexpr auto topic_title_names =
    std::to_array<std::string_view>({"query", "text", "title", "question", "contents", "content"});

/// Whether a key that is none of `topic_id_names` is some kind of id, as `task_id` is.
[[nodiscard]] bool names_an_id(std::string_view name);

/// Collects topics of any form: it picks the wanted fields, and checks ids and encoding.
class TopicCollector {
public:
    /// Topics without ids are numbered from `first_number`.
    TopicCollector(const TextTable& file, std::span<const std::string> fields, std::uint64_t first_number = 0);

    /// As they were asked for; an empty one stands for the main text.
    [[nodiscard]] const std::vector<std::string>& fields() const { return fields_; }

    /// The place of the id among a topic's `names`; nothing if it has none. Fails at `at` if several could be it.
    [[nodiscard]] std::optional<std::size_t> find_id(const char* at, const Cells& names);

    /// The places among a topic's `names` of the wanted fields. Fails at `at` if it has none of them.
    [[nodiscard]] std::vector<std::size_t> choose(const char* at, const Cells& names);

    /// TREC's own forms are older than UTF-8, and published files of theirs have stray bytes. Elsewhere those fail.
    void replace_invalid_bytes() { replaces_invalid_ = true; }

    /// Otherwise white space only lays a file out, and each run of it becomes one space.
    void keep_white_space() { keeps_white_space_ = true; }

    /// `at` is where the topic starts in the file. Either all topics have an id or none has.
    void add(const char* at, std::optional<std::string_view> id, const std::vector<std::string>& texts,
             std::optional<TermWeights> vector = {});

    [[nodiscard]] TopicFile finish();

private:
    const TextTable& file_;
    std::vector<std::string> fields_;
    std::vector<bool> found_fields_;
    std::uint64_t first_number_;
    bool is_numbered_ = false;
    bool replaces_invalid_ = false;
    bool keeps_white_space_ = false;
    std::unordered_map<std::string, const char*> places_;
    TopicFile result_;
};

}  // namespace mpindex
