#include "invert/occurrences.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "invert/occurrences.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "invert/chosen_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace mpindex::HWY_NAMESPACE {
namespace {

/// A loop of its own, since the vector loops would wait for each load, and gathers are slow on many processors.
template <class T>
HWY_INLINE void look_up_pages(const T* table, const std::uint32_t* addresses, std::size_t count, std::uint32_t* out) {
    MPINDEX_SCALAR_LOOP
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i)
        out[i] = static_cast<std::uint32_t>(table[(addresses[i] & ~term_end) >> page_bits]);
}

void find_positions_on_target(const std::uint32_t* occurrences, std::uint32_t first, std::uint32_t count, Pages pages,
                              std::uint32_t* gaps, PostingStarts& starts) {
    look_up_pages(pages.document_addresses, occurrences + first, count, gaps);
    std::size_t held = starts.count;
    for (std::size_t i = 0; i < count; i += lane_count()) {
        const Vector previous = load_at(occurrences + first + i - 1);
        const Vector address = hn::And(load_at(occurrences + first + i), splat(~term_end));
        const Vector start = load_at(gaps + i);
        store_at(hn::Sub(address, hn::Max(previous, start)), gaps + i);
        const Choice firsts(hn::Lt(previous, start), count - i);
        store_at(hn::Add(firsts.lanes(), splat(first + i)), &starts.places[held]);
        store_at(firsts.of(hn::Or(address, hn::And(previous, splat(term_end)))), &starts.addresses[held]);
        held += firsts.count();
    }
    starts.count = held;
}

std::size_t find_postings_on_target(PostingStarts& starts, Pages pages, PostingValues& values) {
    const std::size_t count = starts.count - 1;
    const hn::Rebind<std::uint8_t, Tag> bytes;
    std::uint8_t* const norms = values.norms;
    OccurrenceArray<std::uint32_t> next_documents;
    next_documents[0] = values.next_document;
    look_up_pages(pages.documents, starts.addresses.data(), count, &next_documents[1]);
    for (std::size_t i = 0; i < count; i += lane_count()) {
        const Vector word = load_at(&next_documents[i + 1]);
        store_at(hn::Add(hn::And(word, splat(0xFFFFFF)), splat(1)), &next_documents[i + 1]);
        hn::StoreU(hn::DemoteTo(bytes, hn::And(hn::ShiftRight<24>(word), splat(0xFF))), bytes, norms + i);
    }

    std::uint32_t* const gaps = values.gaps;
    std::uint32_t* const frequencies = values.frequencies;
    std::uint32_t* const term_postings = values.term_postings;
    std::uint32_t* const term_documents_before = values.term_documents_before;
    const std::uint32_t first_posting = values.postings;
    std::size_t terms = 0;
    std::size_t repeated = 0;
    for (std::size_t i = 0; i < count; i += lane_count()) {
        const Vector before = load_at(&next_documents[i]);
        const Vector document = hn::Sub(load_at(&next_documents[i + 1]), splat(1));
        const auto starts_term = hn::Lt(load_at(&starts.addresses[i]), splat(0));
        store_at(hn::Sub(document, hn::IfThenZeroElse(starts_term, before)), gaps + i);
        const Choice firsts(starts_term, count - i);
        store_at(hn::Add(firsts.lanes(), splat(first_posting + i)), term_postings + terms);
        store_at(firsts.of(before), term_documents_before + terms);
        terms += firsts.count();

        const Vector repeats = hn::Sub(hn::Sub(load_at(&starts.places[i + 1]), load_at(&starts.places[i])), splat(1));
        store_at(repeats, frequencies + i);
        const Choice repeating(hn::Gt(repeats, splat(0)), count - i);
        store_at(repeating.of(document), &values.repeated_documents[repeated]);
        store_at(repeating.of(repeats), &values.repeats[repeated]);
        repeated += repeating.count();
    }
    values.term_postings += terms;
    values.term_documents_before += terms;
    values.postings += static_cast<std::uint32_t>(count);
    values.next_document = next_documents[count];
    values.repeated = repeated;
    starts.places[0] = starts.places[count];
    starts.addresses[0] = starts.addresses[count];
    starts.count = 1;
    return count;
}

}  // namespace
}  // namespace mpindex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mpindex {

HWY_EXPORT(find_positions_on_target);
HWY_EXPORT(find_postings_on_target);

void find_positions(const std::uint32_t* occurrences, std::uint32_t first, std::uint32_t count, Pages pages,
                    std::uint32_t* gaps, PostingStarts& starts) {
    HWY_DYNAMIC_DISPATCH(find_positions_on_target)(occurrences, first, count, pages, gaps, starts);
}

std::size_t find_postings(PostingStarts& starts, Pages pages, PostingValues& values) {
    return HWY_DYNAMIC_DISPATCH(find_postings_on_target)(starts, pages, values);
}

}  // namespace mpindex
#endif
