#include "invert/term_order.hpp"

#include "invert/radix_sort.hpp"

namespace mpindex {

/// Sorts by the keys, which hold the eight bytes after those that all these terms share, and ties by the next eight.
void TermOrder::sort_terms(const TermTable& table, std::span<Term> terms, std::size_t shared_bytes) {
    // Long keywords may share thousands of bytes, which would be as many rounds.
    constexpr std::size_t most_shared_bytes = 256;
    radix_sort<8>(terms, space_, [](const Term& each) { return each.key; });
    const std::size_t next_byte = shared_bytes + 8;
    for (std::size_t i = 1; i < terms.size() && shared_bytes == 0; ++i) {
        table.prefetch(terms[i].key == terms[i - 1].key ? terms[i].number : 0);
        table.prefetch(terms[i].key == terms[i - 1].key ? terms[i - 1].number : 0);
    }
    for (auto tie = terms.begin(); tie != terms.end();) {
        const auto end = std::find_if(tie + 1, terms.end(), [&](const Term& each) { return each.key != tie->key; });
        const std::span tied(std::exchange(tie, end), end);
        if (tied.size() == 1) continue;
        bool goes_on = false;
        for (Term& each : tied) {
            const std::string_view text = table.text(each.number);
            each.key = sort_prefix(text.substr(std::min(next_byte, text.size())));
            goes_on |= text.size() > next_byte;
        }
        if (goes_on && next_byte < most_shared_bytes) {
            sort_terms(table, tied, next_byte);
        } else {
            std::ranges::sort(tied, {}, [&](const Term& each) { return table.text(each.number); });
        }
    }
}

}  // namespace mpindex
