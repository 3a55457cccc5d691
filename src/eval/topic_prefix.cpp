#include "eval/topic_prefix.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

struct NumberedIds {
    std::string_view prefix;
    std::map<std::string_view, std::string_view> by_number;
};

/// Nothing unless all the ids are the same letters, or none, and then a number of their own.
std::optional<NumberedIds> as_numbers(std::span<const std::string_view> ids) {
    NumberedIds numbered;
    for (const std::string_view id : ids) {
        const std::string_view prefix(id.begin(), std::ranges::find_if_not(id, ascii::is_letter));
        std::string_view number = id.substr(prefix.size());
        if (numbered.by_number.empty()) numbered.prefix = prefix;
        if (prefix != numbered.prefix || number.empty() || !std::ranges::all_of(number, ascii::is_digit)) return {};
        number.remove_prefix(std::min(number.find_first_not_of('0'), number.size() - 1));
        if (!numbered.by_number.emplace(number, id).second) return {};
    }
    return numbered;
}

}  // namespace

std::map<std::string_view, std::string_view> match_topics(std::span<const std::string_view> topics,
                                                          const Qrels& qrels) {
    std::map<std::string_view, std::string_view> matches;
    for (const std::string_view topic : topics) {
        if (qrels.contains(topic)) matches.emplace(topic, topic);
    }
    if (!matches.empty()) return matches;

    std::vector<std::string_view> judged;
    for (const auto& [topic, judgments] : qrels) judged.emplace_back(topic);
    const std::optional<NumberedIds> ours = as_numbers(topics);
    const std::optional<NumberedIds> theirs = as_numbers(judged);
    if (!ours || !theirs || ours->prefix.empty() == theirs->prefix.empty()) return matches;
    for (const auto& [number, topic] : ours->by_number) {
        if (const auto found = theirs->by_number.find(number); found != theirs->by_number.end()) {
            matches.emplace(topic, found->second);
        }
    }
    return matches;
}

}  // namespace mpindex
