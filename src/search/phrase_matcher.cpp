#include "search/phrase_matcher.hpp"

#include <numeric>
#include <tuple>

#include "base/thread_space.hpp"
#include "search/phrase_counter.hpp"

namespace mpindex {

PhraseMatcher::PhraseMatcher(const QueryNode& phrase, std::span<const TermInfo> lists, const SliceScoring& scoring)
    : scoring_(scoring) {
    std::vector<std::size_t> words(lists.size());
    std::iota(words.begin(), words.end(), 0);
    std::ranges::sort(words, {},
                      [&](const std::size_t& word) { return std::tie(lists[word].documents, phrase.terms[word]); });
    SliceScoring bounding = scoring;
    if (!scoring.has_bounds) bounding = {{}, scoring.slice_size};
    for (const std::size_t word : words) {
        if (lists_.empty() || phrase.terms[lists_.back()->words[0]].text != phrase.terms[word].text) {
            lists_.push_back(std::make_unique<List>(lists[word], bounding));
            highest_ = std::min(highest_, lists_.back()->matcher.highest());
        }
        lists_.back()->words.push_back(word);
        lists_.back()->shifts.push_back(std::int64_t{phrase.terms[word].offset} - phrase.terms[words[0]].offset);
    }
    const auto is_selective = [&](const auto& list) { return list->cursor.term().documents < scoring.slice_size / 4; };
    selective_lists_ = static_cast<std::size_t>(std::ranges::count_if(lists_, is_selective));
    if (phrase.slop > 0) proximity_.emplace(phrase.terms, phrase.slop);
}

void PhraseMatcher::restart() {
    for (const auto& list : lists_) {
        list->matcher.restart();
        list->cursor.restart();
    }
}

double PhraseMatcher::bound(DocumentWindow window) {
    return std::min(highest_, lists_[0]->matcher.bound(window));
}

std::uint32_t PhraseMatcher::first_from(std::uint32_t document, double floor) {
    return highest_ < floor ? no_document : lists_[0]->matcher.first_from(document, floor);
}

void PhraseMatcher::count_exact(Matches& candidates) {
    auto& counter = thread_space<PhraseCounter>();
    counter.start(candidates.documents, lists_[0]->cursor, lists_[0]->shifts);
    for (const auto& list : std::span(lists_).subspan(1)) counter.narrow(list->cursor, list->shifts);
    counter.finish(candidates);
}

void PhraseMatcher::count_sloppy(Matches& candidates, ProximityFinder& finder) {
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        for (const auto& list : lists_) {
            // `verify` has sieved by every list.
            const auto positions = list->cursor.positions(*list->cursor.place_of(candidates.documents[i]));
            for (const std::size_t word : list->words) finder.set_positions(word, positions);
        }
        candidates.scores[i] = 0;
        finder.for_each_match([&](std::uint32_t spread) { candidates.scores[i] += 1.0 / (1 + spread); });
    }
    candidates.keep_if([&](std::size_t i) { return candidates.scores[i] > 0; });
}

void PhraseMatcher::verify(Matches& candidates, std::size_t known_lists, double floor) {
    const std::size_t sieves = floor > 0 || proximity_ ? lists_.size() : selective_lists_;
    for (std::size_t list = known_lists; list < sieves && !candidates.empty(); ++list) {
        lists_[list]->matcher.probe(candidates, floor, found_);
        std::size_t kept = 0;
        for (std::size_t i = 0; i < found_.size(); ++i) {
            const std::uint32_t index = found_.documents[i];
            candidates.documents[kept] = candidates.documents[index];
            candidates.scores[kept] = candidates.scores[index];
            kept += candidates.scores[kept] + found_.scores[i] >= floor;
        }
        candidates.resize(kept);
    }
    proximity_ ? count_sloppy(candidates, *proximity_) : count_exact(candidates);
    scoring_.score(candidates);
}

void PhraseMatcher::collect(DocumentWindow window, double floor, Matches& out) {
    lists_[0]->matcher.collect(window, floor, out);
    std::ranges::fill(out.scores, 0);
    verify(out, 1, floor);
    out.keep_from(floor);
}

void PhraseMatcher::probe(const Matches& candidates, double floor, Found& out) {
    out.resize(0);
    out.documents.append(candidates.documents);
    out.scores.append(candidates.scores);
    verify(out, 0, floor);
    out.index_by(candidates);
}

}  // namespace mpindex
