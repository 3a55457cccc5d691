#include "export/live_index.hpp"

namespace mpindex {

LiveIndex::LiveIndex(const IndexReader& index, std::uint32_t field, Meter& meter)
    : index_(index), field_(field), meter_(meter) {
    for (const SliceReader& slice : index.slices()) {
        numberings_.push_back({&slice, documents_, SurvivorNumbers(slice.size(), {slice.deletions()})});
        documents_ += numberings_.back().numbers.before(slice.size());
    }
    std::ranges::sort(numberings_, {}, &Numbering::slice);
}

const LiveIndex::Numbering& LiveIndex::numbering_of(const SliceReader& slice) const {
    return *std::ranges::lower_bound(numberings_, &slice, {}, &Numbering::slice);
}

LiveIndex::Block LiveIndex::Numbering::survivors_of(PostingsCursor& cursor, Survivors& space) const {
    const std::uint32_t* frequency = cursor.frequencies();
    std::size_t count = 0;
    for (const std::uint32_t document : cursor.documents()) {
        space.documents[count] = numbers.before(document);
        space.frequencies[count] = *frequency++;
        count += numbers.survives(document) ? 1 : 0;
    }
    return {base, {space.documents.data(), count}, space.frequencies.data()};
}

std::uint64_t LiveIndex::count_terms() const {
    return trapped([&] {
        if (settings().schema.texts() == 1) return mpindex::count_terms(index_, &meter_);
        std::uint64_t terms = 0;
        for (Vocabulary vocabulary(index_, {field_}); vocabulary.next(); ++terms) meter_.check();
        return terms;
    });
}

void LiveIndex::for_each_document(const std::function<void(std::string_view, std::uint32_t)>& visit) const {
    NameCursor names;
    PageReleaser pages(index_);
    for (const SliceReader& slice : index_.slices()) {
        const auto read_block = [&](const DocumentBlock& block) {
            meter_.check();
            names.open(block);
            block.for_each_stats([&](std::uint32_t row, std::span<const DocumentStats> by_field) {
                names.next();
                if (!slice.is_deleted(block.first_document + row)) visit(names.id(), by_field[field_].length);
            });
            pages.note_read(block.names.size() + block.stats.size());
        };
        trapped([&] { slice.documents().for_each_block(read_block); });
        slice.release_pages();
    }
}

void LiveIndex::for_each_term(const std::function<void(const Term&)>& visit) const {
    PageReleaser pages(index_);
    constexpr std::uint64_t postings_between_reports = 1 << 20;
    const std::uint64_t total = trapped([&] { return index_.live_totals().of_field(field_).postings; });
    std::uint64_t done = 0;
    std::uint64_t next_report = 0;
    trapped([&] {
        for (Vocabulary vocabulary(index_, {field_}); vocabulary.next(); done += vocabulary.documents()) {
            if (done >= next_report) {
                meter_.report("exporting", done, total);
                next_report = done + postings_between_reports;
            }
            const Term term{vocabulary.term(), vocabulary.documents(), vocabulary.occurrences(), vocabulary.entries()};
            pages.note_read(term.text.size() + 8 * term.entries.size() + 2 * term.documents);
            visit(term);
        }
    });
    meter_.report("exporting", total, total);
}

}  // namespace mpindex
