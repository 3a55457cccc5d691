#pragma once

#include <optional>
#include <vector>

#include "base/meter.hpp"
#include "index/index_reader.hpp"
#include "index/term_key.hpp"
#include "index/term_merger.hpp"

namespace mpindex {

struct TermScope {
    std::optional<std::uint32_t> field;  ///< without one, all text fields
    std::string_view prefix;             ///< needs a field
};

/// Walks the terms of the live documents of an index by field, and then in byte order. It starts before the first.
class Vocabulary {
public:
    /// A term's entry in a slice where it has a live document. The entry's own counts include the deleted ones.
    struct Entry {
        const SliceReader* slice;
        TermInfo info;
    };

    /// Gives only the terms in `scope` that hash into `range` of `ranges`, which is a power of two no
    /// larger than any slice's number of segments.
    explicit Vocabulary(const IndexReader& index, TermScope scope = {}, std::size_t range = 0, std::size_t ranges = 1);
    Vocabulary(const Vocabulary&) = delete;
    Vocabulary& operator=(const Vocabulary&) = delete;

    [[nodiscard]] bool next();

    [[nodiscard]] std::string_view term() const { return term_of(key_.view()); }
    [[nodiscard]] std::uint32_t field() const { return field_of(key_.view()); }
    /// In the order of the slices.
    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
    [[nodiscard]] std::uint64_t documents() const { return live_.documents; }
    [[nodiscard]] std::uint64_t occurrences() const { return live_.occurrences; }

private:
    struct Cursor {
        const SliceReader* slice;
        TermCursor terms;
        std::string_view prefix;
        std::uint32_t last_field;
        bool started = false;

        [[nodiscard]] bool next();
        [[nodiscard]] std::string_view term() const { return terms.term(); }
    };

    std::string prefix_;
    std::vector<Cursor> cursors_;
    std::optional<TermMerger<Cursor>> merger_;
    Bytes key_;
    std::vector<Entry> entries_;
    ListCounts live_;
};

/// The distinct terms of the live documents, counted in each text field.
[[nodiscard]] std::uint64_t count_terms(const IndexReader& index, const Meter* meter = nullptr);

}  // namespace mpindex
