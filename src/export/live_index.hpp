#pragma once

#include <functional>

#include "base/meter.hpp"
#include "index/postings_cursor.hpp"
#include "index/survivor_numbers.hpp"
#include "index/vocabulary.hpp"

namespace mpindex {

/// One text field of an index, as a fresh build of its surviving documents would have it: they are numbered from 0
/// without holes.
class LiveIndex {
public:
    /// Up to `block_size` postings. A document's number is `base` plus its entry.
    struct Block {
        std::uint64_t base;
        std::span<const std::uint32_t> documents;
        const std::uint32_t* frequencies;
    };

    struct Term {
        std::string_view text;
        std::uint64_t documents = 0;
        std::uint64_t occurrences = 0;
        std::span<const Vocabulary::Entry> entries;
    };

    /// Its walks report to `meter`, and throw Cancelled as that does.
    LiveIndex(const IndexReader& index, std::uint32_t field, Meter& meter);

    [[nodiscard]] const fs::path& folder() const { return index_.folder(); }
    [[nodiscard]] const IndexSettings& settings() const { return index_.settings(); }
    [[nodiscard]] const Field& field() const { return settings().schema[field_]; }
    [[nodiscard]] std::uint64_t documents() const { return documents_; }

    /// This may have to walk the whole index.
    [[nodiscard]] std::uint64_t count_terms() const;

    /// Calls `visit(id, length)` in document order.
    void for_each_document(const std::function<void(std::string_view, std::uint32_t)>& visit) const;

    /// In byte order. Every term has a posting.
    void for_each_term(const std::function<void(const Term&)>& visit) const;

    /// Calls `visit(Block)` in document order.
    template <class Visit>
    void for_each_block(const Term& term, Visit visit) const {
        for (const Vocabulary::Entry& entry : term.entries) {
            const Numbering& numbering = numbering_of(*entry.slice);
            PostingsCursor cursor(entry.info);
            for (std::uint32_t block = 0; block < cursor.blocks(); ++block) {
                cursor.load_block(block);
                Survivors survivors;
                visit(entry.slice->deletions().empty() ? Block{numbering.base, cursor.documents(), cursor.frequencies()}
                                                       : numbering.survivors_of(cursor, survivors));
            }
        }
    }

private:
    struct Survivors {
        std::array<std::uint32_t, block_size> documents;
        std::array<std::uint32_t, block_size> frequencies;
    };

    struct Numbering {
        const SliceReader* slice;
        std::uint64_t base;
        SurvivorNumbers numbers;

        [[nodiscard]] Block survivors_of(PostingsCursor& cursor, Survivors& space) const;
    };

    [[nodiscard]] const Numbering& numbering_of(const SliceReader& slice) const;

    const IndexReader& index_;
    std::uint32_t field_;
    Meter& meter_;
    std::vector<Numbering> numberings_;  // in the order of their slices' addresses
    std::uint64_t documents_ = 0;
};

}  // namespace mpindex
