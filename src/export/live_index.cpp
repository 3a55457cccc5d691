#include "export/live_index.hpp"

namespace mpindex {
namespace {

/// Mapped pages count as this process's memory, so they are given back after about this many bytes.
constexpr std::uint64_t release_bytes = std::uint64_t{32} << 20;

}  // namespace

LiveIndex::LiveIndex(const IndexReader& index) : index_(index) {
    for (const SliceReader& slice : index.slices()) {
        Numbering& numbering = numberings_.emplace_back(Numbering{&slice, documents_, {}});
        std::uint32_t deleted = 0;
        for (std::size_t word = 0; word * 8 < slice.deletions().size(); ++word) {
            numbering.deleted_before.push_back(deleted);
            deleted += static_cast<std::uint32_t>(std::popcount(numbering.deletion_bits(word)));
        }
        documents_ += slice.size() - deleted;
        has_deletions_ |= deleted > 0;
    }
    std::ranges::sort(numberings_, {}, &Numbering::slice);
}

const LiveIndex::Numbering& LiveIndex::numbering_of(const SliceReader& slice) const {
    return *std::ranges::lower_bound(numberings_, &slice, {}, &Numbering::slice);
}

std::uint64_t LiveIndex::Numbering::deletion_bits(std::size_t word) const {
    const std::string_view bytes = slice->deletions().substr(word * 8);
    if (bytes.size() >= 8) return load<std::uint64_t>(bytes.data());
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes.data(), bytes.size());
    return bits;
}

LiveIndex::Block LiveIndex::Numbering::survivors_of(PostingsCursor& cursor, Survivors& space) const {
    const std::uint32_t* frequency = cursor.frequencies();
    std::size_t count = 0;
    for (const std::uint32_t document : cursor.documents()) {
        const std::uint64_t bits_so_far = deletion_bits(document / 64) << (63 - document % 64);
        space.documents[count] = document - deleted_before[document / 64] - std::popcount(bits_so_far);
        space.frequencies[count] = *frequency++;
        count += 1 - (bits_so_far >> 63);
    }
    return {base, {space.documents.data(), count}, space.frequencies.data()};
}

void LiveIndex::release_pages() const {
    for (const SliceReader& slice : index_.slices()) slice.release_pages();
}

std::uint64_t LiveIndex::count_terms() const {
    if (!has_deletions_ && numberings_.size() == 1) return mpindex::count_terms(index_);
    std::uint64_t terms = 0;
    for_each_term([&](const Term&) { ++terms; });
    return terms;
}

void LiveIndex::for_each_document(const std::function<void(std::string_view, std::uint32_t)>& visit) const {
    NameCursor names;
    for (const SliceReader& slice : index_.slices()) {
        std::uint64_t touched = 0;
        slice.documents().for_each_block([&](const DocumentBlock& block) {
            names.open(block);
            const char* stats = block.stats.data();
            for (std::uint32_t row = 0; row < block.norms.size(); ++row) {
                names.next();
                const std::uint32_t length = get_stats(stats).length;
                if (!slice.is_deleted(block.first_document + row)) visit(names.id(), length);
            }
            touched += block.names.size() + block.stats.size();
            if (touched < release_bytes) return;
            slice.release_pages();
            touched = 0;
        });
        slice.release_pages();
    }
}

void LiveIndex::for_each_term(const std::function<void(const Term&)>& visit) const {
    std::uint64_t touched = 0;
    for (Vocabulary vocabulary(index_); vocabulary.next();) {
        Term term{vocabulary.term(), vocabulary.documents(), vocabulary.occurrences(), vocabulary.entries()};
        touched += term.text.size() + 8 * term.entries.size() + 2 * term.documents;
        if (has_deletions_) {
            term.documents = term.occurrences = 0;
            for_each_block(term, [&](const Block& block) {
                term.documents += block.documents.size();
                for (std::size_t i = 0; i < block.documents.size(); ++i) term.occurrences += block.frequencies[i];
            });
        }
        if (term.documents > 0) visit(term);
        if (touched < release_bytes) continue;
        release_pages();
        touched = 0;
    }
}

}  // namespace mpindex
