#include "report/survey.hpp"

#include <algorithm>
#include <tuple>

#include "base/meter.hpp"
#include "index/postings_cursor.hpp"
#include "index/skipped_record.hpp"
#include "index/vocabulary.hpp"

namespace mpindex::report {
namespace {

constexpr std::size_t commonest_terms = 30;
constexpr std::size_t longest_documents = 8;
constexpr std::size_t examples_per_reason = 5;

/// About 40 points for each factor of ten.
std::uint64_t next_sample(std::uint64_t value) {
    return value + value / 17 + 1;
}

/// Makes a Spectrum; the small values, which are nearly all, cost an increment each.
class SpectrumCounter {
public:
    void add(std::uint64_t value) { ++(value < small_.size() ? small_[value] : spectrum_[value]); }

    Spectrum finish() {
        for (std::uint64_t value = 0; value < small_.size(); ++value) {
            if (small_[value] > 0) spectrum_[value] = small_[value];
        }
        return std::move(spectrum_);
    }

private:
    std::vector<std::uint64_t> small_ = std::vector<std::uint64_t>(1 << 14);
    Spectrum spectrum_;
};

/// Keeps the `limit` items of largest `size` in order, the earlier of equals first. Calls `make` only for a new leader.
template <class Item, class Size, class Make>
void keep_largest(std::vector<Item>& leaders, std::size_t limit, Size Item::* member, Size size, Make make) {
    if (leaders.size() == limit && size <= leaders.back().*member) return;
    leaders.insert(std::ranges::upper_bound(leaders, size, std::greater{}, member), make());
    if (leaders.size() > limit) leaders.pop_back();
}

/// Its number in the whole index. The list must have one.
std::uint64_t first_live_document(const SliceReader& slice, const TermInfo& list) {
    PostingsCursor postings(list);
    for (std::uint32_t block = 0;; ++block) {
        postings.load_block(block);
        for (const std::uint32_t document : postings.documents()) {
            if (!slice.is_deleted(document)) return slice.info().base + document;
        }
    }
}

class Surveyor {
public:
    Surveyor(const IndexReader& index, const Watch& watch) : index_(index), meter_(watch) {}

    Survey run() {
        read_documents();
        read_terms();
        sample_ranks();
        for (const SliceReader& slice : index_.slices()) read_skipped(slice);
        return std::move(survey_);
    }

private:
    void read_documents() {
        const std::uint64_t all_tokens = index_.live_totals().tokens;
        SpectrumCounter lengths;
        std::uint64_t tokens = 0;
        std::uint64_t sample_at = 1;
        for (const SliceReader& slice : index_.slices()) {
            slice.documents().for_each_block([&](const DocumentBlock& block) {
                block.for_each_stats([&](std::uint32_t row, std::span<const DocumentStats> by_field) {
                    const std::uint32_t document = block.first_document + row;
                    if (slice.is_deleted(document)) return;
                    std::uint32_t length = 0;
                    for (const DocumentStats& stats : by_field) length += stats.length;
                    lengths.add(length);
                    if (length == 0) return;
                    tokens += length;
                    if (tokens >= sample_at) {
                        sampled_documents_.push_back(slice.info().base + document);
                        survey_.terms_by_tokens.push_back({static_cast<double>(tokens), 0});
                        sample_at = std::min(next_sample(tokens), all_tokens);
                    }
                    keep_largest(survey_.longest, longest_documents, &LongDocument::length, length,
                                 [&] { return LongDocument{slice.documents().name(document), length}; });
                });
                meter_.check();
                pages_.note_read(block.names.size() + block.stats.size());
            });
        }
        survey_.lengths = lengths.finish();
    }

    void read_terms() {
        SpectrumCounter frequencies;
        std::vector<std::uint64_t> new_terms(sampled_documents_.size() + 1);
        // Ranges nest, so taking one at a time keeps few segments in memory and the merge shallow.
        std::size_t ranges = max_ranges;
        for (const SliceReader& slice : index_.slices()) ranges = std::min(ranges, slice.segments().size());
        for (std::size_t range = 0; range < ranges; ++range) read_range(range, ranges, frequencies, new_terms);
        std::ranges::sort(survey_.commonest, [](const CommonTerm& a, const CommonTerm& b) {
            return std::tie(b.occurrences, a.term) < std::tie(a.occurrences, b.term);
        });
        survey_.commonest.resize(std::min(survey_.commonest.size(), commonest_terms));
        survey_.frequencies = frequencies.finish();
        std::uint64_t terms = 0;
        for (std::size_t i = 0; i < sampled_documents_.size(); ++i) {
            terms += new_terms[i];
            survey_.terms_by_tokens[i].y = static_cast<double>(terms);
        }
    }

    void read_range(std::size_t range, std::size_t ranges, SpectrumCounter& frequencies,
                    std::vector<std::uint64_t>& new_terms) {
        meter_.report("reading terms", range, ranges);
        std::vector<CommonTerm> commonest;
        for (Vocabulary vocabulary(index_, {}, range, ranges); vocabulary.next(); ++survey_.terms) {
            const std::uint64_t occurrences = vocabulary.occurrences();
            meter_.check();
            frequencies.add(occurrences);
            keep_largest(commonest, commonest_terms, &CommonTerm::occurrences, occurrences, [&] {
                const Schema& schema = index_.settings().schema;
                std::string field = schema.texts() > 1 ? schema[vocabulary.field()].name + ":" : "";
                return CommonTerm{field.append(vocabulary.term()), occurrences, vocabulary.documents()};
            });

            const auto& [slice, info] = vocabulary.entries().front();
            const auto sample = std::ranges::lower_bound(sampled_documents_, first_live_document(*slice, info));
            ++new_terms[static_cast<std::size_t>(sample - sampled_documents_.begin())];
            constexpr std::uint64_t usual_entry_bytes = 24;
            pages_.note_read(vocabulary.entries().size() * usual_entry_bytes + info.postings_bytes);
        }
        survey_.commonest.insert(survey_.commonest.end(), commonest.begin(), commonest.end());
    }

    void sample_ranks() {
        std::uint64_t rank = 1;
        std::uint64_t ranked = 0;
        for (auto each = survey_.frequencies.rbegin(); each != survey_.frequencies.rend(); ++each) {
            for (ranked += each->second; rank <= ranked; rank = std::min(next_sample(rank), survey_.terms)) {
                survey_.frequency_by_rank.push_back({static_cast<double>(rank), static_cast<double>(each->first)});
                if (rank == survey_.terms) return;
            }
        }
    }

    void read_skipped(const SliceReader& slice) {
        const auto lacks_examples = [&](const auto& reason) {
            return survey_.first_skipped[reason.first].size() < examples_per_reason;
        };
        if (std::ranges::none_of(slice.info().counts.skipped, lacks_examples)) return;
        for_each_skipped(slice.segments().front(), [&](const SkippedRecord& skipped) {
            auto examples = survey_.first_skipped.find(skipped.reason);
            if (examples == survey_.first_skipped.end()) {
                examples = survey_.first_skipped.try_emplace(std::string(skipped.reason)).first;
            }
            if (examples->second.size() == examples_per_reason) return;
            examples->second.push_back(
                {std::string(skipped.source), place_text(skipped.record, skipped.line), std::string(skipped.cause)});
        });
    }

    const IndexReader& index_;
    Meter meter_;
    Survey survey_;
    std::vector<std::uint64_t> sampled_documents_;  // the last document of each point in `terms_by_tokens`
    PageReleaser pages_{index_};
};

}  // namespace

Survey survey_index(const IndexReader& index, const Watch& watch) {
    return Surveyor(index, watch).run();
}

}  // namespace mpindex::report
