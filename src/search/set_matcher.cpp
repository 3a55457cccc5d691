#include "search/set_matcher.hpp"

#include <optional>

#include "index/number_column.hpp"
#include "index/postings_cursor.hpp"
#include "index/term_key.hpp"

namespace mpindex {
namespace {

/// A Set has `contains(document)` and `first_from(document)`.
template <class Set>
class SetMatcher final : public Matcher {
public:
    SetMatcher(Set set, double score) : set_(std::move(set)), score_(score) {}

    void restart() override { next_.reset(); }
    [[nodiscard]] std::uint64_t most_matches() const override { return max_slice_documents; }
    [[nodiscard]] double highest() const override { return score_; }
    [[nodiscard]] double bound(DocumentWindow window) override {
        return next_from(window.begin) < window.end ? score_ : 0;
    }
    [[nodiscard]] std::uint32_t first_from(std::uint32_t document, double floor) override {
        return score_ < floor ? no_document : next_from(document);
    }

    void collect(DocumentWindow window, double floor, Matches& out) override {
        out.resize(0);
        for (std::uint32_t at = first_from(window.begin, floor); at < window.end; at = next_from(at + 1)) {
            out.push_back(at, score_);
        }
    }

    void probe(const Matches& candidates, double /*floor*/, Found& out) override {
        out.documents.resize(candidates.size());
        std::size_t found = 0;
        for (std::uint32_t i = 0; i < candidates.size(); ++i) {
            out.documents[found] = i;
            found += set_.contains(candidates.documents[i]) ? 1 : 0;
        }
        out.documents.resize(found);
        out.scores.assign(found, score_);
    }

private:
    std::uint32_t next_from(std::uint32_t document) {
        if (!next_ || document > *next_) next_ = set_.first_from(document);
        return *next_;
    }

    Set set_;
    double score_;
    std::optional<std::uint32_t> next_;  // remembered, so that no empty stretch is crossed twice
};

struct DocumentBits {
    Bytes bits;
    std::uint32_t last = 0;

    [[nodiscard]] bool contains(std::uint32_t document) const { return has_document(bits.view(), document); }
    [[nodiscard]] std::uint32_t first_from(std::uint32_t document) const {
        const std::uint32_t first = first_set_bit(bits.data(), document, last);
        return first <= last ? first : no_document;
    }
};

struct NumbersWithin {
    NumberColumn column;
    NumberBounds range;

    [[nodiscard]] bool contains(std::uint32_t document) { return range.contains(column.at(document)); }
    [[nodiscard]] std::uint32_t first_from(std::uint32_t document) { return column.first_within(range, document); }
};

struct AllDocuments {
    [[nodiscard]] static bool contains(std::uint32_t /*document*/) { return true; }
    [[nodiscard]] static std::uint32_t first_from(std::uint32_t document) { return document; }
};

}  // namespace

std::unique_ptr<Matcher> match_pattern(const SliceReader& slice, std::uint32_t field, const TermPattern& pattern,
                                       float score, Checkpoint checkpoint) {
    constexpr std::uint64_t terms_between_checkpoints = 4096;
    std::uint64_t terms = 0;
    DocumentBits set{{}, slice.size() - 1};
    const auto insert_all = [&](const TermInfo& term) {
        if (set.bits.empty()) set.bits.assign(slice.size() / 8 + 1, 0);
        PostingsCursor(term).add_to(set.bits.data());
    };
    for (const std::string& start : pattern.starts()) {
        const std::string first_key = key_of(field, start);
        for (const SegmentFile& segment : slice.segments()) {
            TermCursor keys(segment, slice.level());
            for (bool more = keys.seek(first_key); more; more = keys.next()) {
                if (!keys.term().starts_with(first_key) || field_of(keys.term()) != field) break;
                if (++terms % terms_between_checkpoints == 0) checkpoint.pass();
                if (pattern.matches(term_of(keys.term()))) insert_all(keys.info());
            }
        }
    }
    if (set.bits.empty()) return nullptr;
    return std::make_unique<SetMatcher<DocumentBits>>(std::move(set), score);
}

std::unique_ptr<Matcher> match_range(const SliceReader& slice, std::uint32_t field, NumberBounds range, float score) {
    if (range.low > range.high) return nullptr;
    const NumberColumn column(slice.documents(), field - slice.documents().schema().first_number());
    return std::make_unique<SetMatcher<NumbersWithin>>(NumbersWithin{column, range}, score);
}

std::unique_ptr<Matcher> match_everything() {
    return std::make_unique<SetMatcher<AllDocuments>>(AllDocuments{}, 0);
}

}  // namespace mpindex
