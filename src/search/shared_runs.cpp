// Some rare words of the text are its anchors, so close together that every long enough run holds one. Each occurrence
// of an anchor is a candidate, whose bounds close in as the words around it turn out to be missing.

#include "search/shared_runs.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <ranges>
#include <vector>

#include "index/postings_cursor.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

/// Finds the runs of one stretch of a text, all of whose words the slice has.
class RunFinder {
public:
    RunFinder(const SliceReader& slice, std::span<const Token> words, std::span<const TermInfo> lists,
              std::uint32_t min_words, const std::stop_token& stop)
        : slice_(slice), words_(words), lists_(lists), min_words_(min_words), stop_(stop) {}

    template <class Visit>
    void find(Visit visit) {
        constexpr std::uint64_t most_candidates = 1 << 20;
        const std::vector<std::uint32_t> anchors = choose_anchors();
        std::uint64_t rounds = 1;
        for (const std::uint32_t anchor : anchors) {
            rounds = std::max(rounds, 1 + lists_[anchor].occurrences / most_candidates);
        }
        for (std::uint64_t round = 0; round < rounds; ++round) {
            open_runs_.clear();
            for (std::uint32_t first = 0; const std::uint32_t anchor : anchors) {
                check_stop();
                anchor_ = anchor;
                take_documents(static_cast<std::uint32_t>(slice_.size() * round / rounds),
                               static_cast<std::uint32_t>(slice_.size() * (round + 1) / rounds), first);
                if (!candidates_.empty()) follow_candidates(first, visit);
                first = anchor + 1;
            }
        }
    }

private:
    static constexpr std::size_t closing_pairs = 3;

    /// An occurrence of the anchor. No word outside [first, end) belongs to its run.
    struct Candidate {
        std::uint32_t document;
        std::uint32_t position;
        std::uint32_t first;
        std::uint32_t end;

        [[nodiscard]] bool may_hold(std::uint32_t word) const { return word - first < end - first; }
    };

    /// A run that has been found, and which later anchors may lie in.
    struct OpenRun {
        std::pair<std::uint32_t, std::int64_t> line;  // the document, and its positions less those in the text
        std::uint32_t end;
    };

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(words_.size()); }

    void check_stop() const {
        if (stop_.stop_requested()) throw Cancelled();
    }

    [[nodiscard]] std::int64_t distance_to(std::uint32_t word) const {
        return std::int64_t{words_[word].position} - words_[anchor_].position;
    }

    [[nodiscard]] auto line_of(std::uint32_t document, std::uint32_t position) const {
        return std::pair(document, std::int64_t{position} - words_[anchor_].position);
    }

    /// The cheapest words of which every `min_words` in a row hold one.
    [[nodiscard]] std::vector<std::uint32_t> choose_anchors() const {
        constexpr std::uint64_t cost_of_any = 8;
        constexpr std::uint32_t none = UINT32_MAX;
        std::vector<std::uint32_t> previous(size());
        // Those of the last `min_words` that may yet be the best to follow, each with the cost of all up to it.
        std::deque<std::pair<std::uint32_t, std::uint64_t>> best;
        for (std::uint32_t word = 0; word < size(); ++word) {
            previous[word] = word < min_words_ ? none : best.front().first;
            const std::uint64_t cost = lists_[word].documents + lists_[word].occurrences / 4 + cost_of_any +
                                       (word < min_words_ ? 0 : best.front().second);
            while (!best.empty() && best.back().second >= cost) best.pop_back();
            best.emplace_back(word, cost);
            if (word - best.front().first >= min_words_) best.pop_front();
        }
        std::vector<std::uint32_t> anchors;
        for (std::uint32_t word = best.front().first; word != none; word = previous[word]) anchors.push_back(word);
        std::ranges::reverse(anchors);
        return anchors;
    }

    /// Makes a candidate, still without a position, of each live document in [begin, end) that has the anchor.
    void take_documents(std::uint32_t begin, std::uint32_t end, std::uint32_t first) {
        candidates_.clear();
        const std::string_view deleted = slice_.deletions();
        PostingsCursor cursor(lists_[anchor_]);
        for (std::uint32_t next = begin; next < end && cursor.seek_block(next); next = cursor.documents().back() + 1) {
            cursor.load();
            for (const std::uint32_t document : cursor.documents()) {
                if (document < begin || document >= end || has_document(deleted, document)) continue;
                candidates_.push_back({document, 0, first, size()});
            }
        }
    }

    /// Gives each document a candidate for each of its positions, unless an earlier anchor has found that run.
    void take_positions() {
        std::erase_if(open_runs_, [&](const OpenRun& run) { return run.end <= anchor_; });
        std::ranges::sort(open_runs_, {}, &OpenRun::line);
        documents_.swap(candidates_);
        candidates_.clear();
        PostingsCursor cursor(lists_[anchor_]);
        for (const Candidate& each : documents_) {
            for (const std::uint32_t position : cursor.positions(*cursor.place_of(each.document))) {
                if (std::ranges::binary_search(open_runs_, line_of(each.document, position), {}, &OpenRun::line))
                    continue;
                candidates_.push_back({each.document, position, each.first, each.end});
            }
        }
    }

    /// Closes in on the candidates for which `holds` is false, and drops those that become too short.
    template <class Holds>
    void narrow(std::uint32_t word, Holds holds) {
        std::size_t kept = 0;
        for (Candidate each : candidates_) {
            if (each.may_hold(word) && !holds(each)) {
                word < anchor_ ? each.first = word + 1 : each.end = word;
            }
            candidates_[kept] = each;
            kept += each.end - each.first >= min_words_ ? 1 : 0;
        }
        candidates_.resize(kept);
    }

    void narrow_by_documents(std::uint32_t word) {
        holders_.resize(candidates_.size() + 1);
        std::size_t asked = 0;
        for (const Candidate& each : candidates_) {
            holders_[asked] = each.document;
            asked += each.may_hold(word) ? 1 : 0;
        }
        if (asked == 0) return;
        holders_[PostingsCursor(lists_[word]).keep_held({holders_.data(), asked})] = no_document;
        const std::uint32_t* next = holders_.data();
        narrow(word, [&](const Candidate& each) {
            const bool holds = *next == each.document;
            next += holds ? 1 : 0;
            return holds;
        });
    }

    void narrow_by_positions(std::uint32_t word) {
        check_stop();
        PostingsCursor cursor(lists_[word]);
        const std::int64_t distance = distance_to(word);
        std::uint32_t document = no_document;
        std::span<const std::uint32_t> rest;
        narrow(word, [&](const Candidate& each) {
            if (std::exchange(document, each.document) != each.document) {
                const std::optional<std::uint32_t> place = cursor.place_of(document);
                rest = place ? cursor.positions(*place) : std::span<const std::uint32_t>();
            }
            while (!rest.empty() && rest.front() < each.position + distance) rest = rest.subspan(1);
            return !rest.empty() && rest.front() == each.position + distance;
        });
    }

    /// Lists the anchor's neighbours in [first, end). A word far from the anchor rules out little alone, so the list
    /// starts with pairs, one on each side and too close for a run to fit between them. The rarest come first.
    void order_neighbours(std::uint32_t first, std::uint32_t end) {
        constexpr std::uint32_t taken = UINT32_MAX;
        costs_.clear();
        for (const TermInfo& list : lists_.subspan(first, end - first)) costs_.push_back(list.documents);
        costs_[anchor_ - first] = taken;
        // The places just outside [first, size) bound every run, at no cost.
        const auto cost_of = [&](std::int64_t word) -> std::uint64_t {
            return word < first || word == size() ? 0 : word < end ? costs_[word - first] : taken;
        };
        near_.clear();
        for (std::size_t round = 0; round < closing_pairs; ++round) {
            std::array<std::int64_t, 2> best{};
            std::uint64_t least = taken;
            std::int64_t right = anchor_;
            for (std::int64_t left = std::int64_t{first} - 1, next = anchor_; left < anchor_; ++left) {
                for (; next <= std::min<std::int64_t>(left + min_words_, size()); ++next) {
                    if (cost_of(next) < cost_of(right)) right = next;
                }
                if (cost_of(left) + cost_of(right) >= least) continue;
                least = cost_of(left) + cost_of(right);
                best = {left, right};
            }
            if (least == taken) break;
            for (const std::int64_t word : best) {
                if (word < first || word >= end) continue;
                near_.push_back(static_cast<std::uint32_t>(word));
                costs_[word - first] = taken;
            }
        }
        const auto paired = std::ssize(near_);
        for (std::uint32_t word = first; word < end; ++word) {
            if (costs_[word - first] != taken) near_.push_back(word);
        }
        std::ranges::sort(near_ | std::views::drop(paired), {}, cost_of);
    }

    template <class Visit>
    void follow_candidates(std::uint32_t first, Visit& visit) {
        const std::uint32_t reach = anchor_ + std::min(min_words_, size() - anchor_);
        order_neighbours(first, reach);

        // The pairs rule out most documents before any positions are read. Those left tend to have every word.
        constexpr std::size_t few_documents = 2;
        for (const std::uint32_t word : near_ | std::views::take(2 * closing_pairs)) {
            if (candidates_.size() <= few_documents) break;
            if (lists_[word].documents <= slice_.size() / 2) narrow_by_documents(word);
        }
        take_positions();
        for (std::size_t i = 0; i < near_.size() && !candidates_.empty(); ++i) narrow_by_positions(near_[i]);
        for (std::uint32_t word = reach; !candidates_.empty(); ++word) {
            std::erase_if(candidates_, [&](const Candidate& each) {
                if (each.end > word) return false;
                open_runs_.push_back({line_of(each.document, each.position), each.end});
                visit(SharedRun{each.document, static_cast<std::uint32_t>(each.position + distance_to(each.first)),
                                each.first, each.end});
                return true;
            });
            if (!candidates_.empty()) narrow_by_positions(word);
        }
    }

    const SliceReader& slice_;
    std::span<const Token> words_;
    std::span<const TermInfo> lists_;
    std::uint32_t min_words_;
    const std::stop_token& stop_;
    std::uint32_t anchor_ = 0;
    std::vector<Candidate> candidates_;  // by document and position
    std::vector<Candidate> documents_;
    Buffer<std::uint32_t> holders_;
    std::vector<std::uint32_t> near_;
    std::vector<std::uint32_t> costs_;
    std::vector<OpenRun> open_runs_;
};

}  // namespace

void find_shared_runs(const SliceReader& slice, std::uint32_t field, std::span<const Token> words,
                      std::size_t min_words, TermCache& terms, const std::stop_token& stop,
                      const std::function<void(const SharedRun&)>& visit) {
    std::vector<TermInfo> lists;
    for (std::uint32_t first = 0; words.size() - first >= min_words;) {
        lists.clear();
        for (std::size_t word = first; word < words.size(); ++word) {
            // Over so many stop words, a run could reach from one text of a document into the next.
            if (word > first && words[word].position - words[word - 1].position > field_gap) break;
            const std::optional<TermInfo> list = terms.find(slice, words[word].term, field);
            if (!list) break;
            lists.push_back(*list);
        }
        if (lists.size() >= min_words) {
            RunFinder(slice, words.subspan(first, lists.size()), lists, static_cast<std::uint32_t>(min_words), stop)
                .find([&](const SharedRun& run) {
                    visit({run.document, run.position, first + run.first, first + run.end});
                });
        }
        first += std::max(static_cast<std::uint32_t>(lists.size()), 1U);
    }
}

}  // namespace mpindex
