#include "search/phrase_matcher.hpp"

#include <numeric>
#include <tuple>

namespace mpindex {
namespace {

/// Keeps the starts for which `positions` holds the start plus `offset`.
void keep_starts(Buffer<std::uint32_t>& starts, std::span<const std::uint32_t> positions, std::uint32_t offset) {
    std::uint32_t* kept = starts.begin();
    const std::uint32_t* position = positions.data();
    const std::uint32_t* const end = position + positions.size();
    for (const std::uint32_t* start = starts.begin(); start != starts.end() && position != end;) {
        const std::uint32_t wanted = *start + offset;
        while (end - position > 8 && position[8] <= wanted) position += 8;
        const std::uint32_t seen = *position;
        *kept = *start;
        kept += seen == wanted;
        start += seen >= wanted;
        position += seen <= wanted;
    }
    starts.set_end(kept);
}

}  // namespace

std::span<const std::uint32_t> PhraseMatcher::List::positions_in(std::uint32_t document) {
    (void)cursor.seek_block(document);
    cursor.load();
    return cursor.positions(cursor.index_from(document));
}

PhraseMatcher::PhraseMatcher(const QueryNode& phrase, std::span<const TermInfo> lists, const SliceScoring& scoring)
    : phrase_(phrase), scoring_(scoring) {
    std::vector<std::size_t> words(lists.size());
    std::iota(words.begin(), words.end(), 0);
    std::ranges::sort(words, {},
                      [&](const std::size_t& word) { return std::tie(lists[word].documents, phrase.terms[word]); });
    SliceScoring bounding = scoring;
    if (!scoring.has_bounds) bounding.scorer = nullptr;
    for (const std::size_t word : words) {
        if (lists_.empty() || phrase.terms[lists_.back()->words[0]].text != phrase.terms[word].text) {
            lists_.push_back(std::make_unique<List>(lists[word], bounding));
            highest_ = std::min(highest_, lists_.back()->matcher.highest());
        }
        lists_.back()->words.push_back(word);
    }
    if (phrase.slop > 0) proximity_.emplace(phrase.terms, phrase.slop);
}

double PhraseMatcher::bound(Window window) {
    return std::min(highest_, lists_[0]->matcher.bound(window));
}

std::uint32_t PhraseMatcher::first_from(std::uint32_t document, double floor) {
    return highest_ < floor ? no_document : lists_[0]->matcher.first_from(document, floor);
}

double PhraseMatcher::exact_frequency(std::uint32_t document) {
    starts_.clear();
    for (const auto& list : lists_) {
        const auto positions = list->positions_in(document);
        for (const std::size_t word : list->words) {
            const std::uint32_t offset = phrase_.terms[word].offset;
            if (starts_.empty()) {
                std::uint32_t* end = starts_.room(positions.size());
                for (const std::uint32_t position : positions) {
                    *end = position - offset;
                    end += position >= offset;
                }
                starts_.set_end(end);
            } else {
                keep_starts(starts_, positions, offset);
            }
            if (starts_.empty()) return 0;
        }
    }
    return static_cast<double>(starts_.size());
}

double PhraseMatcher::sloppy_frequency(std::uint32_t document, ProximityFinder& finder) {
    for (const auto& list : lists_) {
        const auto positions = list->positions_in(document);
        for (const std::size_t word : list->words) finder.set_positions(word, positions);
    }
    double frequency = 0;
    finder.for_each_match([&](std::uint32_t spread) { frequency += 1.0 / (1 + spread); });
    return frequency;
}

void PhraseMatcher::verify(Matches& candidates, std::size_t known_lists, double floor) {
    for (std::size_t list = known_lists; list < lists_.size() && !candidates.empty(); ++list) {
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
    candidates.keep_if([&](std::size_t i) {
        const std::uint32_t document = candidates.documents[i];
        candidates.scores[i] = proximity_ ? sloppy_frequency(document, *proximity_) : exact_frequency(document);
        return candidates.scores[i] > 0;
    });
    scoring_.score(candidates);
}

void PhraseMatcher::collect(Window window, double floor, Matches& out) {
    lists_[0]->matcher.collect(window, floor, out);
    std::ranges::fill(out.scores, 0);
    verify(out, 1, floor);
    out.keep_if([&](std::size_t i) { return out.scores[i] >= floor; });
}

void PhraseMatcher::probe(const Matches& candidates, double floor, Found& out) {
    out.resize(0);
    out.documents.append(candidates.documents);
    out.scores.append(candidates.scores);
    verify(out, 0, floor);
    out.index_by(candidates);
}

}  // namespace mpindex
