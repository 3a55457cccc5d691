#include "oracle/naive_index.hpp"

#include <cmath>

#include "base/column_value.hpp"
#include "index/block_contents.hpp"
#include "index/postings_cursor.hpp"
#include "index/vocabulary.hpp"
#include "mpindex/analysis.hpp"

namespace mpindex::test {
namespace {

/// For each document that has the term: its id, then as much of its frequency and positions as the index keeps.
using NaiveList = std::vector<std::pair<std::string, std::vector<std::uint32_t>>>;
using FieldTerm = std::pair<std::uint32_t, std::string>;
using NaiveLists = std::map<FieldTerm, NaiveList>;
using TermPositions = std::map<std::string, std::vector<std::uint32_t>>;

/// The texts of a text field, or the values of a keyword.
std::vector<std::string> values_of(const Record& record, const std::string& field) {
    if (field == "tags") return record.tags;
    if (field == "language") return {record.language};
    if (field == "title") return {record.title};
    if (field == "text") return {record.text};
    return {record.title, record.text};
}

TermPositions positions_in(const std::vector<std::string>& texts, Analyzer& analyzer) {
    TermPositions terms;
    std::uint32_t start = 0;
    for (const std::string& field : texts) {
        // A last word shows how many positions the field takes, with any stop words at its end.
        std::vector<Token> tokens = analyzer.analyze(field + " end");
        const std::uint32_t taken = tokens.back().position;
        tokens.pop_back();
        for (const Token& token : tokens) terms[token.term].push_back(start + token.position);
        if (taken > 0) start += taken + field_gap;
    }
    return terms;
}

/// A weight stands as that many positions, and a keyword as one.
TermPositions terms_in(const Record& record, const Field& field, Analyzer& analyzer) {
    if (field.kind == FieldKind::text) return positions_in(values_of(record, field.name), analyzer);
    TermPositions terms;
    if (field.kind == FieldKind::keyword) {
        for (const std::string& value : values_of(record, field.name)) {
            if (!value.empty()) terms[value] = {0};
        }
    } else if (record.vector) {
        for (const auto& [term, weight] : *record.vector) {
            if (weight > 0) terms[term].resize(weight);
        }
    }
    return terms;
}

std::vector<std::uint32_t> kept_of(const std::vector<std::uint32_t>& positions, PostingsLevel level) {
    if (level == PostingsLevel::positions) return positions;
    return {level == PostingsLevel::freqs ? static_cast<std::uint32_t>(positions.size()) : 1};
}

using SliceIds = std::map<const SliceReader*, std::vector<std::string>>;

void read_lists(const IndexReader& index, std::uint32_t field, const SliceIds& ids, NaiveLists& lists) {
    for (Vocabulary terms(index, {field}); terms.next();) {
        for (const auto& [slice, info] : terms.entries()) {
            PostingsCursor list(info);
            for (std::uint32_t block = 0; block < list.blocks(); ++block) {
                list.load_block(block);
                for (std::uint32_t i = 0; i < list.documents().size(); ++i) {
                    if (slice->is_deleted(list.documents()[i])) continue;
                    std::vector<std::uint32_t> kept{list.frequencies()[i]};
                    if (info.level == PostingsLevel::positions) {
                        const auto positions = list.positions(i);
                        kept.assign(positions.begin(), positions.end());
                    }
                    lists[{field, std::string(terms.term())}].emplace_back(ids.at(slice).at(list.documents()[i]), kept);
                }
            }
        }
    }
}

bool has_stats(const DocumentStats& stats, const TermPositions& terms) {
    std::size_t length = 0;
    double squares = 0;
    for (const auto& [term, positions] : terms) {
        length += positions.size();
        squares += std::pow(1 + std::log(positions.size()), 2);
    }
    return stats.length == length && stats.distinct_terms == terms.size() &&
           std::abs(stats.cosine_norm - std::sqrt(squares)) <= 1e-5 * std::sqrt(squares);
}

void check_kept_content(const Content& content, const Record& record, const IndexSettings& settings) {
    const Schema& schema = settings.schema;
    for (std::uint32_t field = 0; field < schema.texts() && settings.store; ++field) {
        std::string text;
        for (const std::string& each : values_of(record, schema[field].name))
            text += (text.empty() || each.empty() ? "" : "\n") + each;
        if (content.texts_of(field)[0] != text) FAIL(record.id << " has another stored text");
    }
    if (settings.store_records && content.record != to_json(record)) FAIL(record.id << " has another record");

    std::vector<FieldTerm> expected;
    for (std::uint32_t keyword = 0; keyword < schema.keywords(); ++keyword) {
        for (const std::string& value : values_of(record, schema[schema.texts() + keyword].name)) {
            if (!value.empty()) expected.emplace_back(keyword, value);
        }
    }
    std::vector<FieldTerm> found;
    for (const auto& [keyword, value] : content.keywords) found.emplace_back(keyword, value);
    if (found != expected) FAIL(record.id << " has other keywords");

    for (std::uint32_t number = 0; number < schema.numbers(); ++number) {
        const auto value = schema[schema.first_number() + number].kind == FieldKind::date
                               ? record.time.transform([](std::int64_t seconds) { return seconds * 1'000'000; })
                               : record.score.transform(column_value);
        if (content.numbers[number] != value.value_or(no_value)) FAIL(record.id << " has another number or date");
    }
}

}  // namespace

void check_against_naive_index(const fs::path& folder, const Corpus& corpus) {
    const IndexReader index(folder);
    const IndexSettings& settings = index.settings();
    const Schema& schema = settings.schema;
    Analyzer analyzer(settings.analyzer);
    NaiveLists expected;
    SliceIds ids;
    auto record = corpus.begin();
    for (const SliceReader& slice : index.slices()) {
        const auto check_block = [&](const DocumentBlock& block) {
            BlockContents contents(block, settings);
            for (std::uint32_t row = 0; row < block.size(); ++row) {
                const std::uint32_t document = block.first_document + row;
                const std::string& id = ids[&slice].emplace_back(slice.documents().name(document).id);
                if (slice.is_deleted(document)) continue;
                if (record == corpus.end() || record->id != id) FAIL("the index has " << id << " out of place");
                if (slice.find_id(id) != document) FAIL(id << " is not found by its id");
                for (std::uint32_t field = 0; field < schema.first_number(); ++field) {
                    const TermPositions terms = terms_in(*record, schema[field], analyzer);
                    for (const auto& [term, positions] : terms)
                        expected[{field, term}].emplace_back(id, kept_of(positions, settings.postings));
                    if (field < schema.texts() && !has_stats(slice.documents().stats(field)[document], terms))
                        FAIL(id << " has wrong statistics");
                }
                check_kept_content(contents.row(row), *record++, settings);
            }
        };
        slice.documents().for_each_block(check_block, DocumentTable::Parts::whole);
    }
    REQUIRE(corpus.end() - record == 0);

    NaiveLists found;
    for (std::uint32_t field = 0; field < schema.first_number(); ++field) read_lists(index, field, ids, found);
    for (const auto& [key, list] : expected) {
        if (!found.contains(key) || found.at(key) != list)
            FAIL("the list of " << schema[key.first].name << ":\"" << key.second << "\" differs");
    }
    REQUIRE(found.size() == expected.size());
}

}  // namespace mpindex::test
