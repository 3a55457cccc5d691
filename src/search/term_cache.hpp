#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "index/index_reader.hpp"

namespace mpindex {

/// Remembers recent look-ups in the dictionaries of one index, for those who look up every word of running text. Use
/// from one thread.
class TermCache {
public:
    /// As SliceReader::find_term.
    [[nodiscard]] std::optional<TermInfo> find(const SliceReader& slice, std::string_view term, std::uint32_t field) {
        if (entries_.empty()) entries_.resize(size);
        const std::uint64_t hash = hash_bytes(term);
        Entry& entry = entries_[(hash + slice.info().base + field) % size];
        if (entry.slice != &slice || entry.field != field || entry.term != term) {
            entry = {&slice, field, std::string(term), slice.find_term(term, field)};
        } else {
            (void)slice.segment_for(hash);  // checks that its file is still whole
        }
        return entry.list;
    }

private:
    static constexpr std::size_t size = 1 << 14;

    struct Entry {
        const SliceReader* slice = nullptr;
        std::uint32_t field = 0;
        std::string term;
        std::optional<TermInfo> list;
    };

    std::vector<Entry> entries_;
};

}  // namespace mpindex
