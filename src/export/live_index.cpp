#include "export/live_index.hpp"

namespace mpindex {

LiveIndex::LiveIndex(const IndexReader& index, Meter& meter) : index_(index), meter_(meter) {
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

void LiveIndex::for_each_document(const std::function<void(std::string_view, std::uint32_t)>& visit) const {
    NameCursor names;
    PageReleaser pages(index_);
    for (const SliceReader& slice : index_.slices()) {
        slice.documents().for_each_block([&](const DocumentBlock& block) {
            meter_.check();
            names.open(block);
            const char* stats = block.stats.data();
            for (std::uint32_t row = 0; row < block.size(); ++row) {
                names.next();
                const std::uint32_t length = get_stats(stats).length;
                if (!slice.is_deleted(block.first_document + row)) visit(names.id(), length);
            }
            pages.note_read(block.names.size() + block.stats.size());
        });
        slice.release_pages();
    }
}

void LiveIndex::for_each_term(const std::function<void(const Term&)>& visit) const {
    PageReleaser pages(index_);
    constexpr std::uint64_t postings_between_reports = 1 << 20;
    const std::uint64_t total = index_.live_totals().postings;
    std::uint64_t done = 0;
    std::uint64_t next_report = 0;
    for (Vocabulary vocabulary(index_); vocabulary.next(); done += vocabulary.documents()) {
        if (done >= next_report) {
            meter_.report("exporting", done, total);
            next_report = done + postings_between_reports;
        }
        const Term term{vocabulary.term(), vocabulary.documents(), vocabulary.occurrences(), vocabulary.entries()};
        pages.note_read(term.text.size() + 8 * term.entries.size() + 2 * term.documents);
        visit(term);
    }
    meter_.report("exporting", total, total);
}

}  // namespace mpindex
