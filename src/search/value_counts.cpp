#include "search/value_counts.hpp"

#include <unordered_map>

#include "base/column_value.hpp"
#include "index/number_column.hpp"
#include "search/evaluate.hpp"

namespace mpindex {
namespace {

struct ValueTally {
    std::uint64_t documents = 0;
    std::uint64_t last_match = 0;  ///< so that a document that repeats the value counts once
};

struct HashOfText {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard library's name
    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

/// Most first, and then by value.
template <class Tallies, class TextOf>
std::vector<ValueCount> in_order(const Tallies& tallies, TextOf text_of) {
    std::vector<const typename Tallies::value_type*> order;
    order.reserve(tallies.size());
    for (const auto& each : tallies) order.push_back(&each);
    std::ranges::sort(order, [](const auto* left, const auto* right) {
        return std::tie(right->second.documents, left->first) < std::tie(left->second.documents, right->first);
    });
    std::vector<ValueCount> counts;
    counts.reserve(order.size());
    for (const auto* each : order) counts.push_back({text_of(each->first), each->second.documents});
    return counts;
}

std::vector<ValueCount> count_keywords(const Plan& plan, std::uint32_t keyword, Accumulators& accumulators) {
    std::unordered_map<std::string, ValueTally, HashOfText, std::equal_to<>> tallies;
    std::uint64_t matches = 0;
    const auto tally = [&](std::string_view value) {
        auto found = tallies.find(value);
        if (found == tallies.end()) found = tallies.try_emplace(std::string(value)).first;
        if (std::exchange(found->second.last_match, matches) != matches) ++found->second.documents;
    };
    KeywordCursor values;
    for_each_match(plan, accumulators, [&](const SliceReader& slice, const Matches& some) {
        std::uint32_t next = 0;
        std::uint32_t block_end = 0;
        for (const std::uint32_t document : some.documents) {
            if (document >= block_end) {
                const DocumentBlock block = slice.documents().block_of(document, DocumentTable::Parts::columns);
                values.open(block.keywords, keyword);
                next = block.first_document;
                block_end = next + block.size();
            }
            for (; next < document; ++next) values.skip_row();
            ++matches;
            ++next;
            values.read_row(tally);
        }
    });
    return in_order(tallies, [](const std::string& value) { return value; });
}

std::vector<ValueCount> count_numbers(const Plan& plan, std::uint32_t column, FieldKind kind,
                                      Accumulators& accumulators) {
    std::unordered_map<std::int64_t, ValueTally> tallies;
    for_each_match(plan, accumulators, [&](const SliceReader& slice, const Matches& some) {
        NumberColumn values(slice.documents(), column);
        for (const std::uint32_t document : some.documents) ++tallies[values.at(document)].documents;
    });
    tallies.erase(no_value);
    return in_order(tallies, [&](std::int64_t value) { return column_text(kind, value); });
}

}  // namespace

std::vector<ValueCount> count_values(const Plan& plan, std::uint32_t field, Accumulators& accumulators) {
    const Schema& schema = plan.index().settings().schema;
    if (field < schema.first_number()) return count_keywords(plan, field - schema.texts(), accumulators);
    return count_numbers(plan, field - schema.first_number(), schema[field].kind, accumulators);
}

}  // namespace mpindex
