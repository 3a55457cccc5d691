#include "search/value_counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/column_value.hpp"
#include "index/number_column.hpp"
#include "search/evaluate.hpp"
#include "search/index_state.hpp"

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

std::vector<TalliedValue> count_keywords(const Plan& plan, std::uint32_t keyword, Accumulators& accumulators) {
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
    std::vector<TalliedValue> all;
    for (const auto& [value, each] : tallies) all.push_back({0, value, each.documents});
    return all;
}

std::vector<TalliedValue> count_numbers(const Plan& plan, std::uint32_t column, FieldKind kind,
                                        Accumulators& accumulators) {
    std::unordered_map<std::int64_t, std::uint64_t> tallies;
    for_each_match(plan, accumulators, [&](const SliceReader& slice, const Matches& some) {
        NumberColumn values(slice.documents(), column);
        for (const std::uint32_t document : some.documents) ++tallies[values.at(document)];
    });
    tallies.erase(no_value);
    std::vector<TalliedValue> all;
    for (const auto& [value, documents] : tallies) all.push_back({value, column_text(kind, value), documents});
    return all;
}

}  // namespace

std::vector<TalliedValue> tally_values(const Index& index, const Query& query, std::string_view field,
                                       const Scope& scope) {
    const Schema& schema = index.settings().schema;
    const std::uint32_t number = schema.number_of(field);
    if (number < schema.texts()) {
        throw UsageError(
            fmt::format("{} is a {} field; only one built with --keyword, --number or --date has values to count by",
                        field, name_of(schema[number].kind)));
    }
    return index.state().with_plan(query, scope, [&](const Plan& plan, Accumulators& accumulators) {
        if (number < schema.first_number()) return count_keywords(plan, number - schema.texts(), accumulators);
        return count_numbers(plan, number - schema.first_number(), schema[number].kind, accumulators);
    });
}

std::vector<ValueCount> rank_values(std::vector<TalliedValue> tallies) {
    std::ranges::sort(tallies, {}, [](const TalliedValue& each) { return std::tie(each.number, each.text); });
    std::vector<ValueCount> counts;
    for (TalliedValue& each : tallies) {
        if (counts.empty() || counts.back().value != each.text) counts.push_back({std::move(each.text)});
        counts.back().documents += each.documents;
    }
    std::ranges::stable_sort(counts, std::greater(), &ValueCount::documents);
    return counts;
}

}  // namespace mpindex
