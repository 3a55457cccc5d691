#include "search/term_matcher.hpp"

#include <algorithm>

namespace mpindex {
namespace {

/// The bound of more blocks than this is hardly below that of the whole list.
constexpr std::uint32_t max_blocks_to_bound = 8;

/// The numbers [first, last), indexed as an array of them would be.
struct Consecutive {
    std::uint32_t first;
    std::uint32_t last;

    [[nodiscard]] std::size_t size() const { return last - first; }
    [[nodiscard]] std::uint32_t operator[](std::size_t i) const { return first + static_cast<std::uint32_t>(i); }
};

}  // namespace

void SliceScoring::score(Matches& matches) const {
    if (scorer == nullptr) return;
    std::array<float, block_size> values;
    for (std::size_t done = 0; done < matches.size(); done += block_size) {
        const std::size_t count = std::min(block_size, matches.size() - done);
        std::copy_n(&matches.scores[done], count, values.begin());
        scorer->score(lengths, {&matches.documents[done], count}, values.data());
        std::copy_n(values.begin(), count, &matches.scores[done]);
    }
}

TermMatcher::TermMatcher(const TermInfo& term, const SliceScoring& scoring)
    : cursor_(term),
      scoring_(scoring),
      sparse_(std::uint64_t{term.documents} * DocumentWindow::max_size <
              std::uint64_t{scoring.slice_size} * block_size) {
    if (!scoring.has_bounds) return;
    if (term.skips() > 0) {
        highest_ = scoring.scorer->bound(term.impacts);
        return;
    }
    // A short list has no stored bound, and scoring it costs next to nothing.
    cursor_.load_block(0);
    std::array<float, block_size> scores;
    std::copy_n(cursor_.frequencies(), term.documents, scores.begin());
    scoring.scorer->score(scoring.lengths, cursor_.documents(), scores.data());
    highest_ = block_bound_ = *std::max_element(scores.begin(), scores.begin() + term.documents);
    bounded_block_ = 0;
}

double TermMatcher::block_bound() {
    if (bounded_block_ != cursor_.block()) {
        bounded_block_ = cursor_.block();
        block_bound_ = scoring_.scorer->bound(cursor_.skip(bounded_block_).impacts);
    }
    return block_bound_;
}

std::uint32_t TermMatcher::first_from(std::uint32_t document, double floor) {
    if (highest_ < floor || !cursor_.seek_block(document)) return no_document;
    if (!sparse_ && !cursor_.is_loaded()) return document;
    cursor_.load();
    return cursor_.documents()[cursor_.index_from(document)];
}

double TermMatcher::bound(DocumentWindow window) {
    if (!cursor_.seek_block(window.begin)) return 0;
    if (cursor_.is_loaded() && cursor_.documents()[cursor_.index_from(window.begin)] >= window.end) return 0;
    std::uint32_t block = cursor_.block();
    const std::uint32_t distant = block + max_blocks_to_bound;
    if (distant < cursor_.blocks() && cursor_.last_document(distant) < window.end) return highest_;
    double best = block_bound();
    while (cursor_.last_document(block) + 1 < window.end && ++block < cursor_.blocks()) {
        best = std::max<double>(best, scoring_.scorer->bound(cursor_.skip(block).impacts));
    }
    return std::min(best, highest_);
}

void TermMatcher::append_postings(std::uint32_t from, std::uint32_t to, double floor, Matches& out) {
    const auto documents = cursor_.documents().subspan(from, to - from);
    std::uint32_t* const out_documents = out.documents.room(documents.size());
    double* const out_scores = out.scores.room(documents.size());
    std::size_t kept = documents.size();
    if (scoring_.scorer == nullptr) {
        std::ranges::copy(documents, out_documents);
        scoring_.counts ? std::copy_n(cursor_.frequencies() + from, kept, out_scores)
                        : std::fill_n(out_scores, kept, 0.0);
    } else {
        const std::uint32_t* const frequencies = cursor_.frequencies() + from;
        std::array<float, block_size> scores;
        for (std::size_t i = 0; i < documents.size(); ++i) scores[i] = static_cast<float>(frequencies[i]);
        scoring_.scorer->score(scoring_.lengths, documents, scores.data());
        if (floor > 0) {
            kept = 0;
            for (std::size_t i = 0; i < documents.size(); ++i) {
                out_documents[kept] = documents[i];
                out_scores[kept] = scores[i];
                kept += scores[i] >= floor;
            }
        } else {
            std::ranges::copy(documents, out_documents);
            std::copy_n(scores.begin(), kept, out_scores);
        }
    }
    out.documents.set_end(out_documents + kept);
    out.scores.set_end(out_scores + kept);
}

void TermMatcher::collect(DocumentWindow window, double floor, Matches& out) {
    out.resize(0);
    for (std::uint32_t next = window.begin; next < window.end && cursor_.seek_block(next);) {
        const std::uint32_t last = cursor_.last_document(cursor_.block());
        if (floor <= 0 || block_bound() >= floor) {
            cursor_.load();
            const auto size = static_cast<std::uint32_t>(cursor_.documents().size());
            append_postings(next == window.begin ? cursor_.index_from(next) : 0,
                            last < window.end ? size : cursor_.index_from(window.end), floor, out);
        }
        next = last + 1;
    }
}

template <class Indexes>
void TermMatcher::append_found(const Matches& candidates, Indexes indexes, Found& out) {
    cursor_.load();
    const std::uint32_t* const documents = cursor_.documents().data();
    std::array<std::uint32_t, block_size + 1> places;
    std::uint32_t* const found = out.documents.room(indexes.size());
    std::size_t count = 0;
    cursor_.with_finder(indexes.size(), [&, wanted = candidates.documents.data()](auto place_of) {
        for (std::size_t i = 0; i < indexes.size(); ++i) {
            const std::uint32_t index = indexes[i];
            const std::uint32_t document = wanted[index];
            const std::uint32_t place = place_of(document);
            places[count] = place;
            found[count] = index;
            count += documents[place] == document;
        }
    });
    if (count == 0) return;
    out.documents.set_end(found + count);

    double* const scores = out.scores.room(count);
    out.scores.set_end(scores + count);
    if (scoring_.scorer == nullptr) {
        for (std::size_t i = 0; i < count; ++i) scores[i] = scoring_.counts ? cursor_.frequency(places[i]) : 0;
        return;
    }
    std::array<float, block_size> values;
    for (std::size_t i = 0; i < count; ++i) {
        values[i] = static_cast<float>(cursor_.frequency(places[i]));
        places[i] = documents[places[i]];
    }
    scoring_.scorer->score(scoring_.lengths, {places.data(), count}, values.data());
    std::copy_n(values.begin(), count, scores);
}

void TermMatcher::probe(const Matches& candidates, double floor, Found& out) {
    out.resize(0);
    promising_.resize(candidates.size());
    const auto size = static_cast<std::uint32_t>(candidates.size());
    for (std::uint32_t next = 0; next < size && cursor_.seek_block(candidates.documents[next]);) {
        const std::uint32_t first = next;
        next += cursor_.count_within(std::span(candidates.documents).subspan(first));
        if (floor <= 0) {
            append_found(candidates, Consecutive{first, next}, out);
            continue;
        }
        const double needed = floor - block_bound();
        std::size_t count = 0;
        for (std::uint32_t index = first; index < next; ++index) {
            promising_[count] = index;
            count += candidates.scores[index] >= needed;
        }
        if (count > 0) append_found(candidates, std::span(promising_.data(), count), out);
    }
}

}  // namespace mpindex
