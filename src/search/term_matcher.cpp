#include "search/term_matcher.hpp"

#include <algorithm>

#include "base/thread_space.hpp"

namespace mpindex {
namespace {

/// The bound of more blocks than this is hardly below that of the whole list.
constexpr std::uint32_t max_blocks_to_bound = 8;

/// Up to this many are quicker picked out of a packed block than all are unpacked.
constexpr std::size_t few_frequencies = 12;

/// A list whose blocks reach over more documents than this is worth decoding to learn where it goes on.
constexpr std::uint64_t sparse_block_documents = 1 << 14;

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
      sparse_(std::uint64_t{term.documents} * sparse_block_documents < std::uint64_t{scoring.slice_size} * block_size) {
    if (!scoring.has_bounds) return;
    if (term.skips() > 0) {
        highest_ = scoring.scorer->bound(term.impacts);
        return;
    }
    // A short list has no stored bound, and is so cheap to search that a loose one will do.
    cursor_.load_block(0);
    const std::uint32_t most = std::ranges::max(std::span(cursor_.frequencies(), term.documents));
    highest_ = block_bound_ = scoring.scorer->score_of(static_cast<float>(most), 0);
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
        for (std::size_t i = 0; i < documents.size(); ++i)
            scores[i] = static_cast<float>(static_cast<std::int32_t>(frequencies[i]));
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

/// What a probe looks for, and what it finds. One serves all matchers of a thread, and stays in its cache.
struct TermMatcher::Probe {
    /// A block, and the end of its share of `wanted`.
    struct Visit {
        std::uint32_t block;
        std::uint32_t end;
    };

    Buffer<Visit> visits;
    Buffer<std::uint32_t> wanted;
    Buffer<std::uint32_t> indexes;  // of those among the candidates
    Buffer<float> values;
};

/// Groups the candidates by block, without those that the block's bound cannot lift to the floor.
void TermMatcher::choose_visits(const Matches& candidates, double floor, Probe& probe) {
    const auto size = static_cast<std::uint32_t>(candidates.size());
    const std::uint32_t* const documents = candidates.documents.data();
    const double* const scores = candidates.scores.data();
    probe.visits.clear();
    probe.wanted.resize(size);
    probe.indexes.resize(size);
    std::uint32_t* const wanted = probe.wanted.data();
    std::uint32_t* const indexes = probe.indexes.data();
    std::uint32_t count = 0;
    for (std::uint32_t next = 0; next < size && cursor_.seek_block(documents[next]);) {
        const std::uint32_t before = count;
        const std::uint32_t last = cursor_.last_document(cursor_.block());
        const double needed = floor > 0 ? floor - block_bound() : no_floor;
        for (; next < size && documents[next] <= last; ++next) {
            wanted[count] = documents[next];
            indexes[count] = next;
            count += scores[next] >= needed;
        }
        if (count == before) continue;
        probe.visits.push_back({cursor_.block(), count});
        if (cursor_.term().documents >= block_size) cursor_.prefetch(cursor_.block());
    }
}

void TermMatcher::probe(const Matches& candidates, double floor, Found& out) {
    auto& work = thread_space<Probe>();
    choose_visits(candidates, floor, work);
    const bool reads_frequencies = scoring_.scorer != nullptr || scoring_.counts;
    const std::size_t most = work.visits.empty() ? 0 : work.visits.back().end;
    out.resize(most);
    work.values.resize(most);
    std::uint32_t* const wanted = work.wanted.data();
    std::array<std::uint32_t, block_size + 1> indexes;
    std::array<std::uint32_t, block_size + 1> places;
    std::size_t count = 0;
    std::uint32_t first = 0;
    for (const auto [block, end] : work.visits) {
        const std::size_t found = cursor_.find(block, {wanted + first, end - first}, {indexes.data(), places.data()});
        if (reads_frequencies && found > few_frequencies) (void)cursor_.frequencies();
        for (std::size_t i = 0; i < found; ++i, ++count) {
            out.documents[count] = work.indexes[first + indexes[i]];
            wanted[count] = wanted[first + indexes[i]];
            const std::uint32_t frequency = reads_frequencies ? cursor_.frequency(places[i]) : 0;
            work.values[count] = static_cast<float>(static_cast<std::int32_t>(frequency));
            out.scores[count] = frequency;
        }
        first = end;
    }
    out.resize(count);
    if (scoring_.scorer == nullptr || count == 0) return;
    scoring_.scorer->score(scoring_.lengths, {wanted, count}, work.values.data());
    std::copy_n(work.values.begin(), count, out.scores.begin());
}

}  // namespace mpindex
