#include "search/phrase_matcher.hpp"

#include <numeric>
#include <tuple>

#include "codec/lanes.hpp"

namespace mpindex {
namespace {

/// Copies to `kept`, which may lie before them, the anchors for which `positions` holds the anchor plus `shift`.
std::uint32_t* keep_anchors(const std::uint32_t* anchor, const std::uint32_t* end, std::uint32_t shift,
                            const std::uint32_t* positions, std::uint32_t* kept) {
    static_assert(PostingsCursor::position_padding >= 8);
    for (; anchor != end; ++anchor) {
        const std::uint32_t wanted = *anchor + shift;
        while (positions[7] < wanted) positions += 8;
        const auto equal = (load<Lanes>(positions) == wanted) | (load<Lanes>(positions + 4) == wanted);
        const auto halves = load<std::array<std::uint64_t, 2>>(&equal);
        *kept = *anchor;
        kept += (halves[0] | halves[1]) != 0;
    }
    return kept;
}

}  // namespace

template <class Visit>
void PhraseMatcher::List::for_each(std::span<const std::uint32_t> documents, Visit visit) {
    static constexpr auto no_positions = [] {
        std::array<std::uint32_t, PostingsCursor::position_padding> padding{};
        padding.fill(UINT32_MAX);
        return padding;
    }();
    const auto absent = std::span<const std::uint32_t>(no_positions).first(0);
    std::array<std::uint32_t, block_size + 1> indexes;
    std::array<std::uint32_t, block_size + 1> places;
    std::size_t next = 0;
    while (next < documents.size() && cursor.seek_block(documents[next])) {
        cursor.prefetch_positions();
        const std::size_t first = next;
        const auto wanted = documents.subspan(first, cursor.count_within(documents.subspan(first)));
        indexes[cursor.find(cursor.block(), wanted, {indexes.data(), places.data()})] = UINT32_MAX;
        for (std::size_t found = 0; next < first + wanted.size(); ++next) {
            visit(next, indexes[found] == next - first ? cursor.positions(places[found++]) : absent);
        }
    }
    for (; next < documents.size(); ++next) visit(next, absent);
}

PhraseMatcher::PhraseMatcher(const QueryNode& phrase, std::span<const TermInfo> lists, const SliceScoring& scoring)
    : phrase_(phrase), scoring_(scoring) {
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
    // The anchors are the places where the first word of the shortest list may still be part of the phrase.
    const std::size_t anchor_word = lists_[0]->words[0];
    const std::uint32_t anchor_offset = phrase_.terms[anchor_word].offset;
    const auto narrow = [&](std::span<const std::size_t> words, const std::uint32_t* anchors, const std::uint32_t* end,
                            const std::uint32_t* positions, std::uint32_t* kept) {
        for (const std::size_t word : words) {
            end = keep_anchors(anchors, end, phrase_.terms[word].offset - anchor_offset, positions, kept);
            anchors = kept;
        }
        return end - anchors;
    };

    anchors_.clear();
    lists_[0]->for_each(candidates.documents, [&](std::size_t i, std::span<const std::uint32_t> positions) {
        const std::uint32_t* first = positions.data();
        while (*first < anchor_offset) ++first;
        const std::size_t size = positions.size() - static_cast<std::size_t>(first - positions.data());
        std::uint32_t* const anchors = anchors_.room(size);
        std::memcpy(anchors, first, 8 * sizeof *first);
        if (size > 8) std::copy_n(first, size, anchors);
        const auto count =
            narrow(std::span(lists_[0]->words).subspan(1), anchors, anchors + size, positions.data(), anchors);
        anchors_.set_end(anchors + count);
        candidates.scores[i] = static_cast<double>(count);
    });
    for (const auto& list : std::span(lists_).subspan(1)) {
        const std::uint32_t* next = anchors_.data();
        std::uint32_t* kept = anchors_.data();
        list->for_each(candidates.documents, [&](std::size_t i, std::span<const std::uint32_t> positions) {
            const std::uint32_t* const anchors =
                std::exchange(next, next + static_cast<std::ptrdiff_t>(candidates.scores[i]));
            const auto count = narrow(list->words, anchors, next, positions.data(), kept);
            kept += count;
            candidates.scores[i] = static_cast<double>(count);
        });
        candidates.keep_if([&](std::size_t i) { return candidates.scores[i] > 0; });
    }
}

void PhraseMatcher::count_sloppy(Matches& candidates, ProximityFinder& finder) {
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        for (const auto& list : lists_) {
            list->for_each({&candidates.documents[i], 1}, [&](std::size_t, std::span<const std::uint32_t> positions) {
                for (const std::size_t word : list->words) finder.set_positions(word, positions);
            });
        }
        candidates.scores[i] = 0;
        finder.for_each_match([&](std::uint32_t spread) { candidates.scores[i] += 1.0 / (1 + spread); });
    }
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
    candidates.keep_if([&](std::size_t i) { return candidates.scores[i] > 0; });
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
