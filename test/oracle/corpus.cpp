#include "oracle/corpus.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <chrono>
#include <format>
#include <ranges>

#include "base/hash.hpp"

namespace mpindex::test {
namespace {

std::string random_word(Random& random) {
    static const std::vector<std::string> stems{"w",
                                                "Heron",
                                                "ÉCOLE",
                                                "слово",
                                                "λόγος",
                                                "中文",
                                                "it's",
                                                "3.14",
                                                "a_b",
                                                "the",
                                                "running",
                                                "ﬁ",
                                                "internationalization-of-"};
    if (random.one_in(500)) return std::string(20 + random.below(400), 'x');
    const std::uint64_t rank = random.below(std::uint64_t{2} << random.below(13));
    return stems[rank % stems.size()] + (rank < stems.size() ? "" : std::to_string(rank));
}

std::string random_text(Random& random, std::size_t words) {
    static const std::vector<std::string> separators{" ", " ", " ", ", ", ". ", "\n", " — ", "\t"};
    std::string text;
    for (std::size_t i = 0; i < words; ++i) text += random_word(random) + random.pick(separators);
    return text;
}

std::string json_string(const std::string& text) {
    std::string json = "\"";
    for (const char byte : text) {
        const bool is_special = byte == '"' || byte == '\\' || static_cast<unsigned char>(byte) < 0x20;
        json += is_special ? fmt::format("\\u{:04x}", static_cast<int>(byte)) : std::string(1, byte);
    }
    return json + '"';
}

std::string random_tag(Random& random) {
    if (random.one_in(400)) return std::string(200 + random.below(2000), 'k') + random_word(random);
    return random.one_in(4) ? "Two words/" + random_word(random) : random_word(random);
}

void add_metadata(Random& random, Record& record) {
    record.has_nulls = random.one_in(2);
    record.language = random.pick(std::array{"en", "en", "en", "de", "zh-Hant", "everywhere", ""});
    for (std::uint64_t left = random.below(random.one_in(100) ? 300 : 4); left > 0; --left) {
        const bool repeats = !record.tags.empty() && random.one_in(5);
        record.tags.push_back(repeats ? std::string(random.pick(record.tags)) : random_tag(random));
    }
    if (!random.one_in(4)) record.score = (static_cast<double>(random.below(2000)) - 1000) / 8;
    if (!random.one_in(4)) record.time = static_cast<std::int64_t>(random.below(4'000'000'000)) - 1'000'000'000;
}

void add_vector(Random& random, Record& record) {
    auto& weights = record.vector.emplace();
    for (std::uint64_t left = random.below(random.one_in(100) ? 1500 : 40); left > 0; --left) {
        const auto weight = static_cast<std::uint32_t>(random.below(random.one_in(200) ? 100'000 : 300));
        std::string term = weights.empty() ? "everywhere" : random_word(random);
        if (!std::ranges::contains(weights | std::views::keys, term)) weights.emplace_back(std::move(term), weight);
    }
}

}  // namespace

Corpus random_corpus(Random& random, std::size_t documents, const std::string& prefix) {
    Corpus corpus;
    for (std::size_t i = 0; i < documents; ++i) {
        Record& record = corpus.emplace_back();
        record.id = prefix + std::to_string(i);
        if (random.one_in(20)) continue;
        record.text = "everywhere " + random_text(random, random.below(random.one_in(200) ? 5000 : 30));
        if (random.one_in(3)) record.title = random_text(random, 1 + random.below(4));
    }
    return corpus;
}

Corpus random_corpus(Random& random, Shape shape, std::size_t documents, const std::string& prefix) {
    Corpus corpus = random_corpus(random, documents, prefix);
    for (Record& record : corpus) {
        if (shape != Shape::flat) add_metadata(random, record);
        if (shape == Shape::weights) add_vector(random, record);
    }
    // A key that no record has would be taken for a misspelling.
    if (shape != Shape::flat) {
        Record& last = corpus.back();
        last = {last.id, "heron " + last.text, "Otter", "en", {"w"}, 0, 0, last.vector};
        if (last.vector) last.vector->emplace_back("##ing", 1);
    }
    return corpus;
}

InputOptions keys_of(Shape shape) {
    if (shape == Shape::flat) return {};
    InputOptions keys{.keywords = {"language", "tags"}, .numbers = {"score"}, .dates = {"time"}};
    if (shape == Shape::fields) keys.fields = {"title", "text"};
    if (shape == Shape::weights) keys.vector_field = "vector";
    return keys;
}

std::vector<std::string> arguments_of(Shape shape) {
    if (shape == Shape::flat) return {};
    return {shape == Shape::fields ? "--field=title,text" : "--vector-field=vector", "--keyword=language,tags",
            "--number=score", "--date=time"};
}

std::string to_json(const Record& record) {
    std::string json = "{\"id\":" + json_string(record.id);
    const auto put = [&](std::string_view key, bool is_there, const std::string& value) {
        if (is_there || record.has_nulls) json += fmt::format(",\"{}\":{}", key, is_there ? value : "null");
    };
    put("title", !record.title.empty(), json_string(record.title));
    put("text", true, json_string(record.text));
    put("language", !record.language.empty(), json_string(record.language));
    put("tags", !record.tags.empty(),
        fmt::format("[{}]", fmt::join(record.tags | std::views::transform(json_string), ",")));
    put("score", record.score.has_value(), fmt::format("{}", record.score.value_or(0)));
    const std::chrono::sys_seconds time{std::chrono::seconds(record.time.value_or(0))};
    put("time", record.time.has_value(), std::format("\"{:%FT%TZ}\"", time));
    if (record.vector) {
        const auto entry = [](const auto& each) { return fmt::format("{}:{}", json_string(each.first), each.second); };
        put("vector", true, fmt::format("{{{}}}", fmt::join(*record.vector | std::views::transform(entry), ",")));
    }
    return json + "}";
}

std::string to_jsonl(const Corpus& corpus) {
    std::string lines;
    for (const Record& record : corpus) lines += to_json(record) + "\n";
    return lines;
}

std::string build_corpus(const TempDir& dir, const Corpus& corpus, BuildOptions options, const std::string& name) {
    options.inputs = {dir.write(fs::path(name + "-input") / "corpus.jsonl", to_jsonl(corpus)).string()};
    std::string index = (dir.path() / name).string();
    build_index(index, options);
    verify_index(index);
    return index;
}

std::map<std::string, std::uint64_t> index_files(const fs::path& index) {
    std::map<std::string, std::uint64_t> files;
    for (const fs::path& file : fs::recursive_directory_iterator(index)) {
        if (fs::is_directory(file) || file.filename() == "build.json") continue;
        files[file.lexically_relative(index).string()] = hash_file(file);
    }
    return files;
}

}  // namespace mpindex::test
