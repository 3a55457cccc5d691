#include "search/list_counting.hpp"

#include "index/postings_cursor.hpp"

namespace mpindex {
namespace {

/// A list with more than this share of a slice's documents is intersected by words of bits.
constexpr std::uint32_t dense_fraction = 16;

Bytes empty_set(const SliceReader& slice) {
    Bytes bits;
    bits.assign(slice.size() / 8 + 1, 0);
    return bits;
}

void remove_deleted(const SliceReader& slice, Bytes& bits) {
    const std::string_view deleted = slice.deletions();
    char* const bytes = bits.data();
    for (std::size_t i = 0; i < deleted.size(); ++i) bytes[i] = static_cast<char>(bytes[i] & ~deleted[i]);
}

/// The longest list is read only where the others have documents.
std::uint64_t count_union(const SliceReader& slice, std::span<const TermInfo* const> lists) {
    const std::uint64_t in_longest = slice.deleted().remembered_live_counts(*lists.back()).documents;
    if (lists.size() == 1) return in_longest;
    Bytes bits = empty_set(slice);
    for (const TermInfo* list : lists.first(lists.size() - 1)) PostingsCursor(*list).add_to(bits.data());
    remove_deleted(slice, bits);
    return in_longest + count_common_bits(bits.view(), bits.data()) -
           PostingsCursor(*lists.back()).count_among(bits.data());
}

std::uint64_t count_dense_intersection(const SliceReader& slice, std::span<const TermInfo* const> lists) {
    Bytes bits = empty_set(slice);
    PostingsCursor(*lists[0]).add_to(bits.data());
    remove_deleted(slice, bits);
    for (const TermInfo* list : lists.subspan(1, lists.size() - 2)) {
        Bytes next = empty_set(slice);
        PostingsCursor(*list).add_to(next.data());
        std::transform(bits.begin(), bits.end(), next.begin(), bits.begin(), std::bit_and<char>());
    }
    return PostingsCursor(*lists.back()).count_among(bits.data());
}

/// Takes the first list some blocks at a time, and lets each other list thin them out.
std::uint64_t count_sparse_intersection(const SliceReader& slice, std::span<const TermInfo* const> lists) {
    constexpr std::size_t batch = 16 * block_size;
    std::vector<PostingsCursor> cursors;
    cursors.reserve(lists.size());
    for (const TermInfo* list : lists) cursors.emplace_back(*list);
    std::array<std::uint32_t, batch + 1> documents;
    std::uint64_t count = 0;
    for (std::uint32_t block = 0; block < cursors[0].blocks();) {
        std::size_t size = 0;
        for (; block < cursors[0].blocks() && size < batch; ++block) {
            cursors[0].load_block(block);
            std::ranges::copy(cursors[0].documents(), &documents[size]);
            size += cursors[0].documents().size();
        }
        for (std::size_t next = 1; next < cursors.size() && size > 0; ++next) {
            size = cursors[next].keep_held({documents.data(), size});
        }
        count += size;
        if (slice.deletions().empty()) continue;
        for (const std::uint32_t document : std::span(documents).first(size))
            count -= slice.is_deleted(document) ? 1 : 0;
    }
    return count;
}

}  // namespace

std::optional<std::uint64_t> count_by_terms(const Plan& plan) {
    const PlanNode& root = plan.root();
    if (plan.has_filter() || root.counts || root.clauses.empty()) return std::nullopt;
    const ClauseRole role = root.clauses[0].role;
    const auto is_term = [&](const PlanNode& clause) {
        return clause.role == role && clause.statistics.terms.size() == 1;
    };
    if (role == ClauseRole::excluded || !std::ranges::all_of(root.clauses, is_term)) return std::nullopt;

    std::uint64_t count = 0;
    std::vector<const TermInfo*> lists;
    for (const std::size_t number : plan.slice_numbers()) {
        plan.checkpoint().pass();
        lists.clear();
        for (const PlanNode& clause : root.clauses) {
            if (const TermInfo& list = plan.lists_in(clause, number)[0]; list.documents > 0) lists.push_back(&list);
        }
        if (lists.empty() || (role == ClauseRole::required && lists.size() < root.clauses.size())) continue;
        std::ranges::sort(lists, {}, &TermInfo::documents);
        const SliceReader& slice = plan.index().slices()[number];
        if (role == ClauseRole::optional || lists.size() == 1) {
            count += count_union(slice, lists);
        } else if (lists[0]->documents > slice.size() / dense_fraction) {
            count += count_dense_intersection(slice, lists);
        } else {
            count += count_sparse_intersection(slice, lists);
        }
    }
    return count;
}

}  // namespace mpindex
