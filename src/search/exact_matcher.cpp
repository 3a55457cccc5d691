#include "search/exact_matcher.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <ranges>
#include <vector>

#include "index/block_texts.hpp"
#include "search/phrase_matcher.hpp"
#include "search/set_matcher.hpp"
#include "search/windows.hpp"

namespace mpindex {
namespace {

/// The documents of a slice that may hold a string: at first, all.
class Suspects {
public:
    Suspects(std::uint32_t slice_size, Checkpoint checkpoint) : slice_size_(slice_size), checkpoint_(checkpoint) {}

    [[nodiscard]] std::size_t size() const { return listed_ ? listed_->size() : slice_size_; }

    [[nodiscard]] std::uint32_t first_from(std::uint32_t document) const {
        if (!listed_) return document < slice_size_ ? document : no_document;
        const auto found = std::ranges::lower_bound(*listed_, document);
        return found != listed_->end() ? *found : no_document;
    }

    void keep_matches_of(Matcher& matcher) {
        std::vector<std::uint32_t> kept;
        Matches some;
        if (!listed_) {
            for (Windows windows(matcher, slice_size_, SIZE_MAX, checkpoint_); windows.next(no_floor);) {
                matcher.collect(*windows, no_floor, some);
                kept.append_range(some.documents);
            }
        } else {
            constexpr std::size_t probed_at_once = 8192;
            Found found;
            for (const auto chunk : *listed_ | std::views::chunk(probed_at_once)) {
                checkpoint_.pass();
                some.resize(0);
                for (const std::uint32_t document : chunk) some.push_back(document, 0);
                matcher.probe(some, no_floor, found);
                for (const std::uint32_t index : found.documents) kept.push_back(some.documents[index]);
            }
        }
        listed_ = std::move(kept);
    }

private:
    std::uint32_t slice_size_;
    Checkpoint checkpoint_;
    std::optional<std::vector<std::uint32_t>> listed_;
};

class ExactMatcher final : public Matcher {
public:
    ExactMatcher(const SliceReader& slice, const IndexSettings& settings, std::uint32_t field, std::string_view string,
                 float score, Suspects suspects, Checkpoint checkpoint)
        : slice_(slice),
          settings_(settings),
          field_(field),
          string_(string),
          score_(score),
          suspects_(std::move(suspects)),
          checkpoint_(checkpoint) {}

    void restart() override { texts_.reset(); }
    [[nodiscard]] std::uint64_t most_matches() const override { return suspects_.size(); }
    [[nodiscard]] double highest() const override { return score_ * UINT32_MAX; }
    [[nodiscard]] double bound(DocumentWindow window) override {
        return suspects_.first_from(window.begin) < window.end ? highest() : 0;
    }
    [[nodiscard]] std::uint32_t first_from(std::uint32_t document, double /*floor*/) override {
        return suspects_.first_from(document);
    }

    void collect(DocumentWindow window, double floor, Matches& out) override {
        out.resize(0);
        for (auto at = suspects_.first_from(window.begin); at < window.end; at = suspects_.first_from(at + 1)) {
            if (const double score = score_of(at); score > 0 && score >= floor) out.push_back(at, score);
        }
    }

    void probe(const Matches& candidates, double /*floor*/, Found& out) override {
        out.resize(0);
        for (std::uint32_t i = 0; i < candidates.size(); ++i) {
            const std::uint32_t document = candidates.documents[i];
            if (suspects_.first_from(document) != document) continue;
            if (const double score = score_of(document); score > 0) out.push_back(i, score);
        }
    }

private:
    [[nodiscard]] std::string_view text_of(std::uint32_t document) {
        if (!texts_ || !texts_->holds(document)) {
            checkpoint_.pass();
            texts_.emplace(slice_.documents().block_of(document, DocumentTable::Parts::whole), settings_);
        }
        return texts_->text(document, field_);
    }

    [[nodiscard]] double score_of(std::uint32_t document) {
        std::uint32_t places = 0;
        for (std::string_view rest = text_of(document); rest.size() >= string_.size(); ++places) {
            const void* const found = memmem(rest.data(), rest.size(), string_.data(), string_.size());
            if (found == nullptr) break;
            rest = {static_cast<const char*>(found) + 1, rest.end()};
        }
        return score_ * places;
    }

    const SliceReader& slice_;
    const IndexSettings& settings_;
    std::uint32_t field_;
    std::string_view string_;
    double score_;
    Suspects suspects_;
    Checkpoint checkpoint_;
    std::optional<BlockTexts> texts_;
};

/// False if the slice lacks one of their terms.
bool narrow_by_phrases(const SliceReader& slice, std::uint32_t field, std::span<const QueryNode> phrases,
                       Suspects& suspects) {
    struct Sought {
        const QueryNode* phrase;
        std::vector<TermInfo> lists;
        std::uint32_t rarest = UINT32_MAX;
    };
    std::vector<Sought> all;
    for (const QueryNode& phrase : phrases) {
        Sought& sought = all.emplace_back(&phrase);
        for (const QueryTerm& term : phrase.terms) {
            const std::optional<TermInfo> list = slice.find_term(term.text, field);
            if (!list) return false;
            sought.lists.push_back(*list);
            sought.rarest = std::min(sought.rarest, list->documents);
        }
    }
    std::ranges::sort(all, {}, &Sought::rarest);
    const SliceScoring unscored{.slice_size = slice.size()};
    for (const auto& [phrase, lists, rarest] : all) {
        if (lists.size() == 1) {
            TermMatcher matcher(lists[0], unscored);
            suspects.keep_matches_of(matcher);
        } else {
            PhraseMatcher matcher(*phrase, lists, unscored);
            suspects.keep_matches_of(matcher);
        }
    }
    return true;
}

/// How many documents can be read in about the time that a pattern takes.
std::uint64_t cost_in_documents(const SliceReader& slice, const TermPattern& pattern) {
    constexpr std::uint64_t of_any = 32;
    constexpr std::uint64_t tokens_for_each = 100'000;
    const bool reads_whole_dictionary = pattern.starts()[0].empty();
    return of_any + (reads_whole_dictionary ? slice.info().counts.tokens / tokens_for_each : 0);
}

}  // namespace

std::unique_ptr<Matcher> match_exact(const SliceReader& slice, const IndexSettings& settings, std::uint32_t field,
                                     const ExactString& string, float score, Checkpoint checkpoint) {
    Suspects suspects(slice.size(), checkpoint);
    if (!narrow_by_phrases(slice, field, string.phrases, suspects)) return nullptr;
    for (const TermPattern& pattern : string.patterns) {
        if (suspects.size() <= cost_in_documents(slice, pattern)) continue;
        const std::unique_ptr<Matcher> matcher = match_pattern(slice, field, pattern, 0, checkpoint);
        if (!matcher) return nullptr;
        suspects.keep_matches_of(*matcher);
    }
    if (suspects.size() == 0) return nullptr;
    return std::make_unique<ExactMatcher>(slice, settings, field, string.text, score, std::move(suspects), checkpoint);
}

}  // namespace mpindex
