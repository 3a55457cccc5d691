#include "oracle/corpus.hpp"

#include <fmt/core.h>

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>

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

std::string to_jsonl(const Corpus& corpus) {
    std::string lines;
    for (const Record& record : corpus) {
        const std::string title = record.title.empty() ? "" : "\"title\":" + json_string(record.title) + ",";
        lines += fmt::format("{{\"id\":{},{}\"text\":{}}}\n", json_string(record.id), title, json_string(record.text));
    }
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
