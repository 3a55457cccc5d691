#include "index/segment_check.hpp"

#include <fmt/core.h>

#include <numeric>

#include "base/hash.hpp"
#include "codec/length_code.hpp"
#include "index/id_cursor.hpp"
#include "index/number_column.hpp"
#include "index/postings_cursor.hpp"
#include "index/skipped_record.hpp"
#include "index/term_key.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

std::uint64_t weight_of(std::uint64_t document, std::uint64_t field = 0) {
    return (document * document + 1) * 0x9E3779B97F4A7C15 * (2 * field + 1);
}

class SegmentCheck {
public:
    SegmentCheck(const SliceReader& slice, std::uint32_t range, const IndexSettings& settings,
                 const std::function<void()>& checkpoint)
        : slice_(slice), segment_(slice.segment(range)), range_(range), settings_(settings), checkpoint_(checkpoint) {}

    SegmentTotals run() {
        segment_.check_all();
        check_terms();
        check_documents();
        check_ids();
        if (range_ == 0) (void)slice_.deletions();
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
            require(&slice_.segment_for(hash_of_key(terms.term())) == &segment_, "it holds a term of another range");
            previous = terms.term();
            require(field_of(previous) < settings_.schema.first_number(), "it holds a term of an unknown field");
            check_list(terms.info(), field_of(previous), hash_of_key(previous));
        }
        require(count == slice_.info().segments[range_].terms, "it has another number of terms than the manifest says");
    }

    void check_list(const TermInfo& term, std::uint32_t field, std::uint64_t hash) {
        const bool is_text = field < settings_.schema.texts();
        const std::uint8_t* const norms = is_text ? slice_.documents().norms(field).data() : nullptr;
        PostingsCursor list(term);
        std::uint64_t next = 0;
        std::uint64_t documents = 0;
        std::uint64_t occurrences = 0;
        for (std::uint32_t block = 0; block < list.blocks(); ++block) {
            if (block % 1024 == 0) checkpoint_();
            list.load_block(block);
            for (std::uint32_t i = 0; i < list.documents().size(); ++i) {
                const std::uint32_t document = list.documents()[i];
                const std::uint32_t frequency = list.frequencies()[i];
                require(document >= next && document < slice_.size(), "a list's documents are out of order or range");
                next = std::uint64_t{document} + 1;
                occurrences += frequency;
                if (is_text) {
                    totals_.postings_balance += weight_of(document, field);
                    totals_.length_balance += weight_of(document, field) * frequency;
                } else {
                    totals_.keyword_balance += weight_of(document, field) * hash;
                }
                if (is_text && term.skips() > 0) {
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
        if (!is_text) return;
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
        std::vector<std::span<const std::uint8_t>> norms;
        while (norms.size() < settings_.schema.texts()) {
            norms.push_back(slice_.documents().norms(static_cast<std::uint32_t>(norms.size())));
        }
        for (std::uint64_t i = 0; i < segment_.count<DocumentIndexEntry>(Section::document_index); ++i) {
            checkpoint_();
            const auto entry = segment_.at<DocumentIndexEntry>(Section::document_index, i);
            const DocumentBlock block = slice_.documents().block_of(entry.first_document, DocumentTable::Parts::whole);
            require(block.first_document == entry.first_document && block.size() == entry.documents,
                    "its document table has a hole");
            require(StoredTexts(block.stored).size() == entry.documents * stored_per_document(settings_),
                    "stored text is missing");
            names.open(block);
            block.for_each_stats([&](std::uint32_t row, std::span<const DocumentStats> by_field) {
                for (std::uint32_t field = 0; field < by_field.size(); ++field) {
                    const std::uint8_t norm = norms[field][entry.first_document + row];
                    require(encode_length(by_field[field].length) == norm, "a document has two lengths");
                    const std::uint64_t weight = weight_of(entry.first_document + row, field);
                    totals_.postings_balance -= weight * by_field[field].distinct_terms;
                    totals_.length_balance -= weight * by_field[field].length;
                }
                names.next();
                totals_.id_balance -=
                    weight_of(entry.first_document + row) * IdEntry::of(hash_bytes(names.id()), 0).hash;
            });
            check_keywords(block);
            check_numbers(block);
            totals_.documents += entry.documents;
        }
    }

    void check_keywords(const DocumentBlock& block) {
        std::vector<std::uint64_t> hashes;
        for (std::uint32_t keyword = 0; keyword < settings_.schema.keywords(); ++keyword) {
            keywords_.open(block.keywords, keyword);
            for (std::uint32_t row = 0; row < block.size(); ++row) {
                hashes.clear();
                keywords_.read_row([&](std::string_view value) { hashes.push_back(hash_bytes(value)); });
                std::ranges::sort(hashes);
                const std::uint64_t sum =
                    std::accumulate(hashes.begin(), std::unique(hashes.begin(), hashes.end()), std::uint64_t{0});
                totals_.keyword_balance -=
                    weight_of(block.first_document + row, settings_.schema.texts() + keyword) * sum;
            }
        }
    }

    void check_numbers(const DocumentBlock& block) const {
        for (std::uint32_t number = 0; number < settings_.schema.numbers(); ++number) {
            NumberColumn column(slice_.documents(), number);
            for (std::uint32_t document = block.first_document; document < block.first_document + block.size();
                 ++document) {
                const std::int64_t value = column.at(document);
                require(value == no_value || column.first_within({value, value}, document) == document,
                        "a number lies outside its bounds");
            }
        }
    }

    void check_ids() {
        unsigned __int128 previous = 0;
        for (IdCursor ids(segment_); !ids.done(); ids.next()) {
            const IdEntry entry = ids.entry();
            require(totals_.ids++ == 0 || previous < entry.order(), "its ids are out of order");
            previous = entry.order();
            require(&slice_.segment_for(std::uint64_t{entry.hash} << 16) == &segment_,
                    "it holds an id of another range");
            totals_.id_balance += weight_of(entry.document) * entry.hash;
        }
    }

    const SliceReader& slice_;
    const SegmentFile& segment_;
    std::uint32_t range_;
    const IndexSettings& settings_;
    const std::function<void()>& checkpoint_;
    KeywordCursor keywords_;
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
    keyword_balance += other.keyword_balance;
    return *this;
}

SegmentTotals check_segment(const SliceReader& slice, std::uint32_t range, const IndexSettings& settings,
                            const std::function<void()>& checkpoint) {
    return SegmentCheck(slice, range, settings, checkpoint).run();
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
    require(totals.keyword_balance == 0, "keywords");
    require(totals.skipped == counts.skips(), "skipped records");
    require(totals.postings == counts.postings && totals.postings_balance == 0, "postings");
    require(
        settings.postings == PostingsLevel::docs || (totals.occurrences == counts.tokens && totals.length_balance == 0),
        "tokens");
}

}  // namespace mpindex
