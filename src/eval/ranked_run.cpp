#include "mpindex/ranked_run.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "eval/judged_ranking.hpp"

namespace mpindex {
namespace {

std::vector<Retrieved> unpacked(const RankedTopic& topic, std::span<const double> scores) {
    std::vector<Retrieved> documents;
    documents.reserve(topic.size());
    for (const double score : scores) documents.push_back({std::string(topic.document(documents.size())), score});
    return documents;
}

}  // namespace

void RankedTopic::make_room(std::size_t documents, std::size_t bytes) {
    if (bytes > std::numeric_limits<std::uint32_t>::max()) {
        throw Error(fmt::format("the ids of topic {} take over 4 GiB; ask for fewer hits", printable(id_)));
    }
    ids_.resize(bytes);
    id_ends_.resize(documents + 1);
    scores_.resize(documents);
}

void RankedRun::add(std::string topic, std::span<const Retrieved> documents) {
    for (const Retrieved& document : documents) {
        if (!std::isnan(document.score)) continue;
        throw Error(fmt::format("the score of document {} for topic {} is not a number", printable(document.id),
                                printable(topic)));
    }
    if (is_searched) {
        topics.emplace_back(std::move(topic), documents);
        return;
    }
    const std::vector<const Retrieved*> ranked = in_rank_order(documents);
    const auto document_at = [](const Retrieved* document) -> const Retrieved& { return *document; };
    topics.emplace_back(std::move(topic), ranked | std::views::transform(document_at));
}

std::vector<double> RankedRun::scores(const RankedTopic& topic) const {
    std::vector<double> all(std::from_range, topic.scores());
    for (std::size_t i = 1; is_searched && i < all.size(); ++i) {
        if (all[i] < all[i - 1]) continue;
        all[i] = std::nextafter(static_cast<float>(all[i - 1]), -std::numeric_limits<float>::infinity());
    }
    return all;
}

Run RankedRun::to_run() const {
    Run run{"mpindex"};
    for (const RankedTopic& topic : topics) {
        if (topic.size() > 0) run.topics[topic.id()] = unpacked(topic, scores(topic));
    }
    return run;
}

std::string RankedRun::lines(const RankedTopic& topic, std::string_view tag) const {
    std::vector<Retrieved> documents = unpacked(topic, topic.scores());
    if (!is_searched) return exact_run_lines(topic.id(), documents, tag);
    std::vector<Hit> hits;
    for (auto& [id, score] : documents) hits.push_back({std::move(id), static_cast<float>(score)});
    std::string text;
    append_run_lines(text, topic.id(), hits, tag);
    return text;
}

}  // namespace mpindex
