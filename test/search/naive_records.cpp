#include "naive_records.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <set>

#include "codec/length_code.hpp"
#include "random_corpus.hpp"

namespace mpindex::test {
namespace {

using TextField = std::optional<std::size_t>;

constexpr int hours_in_a_day = 24;

std::string hour_text(int hour, const char* format) {
    constexpr std::time_t start_of_2024 = 1'704'067'200;
    const std::time_t time = start_of_2024 + std::time_t{hour} * 3600;
    std::tm parts{};
    std::array<char, 64> text{};
    return {text.data(), std::strftime(text.data(), text.size(), format, gmtime_r(&time, &parts))};
}

std::string random_tag(Random& random) {
    return random.one_in(4) ? fmt::format("Rare {}", random.below(300)) : spell(static_cast<int>(random.below(4)));
}

double random_price(Random& random) {
    return (static_cast<double>(random.below(200)) - 50) / 4;
}

std::string json_member(Random& random, std::string_view key, const std::vector<std::string>& values, bool is_list) {
    if (values.empty()) {
        const std::string_view nothing = random.pick(std::array{"", "null", "\"\"", is_list ? "[]" : "null"});
        return nothing.empty() ? "" : fmt::format(",\"{}\":{}", key, nothing);
    }
    if (values.size() == 1 && !(is_list && random.one_in(2))) return fmt::format(",\"{}\":{}", key, values[0]);
    return fmt::format(",\"{}\":[{}]", key, fmt::join(values, random.one_in(4) ? ",null," : ","));
}

std::string quoted_words(const std::vector<int>& words) {
    std::string text;
    for (const int word : words) text += (text.empty() ? "" : " ") + spell(word);
    return '"' + text + '"';
}

std::string record_json(Random& random, const NaiveRecord& record) {
    std::string json = fmt::format(R"({{"id": "{}")", record.id);
    for (std::size_t field = 0; field < record.texts.size(); ++field) {
        std::vector<std::string> texts;
        for (const std::vector<int>& words : record.texts[field]) texts.push_back(quoted_words(words));
        // A record needs one of its text keys.
        json +=
            field == 1 && texts.empty() ? R"(,"text":"")" : json_member(random, record_text_fields[field], texts, true);
    }
    std::vector<std::string> tags;
    for (const std::string& tag : record.tags) tags.push_back('"' + tag + '"');
    std::vector<std::string> price;
    if (record.price)
        price.push_back(random.one_in(5) ? fmt::format("\"{}\"", *record.price) : fmt::format("{:e}", *record.price));
    std::vector<std::string> day;
    if (record.hour) {
        day.push_back(random.one_in(2) ? hour_text(*record.hour, "\"%FT%TZ\"")
                                       : hour_text(*record.hour - 5, "\"%F %R-05:00\""));
    }
    json += json_member(random, "tag", tags, true);
    json += json_member(random, "price", price, false);
    return json + json_member(random, "day", day, false) + '}';
}

/// What one field of each record, or a weighted sum of fields, has of a word or phrase.
struct FieldScan {
    std::vector<double> frequencies;
    std::vector<double> lengths;  ///< as one byte keeps them
    double documents = 0;
    double tokens = 0;
    std::vector<double> word_documents;
    std::vector<double> word_occurrences;
};

double kept_length(double length) {
    return decode_length(encode_length(static_cast<std::uint32_t>(std::floor(length + 0.5))));
}

double phrase_frequency(const std::vector<std::vector<int>>& texts, std::span<const int> phrase) {
    double found = 0;
    for (const std::vector<int>& text : texts) {
        const int* const words = text.data();
        const int first = phrase[0];
        for (std::size_t at = 0, end = text.size() + 1 - std::min(text.size() + 1, phrase.size()); at < end; ++at) {
            found += words[at] == first && std::equal(phrase.begin(), phrase.end(), words + at);
        }
    }
    return found;
}

FieldScan scan_field(std::span<const NaiveRecord> records, std::size_t field, const std::vector<int>& phrase) {
    FieldScan scan{.word_documents = std::vector<double>(phrase.size()),
                   .word_occurrences = std::vector<double>(phrase.size())};
    for (const NaiveRecord& record : records) {
        double length = 0;
        for (const std::vector<int>& text : record.texts[field]) length += static_cast<double>(text.size());
        scan.frequencies.push_back(phrase_frequency(record.texts[field], phrase));
        scan.lengths.push_back(kept_length(length));
        scan.documents += length > 0;
        scan.tokens += length;
        for (std::size_t i = 0; i < phrase.size(); ++i) {
            const double found =
                phrase.size() == 1 ? scan.frequencies.back() : phrase_frequency(record.texts[field], {&phrase[i], 1});
            scan.word_documents[i] += found > 0;
            scan.word_occurrences[i] += found;
        }
    }
    return scan;
}

FieldScan combine_scans(const NaiveSearch& search, const std::vector<int>& phrase) {
    FieldScan all = scan_field({}, 0, phrase);
    all.frequencies.resize(search.records.size());
    all.lengths.resize(search.records.size());
    for (std::size_t field = 0; field < search.weights.size(); ++field) {
        const double weight = search.weights[field];
        if (weight == 0) continue;
        const FieldScan one = scan_field(search.records, field, phrase);
        for (std::size_t i = 0; i < search.records.size(); ++i) {
            all.frequencies[i] += weight * one.frequencies[i];
            all.lengths[i] += weight * one.lengths[i];
        }
        all.documents = std::max(all.documents, one.documents);
        all.tokens = std::floor(all.tokens + weight * one.tokens);
        for (std::size_t i = 0; i < phrase.size(); ++i) {
            all.word_documents[i] = std::max(all.word_documents[i], one.word_documents[i]);
        }
    }
    for (double& length : all.lengths) length = kept_length(length);
    return all;
}

/// The formulas of docs/ranking.md.
void add_scores(NaiveScores& scores, const FieldScan& scan, const std::string& model, double weight) {
    for (std::size_t record = 0; record < scores.size(); ++record) {
        const double tf = scan.frequencies[record];
        if (tf == 0) continue;
        const double length = scan.lengths[record];
        double score = 0;
        for (std::size_t word = 0; word < scan.word_documents.size(); ++word) {
            const double df = scan.word_documents[word];
            if (model == "ql") {
                const double chance = (scan.word_occurrences[word] + 1) / (scan.tokens + 1);
                score += std::max(0.0, std::log(1 + tf / (1000 * chance)) + std::log(1000 / (length + 1000)));
            } else if (model == "tfidf") {
                score += (1 + std::log(tf)) * std::log(scan.documents / df);
            } else {
                score += std::log(1 + (scan.documents - df + 0.5) / (df + 0.5)) * tf /
                         (tf + 0.9 * (0.6 + 0.4 * length * scan.documents / scan.tokens));
            }
        }
        scores[record] = scores[record].value_or(0) + weight * (model == "impact" ? tf : score);
    }
}

/// Calls `visit(field, weight)` for the named field, or else for each that is searched.
template <class Visit>
void for_each_searched(const NaiveSearch& search, TextField named, Visit visit) {
    if (named) return visit(*named, search.weights[*named] > 0 ? search.weights[*named] : 1);
    for (std::size_t field = 0; field < search.weights.size(); ++field) {
        if (search.weights[field] > 0) visit(field, search.weights[field]);
    }
}

RecordQuery random_words_query(Random& random, TextField named) {
    std::vector<int> phrase{random_word(random)};
    if (random.one_in(4)) phrase = {static_cast<int>(random.below(4)), static_cast<int>(random.below(4))};
    return {quoted_words(phrase), [phrase, named](const NaiveSearch& search) {
                NaiveScores scores(search.records.size());
                if (!named && search.model == "bm25f") {
                    add_scores(scores, combine_scans(search, phrase), search.model, 1);
                    return scores;
                }
                for_each_searched(search, named, [&](std::size_t field, double weight) {
                    add_scores(scores, scan_field(search.records, field, phrase), search.model, weight);
                });
                return scores;
            }};
}

RecordQuery random_pattern_query(Random& random, TextField named) {
    const int digit = 1 + static_cast<int>(random.below(9));
    const bool ends_so = random.one_in(2);
    const auto is_wanted = [=](int word) { return word % 10 == digit && (ends_so || (word >= 10 && word < 30)); };
    return {ends_so ? fmt::format("*{}", digit) : fmt::format("/w[12]{}/", digit), [=](const NaiveSearch& search) {
                NaiveScores scores(search.records.size());
                for_each_searched(search, named, [&](std::size_t field, double weight) {
                    for (std::size_t i = 0; i < scores.size(); ++i) {
                        bool holds = false;
                        for (const std::vector<int>& text : search.records[i].texts[field]) {
                            for (const int word : text) holds |= is_wanted(word);
                        }
                        if (holds) scores[i] = scores[i].value_or(0) + weight;
                    }
                });
                return scores;
            }};
}

RecordQuery condition(std::string text, const std::function<bool(const NaiveRecord&)>& holds) {
    return {std::move(text), [holds](const NaiveSearch& search) {
                NaiveScores scores;
                for (const NaiveRecord& record : search.records)
                    scores.push_back(holds(record) ? std::optional(1.0) : std::nullopt);
                return scores;
            }};
}

RecordQuery random_group_query(Random& random, int depth, TextField field) {
    std::vector<std::pair<char, RecordQuery>> clauses;
    std::string text;
    for (std::size_t left = 2 + random.below(3); left > 0; --left) {
        const char sign = random.pick(std::string_view("     +-"));
        text += ' ' + (sign + clauses.emplace_back(sign, random_record_query(random, depth - 1, field)).second.text);
    }
    const double boost = random.pick(std::array{1.0, 1.0, 0.25, 3.0});
    const bool needs_optional = std::ranges::none_of(clauses, [](const auto& clause) { return clause.first == '+'; }) &&
                                std::ranges::any_of(clauses, [](const auto& clause) { return clause.first == ' '; });
    return {fmt::format("({})^{}", text, boost), [=](const NaiveSearch& search) {
                NaiveScores sums(search.records.size(), needs_optional ? std::nullopt : std::optional(0.0));
                std::vector<bool> fails(sums.size());
                for (const auto& [sign, clause] : clauses) {
                    const NaiveScores scores = clause.scan(search);
                    for (std::size_t i = 0; i < sums.size(); ++i) {
                        if (sign == (scores[i] ? '-' : '+')) fails[i] = true;
                        if (scores[i]) sums[i] = sums[i].value_or(0) + boost * *scores[i];
                    }
                }
                for (std::size_t i = 0; i < sums.size(); ++i) {
                    if (fails[i]) sums[i].reset();
                }
                return sums;
            }};
}

}  // namespace

NaiveRecord random_record(Random& random, std::size_t number) {
    NaiveRecord record{.id = fmt::format("r{}", number * 7919 % 100'003)};
    record.texts[0].resize(random.one_in(4) ? 0 : 1);
    record.texts[1].resize(random.below(3));
    for (std::size_t field = 0; field < record.texts.size(); ++field) {
        for (std::vector<int>& text : record.texts[field]) {
            text.resize(1 + random.below(field == 0 ? 3 : random.one_in(100) ? 300 : 6));
            for (int& word : text) word = random.one_in(10) ? static_cast<int>(20 + number / 500) : random_word(random);
        }
    }
    for (std::size_t left = random.below(4); left > 0; --left) record.tags.push_back(random_tag(random));
    if (!random.one_in(5) && number / 300 != 2) record.price = random_price(random);
    if (!random.one_in(10)) record.hour = static_cast<int>(number + random.below(50));
    record.json = record_json(random, record);
    return record;
}

std::vector<std::string> shown_values(const NaiveRecord& record, const std::string& field) {
    if (field == "price" && record.price) return {fmt::format("{}", *record.price)};
    if (field == "day" && record.hour)
        return {hour_text(*record.hour, *record.hour % hours_in_a_day == 0 ? "%F" : "%FT%TZ")};
    if (field != "tag") return {};
    const std::set<std::string> tags(record.tags.begin(), record.tags.end());
    return {tags.begin(), tags.end()};
}

RecordQuery random_condition(Random& random) {
    const std::string tag = random_tag(random);
    const double low = random_price(random);
    const double high = low + random.pick(std::array{0.0, 0.25, 5.0, 40.0});
    const int day = static_cast<int>(random.below(200));
    const int last_day = day + static_cast<int>(random.below(random.one_in(2) ? 2 : 200));
    const auto date = [](int days) { return hour_text(days * hours_in_a_day, "%F"); };
    const auto has_tag = [](std::string start, bool whole) {
        return [=](const NaiveRecord& record) {
            return std::ranges::any_of(
                record.tags, [&](const std::string& each) { return whole ? each == start : each.starts_with(start); });
        };
    };
    switch (random.below(9)) {
        case 0:
            return condition("tag:Rare\\ 1*", has_tag("Rare 1", false));
        case 1:
            return condition(fmt::format("price:[{} TO {}]", low, high), [=](const NaiveRecord& record) {
                return record.price && *record.price >= low && *record.price <= high;
            });
        case 2:
            return condition(fmt::format("price:{{{} TO {}}}", low, high), [=](const NaiveRecord& record) {
                return record.price && *record.price > low && *record.price < high;
            });
        case 3:
            return condition(fmt::format("price:<={}", low),
                             [=](const NaiveRecord& record) { return record.price && *record.price <= low; });
        case 4:
            return condition(fmt::format("day:[{} TO {}]", date(day), date(last_day)), [=](const NaiveRecord& record) {
                return record.hour && *record.hour / hours_in_a_day >= day && *record.hour / hours_in_a_day <= last_day;
            });
        case 5:
            return condition("day:>" + date(day), [=](const NaiveRecord& record) {
                return record.hour && *record.hour / hours_in_a_day > day;
            });
        case 6:
            return condition("price:*", [](const NaiveRecord& record) { return record.price.has_value(); });
        default:
            return condition("tag:\"" + tag + '"', has_tag(tag, true));
    }
}

RecordQuery random_record_query(Random& random, int depth, std::optional<std::size_t> field) {
    if (random.one_in(6)) return random_condition(random);
    const bool names_field = random.one_in(4);
    if (names_field) field = random.below(record_text_fields.size());
    RecordQuery query = depth > 0 && !random.one_in(3) ? random_group_query(random, depth, field)
                        : random.one_in(8)             ? random_pattern_query(random, field)
                                                       : random_words_query(random, field);
    if (names_field) query.text = fmt::format("{}:{}", record_text_fields[*field], query.text);
    return query;
}

}  // namespace mpindex::test
