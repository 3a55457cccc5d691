#pragma once

#include <initializer_list>
#include <vector>

#include "index/document_bitmap.hpp"

namespace mpindex {

/// Numbers a slice's documents without the holes that the dropped ones would leave.
class SurvivorNumbers {
public:
    /// A document is dropped if any of the bitmaps has it.
    SurvivorNumbers(std::uint32_t documents, std::initializer_list<std::string_view> bitmaps) {
        for (const std::string_view bitmap : bitmaps) {
            if (!bitmap.empty()) dropped_.resize(documents / 64 + 1);
            for (std::size_t i = 0; i < bitmap.size(); ++i) {
                dropped_[i / 8] |= std::uint64_t{static_cast<unsigned char>(bitmap[i])} << i % 8 * 8;
            }
        }
        dropped_before_.reserve(dropped_.size());
        std::uint32_t before = 0;
        for (const std::uint64_t word : dropped_) {
            dropped_before_.push_back(before);
            before += count_bits(word);
        }
    }

    [[nodiscard]] bool survives(std::uint32_t document) const {
        return dropped_.empty() || (dropped_[document / 64] >> document % 64 & 1) == 0;
    }

    /// How many survive before `document`, which may be the slice's size.
    [[nodiscard]] std::uint32_t before(std::uint32_t document) const {
        if (dropped_.empty()) return document;
        const std::uint64_t earlier = dropped_[document / 64] & ((std::uint64_t{1} << document % 64) - 1);
        return document - dropped_before_[document / 64] - count_bits(earlier);
    }

private:
    std::vector<std::uint64_t> dropped_;  // empty if all survive
    std::vector<std::uint32_t> dropped_before_;
};

}  // namespace mpindex
