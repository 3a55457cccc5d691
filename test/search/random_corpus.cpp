#include "random_corpus.hpp"

#include <fmt/core.h>

namespace mpindex::test {
namespace {

constexpr std::size_t corpus_size = 20'000;

std::vector<NaiveDocument> random_documents(unsigned round) {
    Random random(round);
    std::vector<NaiveDocument> documents(corpus_size);
    for (std::size_t i = 0; i < corpus_size; ++i) {
        NaiveDocument& document = documents[i];
        document.id = fmt::format("d{}", i * 7919 % corpus_size);
        document.deleted = random.one_in(5) || (i >= 3000 && i < 3500);
        document.fields[0].resize(random.below(3));
        document.fields[1].resize(random.below(random.one_in(500) ? 2000 : 9));
        for (auto& field : document.fields) {
            // Some words keep to one stretch of the documents, as they do in real collections.
            for (int& word : field) word = random.one_in(10) ? static_cast<int>(20 + i / 1000) : random_word(random);
        }
    }
    return documents;
}

std::string join_words(const std::vector<int>& words) {
    std::string text;
    for (const int word : words) text += spell(word) + ' ';
    return text;
}

/// Whether the phrase's words from `next` on fit after `start`, each at most `slop` late and at a place of its own.
bool fits(const std::vector<int>& field, const std::vector<int>& phrase, int start, int slop, int next, int* taken) {
    if (next == std::ssize(phrase)) return true;
    taken[next] = -1;
    if (phrase[next] == 0) return fits(field, phrase, start, slop, next + 1, taken);
    for (int at = std::max(0, start + next); at <= start + next + slop && at < std::ssize(field); ++at) {
        if (field[at] != phrase[next] || std::count(taken, taken + next, at) > 0) continue;
        taken[next] = at;
        if (fits(field, phrase, start, slop, next + 1, taken)) return true;
    }
    return false;
}

int content_word(Random& random) {
    return std::max(1, random_word(random));
}

template <class IsWanted>
std::vector<int> scan_for(std::span<const NaiveDocument> documents, IsWanted is_wanted) {
    std::vector<int> matches;
    for (const NaiveDocument& document : documents) {
        int found = 0;
        for (const auto& field : document.fields)
            found += static_cast<int>(std::count_if(field.data(), field.data() + field.size(), is_wanted));
        matches.push_back(found);
    }
    return matches;
}

ScannedQuery random_leaf(Random& random, std::span<const NaiveDocument> documents) {
    if (random.one_in(4))
        return random_phrase(random, documents, random.one_in(2) ? 0 : 1 + static_cast<int>(random.below(4)));
    const int wanted = content_word(random);
    if (!random.one_in(8)) return {spell(wanted), scan_for(documents, [&](int word) { return word == wanted; })};
    return {spell(wanted) + '*', scan_for(documents, [&](int word) {
                while (word > wanted) word /= 10;
                return word == wanted;
            })};
}

}  // namespace

std::string spell(int word) {
    return word == 0 ? "the" : 'w' + std::to_string(word);
}

int random_word(Random& random) {
    return static_cast<int>(random.below(std::uint64_t{2} << random.below(random.one_in(4) ? 12 : 5)));
}

RandomCorpus::RandomCorpus(unsigned round)
    : documents(random_documents(round)),
      whole(build("whole", {corpus_size}, 1, false)),
      sliced(build("sliced", {1, 130, 17'500, corpus_size}, 8, false)),
      holed(build("holed", {3200, corpus_size}, 2, true)) {}

Index RandomCorpus::build(const std::string& name, const std::vector<std::size_t>& ends, std::uint32_t partitions,
                          bool deletes) {
    const std::string index = (dir.path() / name).string();
    BuildOptions options;
    options.stopwords = "english";
    options.partitions = partitions;
    std::vector<std::string> deleted;
    for (std::size_t next = 0; const std::size_t end : ends) {
        std::string lines;
        for (; next < end; ++next) {
            const NaiveDocument& document = documents[next];
            lines += fmt::format("{{\"id\":\"{}\",\"title\":\"{}\",\"text\":\"{}\"}}\n", document.id,
                                 join_words(document.fields[0]), join_words(document.fields[1]));
            if (document.deleted) deleted.push_back(document.id);
        }
        options.inputs = {dir.write(fmt::format("{}-{}.jsonl", name, end), lines).string()};
        end == ends[0] ? build_index(index, options) : add_documents(index, options);
    }
    if (deletes) delete_documents(index, deleted);
    return Index(index);
}

const RandomCorpus& shared_corpus() {
    static const RandomCorpus corpus(0);
    return corpus;
}

ScannedQuery random_phrase(Random& random, std::span<const NaiveDocument> documents, int slop) {
    std::array<int, 4> taken{};
    std::vector<int> phrase(2 + random.below(taken.size() - 1));
    for (int& word : phrase) word = random.one_in(2) ? static_cast<int>(random.below(3)) : random_word(random);
    phrase.front() = std::max(1, phrase.front());
    phrase.back() = std::max(1, phrase.back());

    ScannedQuery query{fmt::format("\"{}\"{}", join_words(phrase), slop > 0 ? fmt::format("~{}", slop) : "")};
    for (const NaiveDocument& document : documents) {
        int& found = query.matches.emplace_back();
        for (const auto& field : document.fields) {
            for (int start = -slop; start < std::ssize(field); ++start)
                found += fits(field, phrase, start, slop, 0, taken.data());
        }
    }
    return query;
}

ScannedQuery random_query(Random& random, std::span<const NaiveDocument> documents, int depth) {
    if (depth == 0 || random.one_in(3)) return random_leaf(random, documents);

    // A group is written either with signs, or with one operator throughout.
    const std::string joint = random.pick(std::array{" ", " ", " AND ", " OR "});
    const std::size_t size = documents.size();
    std::vector<int> allowed(size, 1);
    std::vector<int> any(size);
    bool has_required = false;
    bool has_optional = false;
    std::string text;
    for (std::size_t left = 2 + random.below(3); left > 0; --left) {
        const ScannedQuery part = random_query(random, documents, depth - 1);
        const bool excluded = joint != " OR " && random.one_in(5);
        const bool required = !excluded && (joint == " AND " || (joint == " " && random.one_in(5)));
        has_required |= required;
        has_optional |= !required && !excluded;
        for (std::size_t i = 0; i < size; ++i) {
            const bool matches = part.matches[i] != 0;
            if (required || excluded) allowed[i] &= matches == required;
            if (!excluded) any[i] |= matches;
        }
        const char* sign = excluded ? random.pick(std::array{"-", "NOT "}) : required && joint == " " ? "+" : "";
        text += sign + part.text + (random.one_in(6) ? "^2.5" : "") + (left > 1 ? joint : "");
    }
    for (std::size_t i = 0; i < size && has_optional && !has_required; ++i) allowed[i] &= any[i];
    return {'(' + text + ')', allowed};
}

std::string random_words(Random& random) {
    std::vector<int> words(1 + random.below(6));
    for (int& word : words) word = random_word(random);
    return join_words(words);
}

}  // namespace mpindex::test
