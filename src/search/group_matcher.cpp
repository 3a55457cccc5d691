#include "search/group_matcher.hpp"

#include <algorithm>

namespace mpindex {

template <class BoundOf>
double GroupMatcher::set_bounds(BoundOf bound_of) {
    double total = 0;
    for (auto clause = clauses_.rbegin(); clause != clauses_.rend(); ++clause) {
        clause->bound = clause->role == ClauseRole::excluded ? 0 : bound_of(*clause->matcher);
        clause->rest = total;
        total += clause->bound;
    }
    return total;
}

GroupMatcher::GroupMatcher(std::vector<Clause> clauses, Accumulator& accumulator)
    : clauses_(std::move(clauses)),
      accumulator_(accumulator),
      highest_(set_bounds([](Matcher& matcher) { return matcher.highest(); })) {}

void GroupMatcher::restart() {
    for (const Clause& clause : clauses_) clause.matcher->restart();
}

std::uint64_t GroupMatcher::most_matches() const {
    std::uint64_t sum = 0;
    for (const Clause& clause : std::span(clauses_).first(leaders(no_floor))) sum += clause.matcher->most_matches();
    return sum;
}

std::size_t GroupMatcher::leaders(double floor) const {
    if (clauses_[0].role == ClauseRole::required) return 1;
    std::size_t count = 1;
    while (count < clauses_.size() && clauses_[count].role == ClauseRole::optional &&
           clauses_[count - 1].rest >= floor) {
        ++count;
    }
    return count;
}

double GroupMatcher::bound(DocumentWindow window) {
    return set_bounds([&](Matcher& matcher) { return matcher.bound(window); });
}

std::uint32_t GroupMatcher::first_from(std::uint32_t document, double floor) {
    if (highest_ < floor) return no_document;
    set_bounds([](Matcher& matcher) { return matcher.highest(); });
    std::uint32_t first = no_document;
    for (std::size_t i = 0, count = leaders(floor); i < count; ++i) {
        first = std::min(first, clauses_[i].matcher->first_from(document, no_floor));
    }
    return first;
}

void GroupMatcher::apply_from(std::size_t first, double floor, Matches& candidates) {
    for (std::size_t number = first; number < clauses_.size() && !candidates.empty(); ++number) {
        const Clause& clause = clauses_[number];
        const double needed = clause.role == ClauseRole::excluded ? no_floor : floor - clause.rest;
        clause.matcher->probe(candidates, needed, found_);
        if (clause.role == ClauseRole::required) {
            std::size_t kept = 0;
            for (std::size_t i = 0; i < found_.size(); ++i) {
                const double sum = candidates.scores[found_.documents[i]] + found_.scores[i];
                candidates.documents[kept] = candidates.documents[found_.documents[i]];
                candidates.scores[kept] = sum;
                kept += sum >= needed;
            }
            candidates.resize(kept);
        } else if (clause.role == ClauseRole::optional) {
            for (std::size_t i = 0; i < found_.size(); ++i) candidates.scores[found_.documents[i]] += found_.scores[i];
            if (needed > 0) candidates.keep_from(needed);
        } else {
            for (const std::uint32_t index : found_.documents) candidates.documents[index] = no_document;
            candidates.keep_if([&](std::size_t i) { return candidates.documents[i] != no_document; });
        }
    }
}

void GroupMatcher::collect(DocumentWindow window, double floor, Matches& out) {
    if (floor <= 0) floor = no_floor;
    if (clauses_[0].role == ClauseRole::required || window.end - window.begin <= Accumulator::max_window) {
        return collect_at_once(window, floor, out);
    }
    out.resize(0);
    for (std::uint32_t begin = window.begin; begin < window.end;) {
        const std::uint32_t end = begin + std::min(Accumulator::max_window, window.end - begin);
        collect_at_once({begin, end}, floor, part_);
        out.documents.append(part_.documents);
        out.scores.append(part_.scores);
        begin = end < window.end ? first_from(end, floor) : end;
    }
}

void GroupMatcher::collect_at_once(DocumentWindow window, double floor, Matches& out) {
    out.resize(0);
    if (floor > 0 && bound(window) < floor) return;

    const std::size_t count = leaders(floor);
    if (count == 1) {
        clauses_[0].matcher->collect(window, floor - clauses_[0].rest, out);
    } else {
        double before = 0;
        for (const Clause& clause : std::span(clauses_).first(count)) {
            clause.matcher->collect(window, floor - (before + clause.rest), found_);
            accumulator_.add(window, found_);
            before += clause.bound;
        }
        accumulator_.take(window, floor - clauses_[count - 1].rest, out);
    }
    apply_from(count, floor, out);
}

void GroupMatcher::probe(const Matches& candidates, double floor, Found& out) {
    const DocumentWindow window{candidates.documents[0], candidates.documents[candidates.size() - 1] + 1};
    if (floor > 0) floor -= std::ranges::max(candidates.scores);
    if (floor <= 0) floor = no_floor;
    out.resize(0);
    if (floor > 0 && bound(window) < floor) return;

    std::size_t applied = 0;
    out.documents.append(candidates.documents);
    out.scores.assign(candidates.size(), 0);
    if (clauses_[0].role != ClauseRole::required) {
        is_found_.assign(candidates.size(), 0);
        for (const std::size_t count = leaders(floor); applied < count; ++applied) {
            clauses_[applied].matcher->probe(candidates, no_floor, found_);
            for (std::size_t i = 0; i < found_.size(); ++i) {
                out.scores[found_.documents[i]] += found_.scores[i];
                is_found_[found_.documents[i]] = 1;
            }
        }
        const double needed = floor - clauses_[applied - 1].rest;
        out.keep_if([&](std::size_t i) { return is_found_[i] != 0 && out.scores[i] >= needed; });
    }
    apply_from(applied, floor, out);
    out.index_by(candidates);
}

}  // namespace mpindex
