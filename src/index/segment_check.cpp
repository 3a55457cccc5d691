#include "index/segment_check.hpp"

#include <fmt/core.h>

#include "base/hash.hpp"
#include "codec/length_code.hpp"
#include "index/postings_cursor.hpp"
#include "index/skipped_record.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

std::uint64_t weight_of(std::uint64_t document) {
    return (document * document + 1) * 0x9E3779B97F4A7C15;
}

class SegmentCheck {
public:
    SegmentCheck(const SliceReader& slice, std::uint32_t range, const IndexSettings& settings)
        : slice_(slice), segment_(slice.segments()[range]), range_(range), settings_(settings) {}

    SegmentTotals run() {
        segment_.check_all();
        check_terms();
        check_documents();
        check_ids();
        const std::optional<Counts>& deleted = slice_.info().deleted_counts;
        require(range_ > 0 || !deleted || *deleted == slice_.counts_of(slice_.deletions()),
                "its slice's deleted documents differ from their totals");
        for_each_skipped(segment_, [&](const SkippedRecord&) { ++totals_.skipped; });
        return totals_;
    }

private:
    void require(bool holds, std::string_view otherwise) const {
        if (!holds) segment_.fail(otherwise);
    }

    void check_terms() {
        std::string previous;
        std::uint64_t count = 0;
        for (TermCursor terms(segment_, settings_.postings); terms.next(); ++count) {
            require(previous < terms.term(), "its terms are out of order");
            require(&slice_.segment_for(hash_bytes(terms.term())) == &segment_, "it holds a term of another range");
            previous = terms.term();
            check_list(terms.info());
        }
        require(count == slice_.info().segments[range_].terms, "it has another number of terms than the manifest says");
    }

    void check_list(const TermInfo& term) {
        const std::span<const std::uint8_t> norms = slice_.documents().norms();
        PostingsCursor list(term);
        std::uint64_t next = 0;
        std::uint64_t documents = 0;
        std::uint64_t occurrences = 0;
        for (std::uint32_t block = 0; block < list.blocks(); ++block) {
            list.load_block(block);
            for (std::uint32_t i = 0; i < list.documents().size(); ++i) {
                const std::uint32_t document = list.documents()[i];
                const std::uint32_t frequency = list.frequencies()[i];
                require(document >= next && document < slice_.size(), "a list's documents are out of order or range");
                next = std::uint64_t{document} + 1;
                occurrences += frequency;
                totals_.postings_balance += weight_of(document);
                totals_.length_balance += weight_of(document) * frequency;
                if (term.skips() > 0) {
                    require(bounds(list.skip(block).impacts, frequency, norms[document]) &&
                                bounds(term.impacts, frequency, norms[document]),
                            "a posting exceeds the bound on its score");
                }
                if (settings_.postings != PostingsLevel::positions) continue;
                const std::span<const std::uint32_t> positions = list.positions(i);
                require(std::ranges::adjacent_find(positions, std::greater_equal()) == positions.end(),
                        "positions are out of order");
            }
            documents += list.documents().size();
            require(term.skips() == 0 || list.skip(block).last_document + 1 == next, "a skip entry is not its block's");
        }
        require(documents == term.documents && occurrences == term.occurrences,
                "a list differs from its dictionary entry");
        totals_.postings += documents;
        totals_.occurrences += term.occurrences;
    }

    static bool bounds(const Impacts& impacts, std::uint32_t frequency, std::uint8_t length) {
        return std::ranges::any_of(impacts, [&](Impact impact) {
            return decode_length(impact.frequency) >= frequency && impact.length <= length;
        });
    }

    void check_documents() {
        NameCursor names;
        for (std::uint64_t i = 0; i < segment_.count<DocumentIndexEntry>(Section::document_index); ++i) {
            const auto entry = segment_.at<DocumentIndexEntry>(Section::document_index, i);
            const DocumentBlock block = slice_.documents().block_of(entry.first_document, DocumentTable::Text::with);
            require(block.first_document == entry.first_document && block.norms.size() == entry.documents,
                    "its document table has a hole");
            require(!settings_.store || StoredTexts(block.stored).size() == entry.documents, "stored text is missing");
            names.open(block);
            const char* stats = block.stats.data();
            for (std::uint32_t row = 0; row < entry.documents; ++row) {
                names.next();
                const DocumentStats each = get_stats(stats);
                require(encode_length(each.length) == static_cast<std::uint8_t>(block.norms[row]),
                        "a document has two lengths");
                const std::uint64_t weight = weight_of(entry.first_document + row);
                totals_.postings_balance -= weight * each.distinct_terms;
                totals_.length_balance -= weight * each.length;
                totals_.id_balance -= weight * IdEntry::of(hash_bytes(names.id()), 0).hash;
            }
            totals_.documents += entry.documents;
        }
    }

    void check_ids() {
        totals_.ids = segment_.count<IdEntry>(Section::ids);
        for (std::uint64_t i = 0; i < totals_.ids; ++i) {
            const auto entry = segment_.at<IdEntry>(Section::ids, i);
            require(i == 0 || segment_.at<IdEntry>(Section::ids, i - 1).order() < entry.order(),
                    "its ids are out of order");
            require(&slice_.segment_for(std::uint64_t{entry.hash} << 16) == &segment_,
                    "it holds an id of another range");
            totals_.id_balance += weight_of(entry.document) * entry.hash;
        }
    }

    const SliceReader& slice_;
    const SegmentFile& segment_;
    std::uint32_t range_;
    const IndexSettings& settings_;
    SegmentTotals totals_;
};

}  // namespace

SegmentTotals& SegmentTotals::operator+=(const SegmentTotals& other) {
    documents += other.documents;
    ids += other.ids;
    skipped += other.skipped;
    postings += other.postings;
    occurrences += other.occurrences;
    postings_balance += other.postings_balance;
    length_balance += other.length_balance;
    id_balance += other.id_balance;
    return *this;
}

SegmentTotals check_segment(const SliceReader& slice, std::uint32_t range, const IndexSettings& settings) {
    return SegmentCheck(slice, range, settings).run();
}

void check_totals(const fs::path& index, const SliceInfo& slice, const IndexSettings& settings,
                  const SegmentTotals& totals) {
    const Counts& counts = slice.counts;
    const auto require = [&](bool holds, std::string_view what) {
        if (holds) return;
        throw CorruptFile(fmt::format("{} is damaged: its {} do not add up; build again with --overwrite",
                                      (index / slice.name()).string(), what));
    };
    require(totals.documents == counts.documents, "documents");
    require(totals.ids == counts.documents && totals.id_balance == 0, "ids");
    require(totals.skipped == counts.skips(), "skipped records");
    require(totals.postings == counts.postings && totals.postings_balance == 0, "postings");
    require(
        settings.postings == PostingsLevel::docs || (totals.occurrences == counts.tokens && totals.length_balance == 0),
        "tokens");
}

}  // namespace mpindex
