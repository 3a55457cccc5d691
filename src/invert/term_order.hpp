#pragma once

#include <numeric>
#include <vector>

#include "codec/front_coding.hpp"
#include "invert/term_table.hpp"

namespace mpindex {

/// Deals the terms of a table into groups, and sorts each by its bytes.
class TermOrder {
public:
    struct Term {
        std::uint64_t key;
        std::uint32_t number;
        std::uint32_t occurrences;
    };

    /// `for_each(visit)` must call `visit(number, group, occurrences)` for the same terms each time.
    template <class ForEach>
    void sort(const TermTable& table, std::uint32_t groups, ForEach for_each) {
        starts_.assign(groups + 2, 0);
        for_each([&](std::uint32_t, std::uint32_t group, std::uint32_t) { ++starts_[group + 2]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        terms_.clear();
        terms_.resize(starts_.back());
        for_each([&](std::uint32_t number, std::uint32_t group, std::uint32_t occurrences) {
            table.prefetch(number + 16);
            terms_[starts_[group + 1]++] = {sort_prefix(table.text(number)), number, occurrences};
        });
        for (std::uint32_t each = 0; each < groups; ++each) sort_terms(table, group(each), 0);
    }

    [[nodiscard]] std::span<Term> group(std::uint32_t number) {
        return {terms_.data() + starts_[number], terms_.data() + starts_[number + 1]};
    }

private:
    void sort_terms(const TermTable& table, std::span<Term> terms, std::size_t shared_bytes);

    Buffer<Term> terms_;
    Buffer<Term> space_;
    std::vector<std::uint32_t> starts_;
};

}  // namespace mpindex
