#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "mpindex/index.hpp"
#include "mpindex/writing.hpp"
#include "naive_records.hpp"
#include "random_corpus.hpp"
#include "support/program.hpp"

using namespace mpindex;

namespace {

using Records = std::vector<test::NaiveRecord>;

Records random_records(test::Random& random, std::size_t first, std::size_t count) {
    Records records;
    for (std::size_t i = 0; i < count; ++i) records.push_back(test::random_record(random, first + i));
    return records;
}

std::string write_records(const test::TempDir& dir, const std::string& name,
                          std::span<const test::NaiveRecord> records) {
    std::string lines;
    for (const test::NaiveRecord& record : records) lines += record.json + '\n';
    return dir.write(name + ".jsonl", lines).string();
}

std::string index_records(const test::TempDir& dir, const std::string& name, const Records& records,
                          std::uint32_t partitions) {
    BuildOptions options;
    options.inputs = {write_records(dir, name, records)};
    options.input = {.fields = {"title", "text"}, .keywords = {"tag"}, .numbers = {"price"}, .dates = {"day"}};
    options.store_records = true;
    options.partitions = partitions;
    build_index((dir.path() / name).string(), options);
    return (dir.path() / name).string();
}

/// The hits must be the records that have a score, with nearly that score, and pruning must change none of the best.
void require_hits(const Index& index, const Query& query, SearchOptions options, std::map<std::string, double> scores,
                  bool has_formula) {
    const std::size_t k = options.k;
    options.k = scores.size() + 1;
    options.exhaustive = true;
    std::vector<Hit> all = index.search(query, options);
    for (const Hit& hit : all) {
        const auto expected = scores.extract(hit.id);
        if (!expected) FAIL(hit.id << " should not match");
        if (has_formula && !(std::abs(hit.score - expected.mapped()) <= 1e-4 * (1 + expected.mapped()))) {
            FAIL(hit.id << " scores " << hit.score << ", not " << expected.mapped());
        }
    }
    if (!scores.empty()) FAIL(scores.begin()->first << " should match");
    all.resize(std::min(k, all.size()));
    options.k = k;
    options.exhaustive = false;
    REQUIRE((index.search(query, options) == all));
}

std::vector<ValueCount> naive_counts(const std::vector<const test::NaiveRecord*>& matches, const std::string& field) {
    std::map<std::pair<double, std::string>, std::uint64_t> counts;
    for (const test::NaiveRecord* record : matches) {
        const double order = field == "price" ? record->price.value_or(0)
                             : field == "day" ? record->hour.value_or(0)
                                              : 0;
        for (const std::string& value : test::shown_values(*record, field)) ++counts[{order, value}];
    }
    std::vector<ValueCount> sorted;
    for (const auto& [value, documents] : counts) sorted.push_back({value.second, documents});
    std::ranges::stable_sort(sorted, std::greater{}, &ValueCount::documents);
    return sorted;
}

/// Returns whether anything matched.
bool check_random_query(test::Random& random, const Index& index, const Records& records) {
    const test::RecordQuery query = test::random_record_query(random);
    test::NaiveSearch naive{records, random.pick(std::array{"bm25", "bm25", "bm25f", "bm25f", "impact", "ql", "tfidf",
                                                            "dph", "cosine", "bm25va"})};
    SearchOptions options{.k = random.pick(std::array{1U, 10U, 100U}), .ranking = {naive.model}};
    if (random.one_in(2)) {
        naive.weights = {random.pick(std::array{0.0, 0.5, 1.0, 3.0}), random.pick(std::array{0.25, 1.0, 2.0})};
        if (random.one_in(2)) std::swap(naive.weights[0], naive.weights[1]);
        for (std::size_t field = 0; field < naive.weights.size(); ++field) {
            if (naive.weights[field] == 0) continue;
            options.scope.field_weights[test::record_text_fields[field]] = static_cast<float>(naive.weights[field]);
        }
    }
    test::NaiveScores passes(records.size(), 0);
    std::string filter_text;
    if (random.one_in(2)) {
        const test::RecordQuery filter =
            random.one_in(3) ? test::random_record_query(random, 1) : test::random_condition(random);
        options.scope.filter = Query{filter_text = filter.text};
        passes = filter.scan({records});
    }
    CAPTURE(query.text, filter_text, naive.model, naive.weights, options.k);

    const test::NaiveScores scores = query.scan(naive);
    std::vector<const test::NaiveRecord*> matches;
    std::vector<std::string> ids;
    std::map<std::string, double> scores_by_id;
    for (std::size_t i = 0; i < records.size(); ++i) {
        if (!scores[i] || !passes[i]) continue;
        matches.push_back(&records[i]);
        ids.push_back(records[i].id);
        scores_by_id[records[i].id] = *scores[i];
    }
    REQUIRE(index.count({query.text}, 0, options.scope).documents == ids.size());
    REQUIRE((index.count({query.text}, SIZE_MAX, options.scope).ids == ids));
    const std::string field = random.pick(std::array{"tag", "price", "day"});
    CAPTURE(field);
    REQUIRE((index.count_by({query.text}, field, options.scope) == naive_counts(matches, field)));
    const bool has_formula = naive.model != "dph" && naive.model != "cosine" && naive.model != "bm25va";
    require_hits(index, {query.text}, options, std::move(scores_by_id), has_formula);
    return !matches.empty();
}

void check_stored_values(const Index& index, const test::NaiveRecord& record) {
    CAPTURE(record.json);
    const DocumentNumber document = index.find(record.id).value();
    REQUIRE(index.record(document) == record.json);
    const std::vector<FieldValues> fields = index.fields(document);
    REQUIRE(fields.size() == 5);
    for (std::size_t field = 0; field < record.texts.size(); ++field) {
        std::string text;
        for (const std::vector<int>& words : record.texts[field]) {
            for (const int word : words) text += test::spell(word) + ' ';
            text.back() = '\n';
        }
        if (!text.empty()) text.pop_back();
        REQUIRE(fmt::format("{}", fmt::join(fields[field].values, "|")) == text);
    }
    for (const FieldValues& each : std::span(fields).subspan(record.texts.size())) {
        const std::set<std::string> values(each.values.begin(), each.values.end());
        REQUIRE(std::vector(values.begin(), values.end()) == test::shown_values(record, each.field.name));
    }
}

void check_records(test::Random& random, const std::string& folder, const Records& records, int queries) {
    REQUIRE_NOTHROW(verify_index(folder));
    const Index index(folder);
    REQUIRE(index.stats().documents == records.size());
    int answered = 0;
    for (int i = 0; i < queries; ++i) answered += check_random_query(random, index, records);
    CHECK(answered > queries / 4);
    for (int i = 0; i < 20; ++i) check_stored_values(index, random.pick(records));
}

}  // namespace

TEST_CASE("queries of fields give what a scan of the records does, in one slice or many", "[records]") {
    test::Random random(0);
    const test::TempDir dir;
    const Records records = random_records(random, 0, 9000);
    check_records(random, index_records(dir, "whole", records, 1), records, 60);

    const Records first(records.begin(), records.begin() + 4200);
    const std::string sliced = index_records(dir, "sliced", first, 4);
    for (const auto& [begin, size] : {std::pair{4200, 1}, {4201, 299}, {4500, 4500}}) {
        AddOptions options;
        options.inputs = {write_records(dir, fmt::format("from{}", begin), std::span(records).subspan(begin, size))};
        add_documents(sliced, options);
    }
    REQUIRE(Index(sliced).stats().slices > 1);
    check_records(random, sliced, records, 60);
}

TEST_CASE("three ranks index the fields of records as a scan finds them", "[records]") {
    test::Random random(0);
    const test::TempDir dir;
    const Records records = random_records(random, 0, 3000);
    const std::string index = (dir.path() / "index").string();
    test::Words command{"build"};
    for (std::size_t first = 0; first < records.size(); first += 500) {
        command.push_back(write_records(dir, fmt::format("part{:04}", first), std::span(records).subspan(first, 500)));
    }
    command.insert(command.end(), {"-o", index, "--field", "title,text", "--keyword", "tag", "--number", "price",
                                   "--date", "day", "--store-records", "--slice-size", "100K"});
    test::output_of(command, {.ranks = 3});
    REQUIRE(Index(index).stats().slices > 1);
    check_records(random, index, records, 20);
}

TEST_CASE("queries of fields follow the live records through every update", "[records]") {
    test::Random random(GENERATE(0U, 1U));
    const test::TempDir dir;
    Records records = random_records(random, 0, 1500);
    std::string index = index_records(dir, "index", records, 2);
    std::size_t next = records.size();
    const auto remove = [&](const std::set<std::string>& ids) {
        std::erase_if(records, [&](const test::NaiveRecord& record) { return ids.contains(record.id); });
    };
    std::vector<std::string> steps{"add", "delete", "merge", "compact", "delete", "add"};
    std::rotate(steps.begin(), steps.begin() + static_cast<std::ptrdiff_t>(random.below(3)), steps.end());
    for (const std::string& step : steps) {
        CAPTURE(step);
        std::set<std::string> chosen;
        while (chosen.size() < 200) chosen.insert(random.pick(records).id);
        if (step == "compact") {
            compact_index(index);
        } else if (step == "delete") {
            delete_documents(index, {chosen.begin(), chosen.end()});
            remove(chosen);
        } else {
            // Some of the new records replace old ones.
            Records more = random_records(random, std::exchange(next, next + 400), 400);
            auto replaced = chosen.begin();
            for (std::size_t i = 0; i < more.size(); i += 2, ++replaced) {
                more[i].json.replace(more[i].json.find(more[i].id), more[i].id.size(), *replaced);
                more[i].id = *replaced;
            }
            const std::string name = fmt::format("more{}", next);
            if (step == "add") {
                AddOptions options;
                options.inputs = {write_records(dir, name, more)};
                options.duplicates = Duplicates::last;
                add_documents(index, options);
            } else {
                MergeOptions options;
                options.duplicates = Duplicates::last;
                merge_indexes({index, index_records(dir, name, more, 4)}, index + "-merged", options);
                index += "-merged";
            }
            remove(chosen);
            records.insert(records.end(), more.begin(), more.end());
        }
        check_records(random, index, records, 15);
    }
}

TEST_CASE("an index of weights scores the dot product, through every update", "[records]") {
    test::Random random(0);
    const test::TempDir dir;
    const auto term = [&] { return random.pick(std::array{"##", "W", "("}) + test::spell(test::random_word(random)); };
    std::map<std::string, std::map<std::string, std::uint64_t>> vectors;
    const auto write_vectors = [&](std::size_t first, std::size_t count) {
        std::string lines;
        for (std::size_t number = first; number < first + count; ++number) {
            auto& weights = vectors[std::to_string(number)] = {};
            for (std::size_t left = random.below(12); left > 0; --left)
                weights[term()] = random.below(random.one_in(50) ? 100'000 : 300);
            std::vector<std::string> members;
            for (const auto& [text, weight] : weights) members.push_back(fmt::format("\"{}\":{}", text, weight));
            lines += fmt::format("{{\"id\":\"{}\",\"vector\":{{{}}},\"tag\":{}}}\n", number, fmt::join(members, ","),
                                 number % 10);
        }
        return std::vector{dir.write(fmt::format("{}.jsonl", first), lines).string()};
    };
    const std::string folder = (dir.path() / "index").string();
    const auto check = [&] {
        REQUIRE_NOTHROW(verify_index(folder));
        const Index index(folder);
        for (int round = 0; round < 12; ++round) {
            std::map<std::string, std::uint64_t> query;
            for (std::size_t left = 1 + random.below(12); left > 0; --left) query[term()] = 1 + random.below(40);
            Clause tree;
            std::string repeats;
            for (const auto& [text, weight] : query) {
                tree.clauses.push_back(Clause::term(text).weighted(static_cast<float>(weight)));
                for (std::uint64_t i = 0; i < weight; ++i) repeats += text + ' ';
            }
            SearchOptions options;
            if (random.one_in(3)) options.scope.filter = Query{"tag:7"};
            std::map<std::string, double> scores;
            for (const auto& [id, weights] : vectors) {
                if (options.scope.filter && !id.ends_with('7')) continue;
                for (const auto& [text, weight] : weights) {
                    if (weight > 0 && query.contains(text)) scores[id] += static_cast<double>(weight * query[text]);
                }
            }
            CAPTURE(query);
            require_hits(index, tree, options, scores, true);
            REQUIRE((index.search({repeats, Syntax::plain}, options) == index.search(tree, options)));
        }
    };
    BuildOptions build;
    build.inputs = write_vectors(0, 5000);
    build.input = {.keywords = {"tag"}, .vector_field = "vector"};
    build_index(folder, build);
    check();
    AddOptions add;
    add.inputs = write_vectors(4500, 1000);
    add.duplicates = Duplicates::last;
    add_documents(folder, add);
    std::vector<std::string> deleted;
    for (int number = 0; number < 5500; number += 9) deleted.push_back(vectors.extract(std::to_string(number)).key());
    delete_documents(folder, deleted);
    check();
    compact_index(folder);
    check();
}
