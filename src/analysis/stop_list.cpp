#include "analysis/stop_list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/word_breaker.hpp"
#include "base/file.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

constexpr std::string_view lucene_stop_words =
    "a an and are as at be but by for if in into is it no not of on or such that the their then there these they this "
    "to was will with";

void append_stop_words(std::string line, const Alphabet& alphabet, std::vector<std::string>& words) {
    // A comment starts at the first | in Snowball's lists, and at a # that starts a word in Lucene's and Solr's.
    line = ' ' + line.substr(0, line.find('|'));
    std::ranges::replace_if(line, [](char byte) { return byte == ',' || byte == ';' || byte == '\t'; }, ' ');
    line.resize(std::min(line.size(), line.find(" #")));
    const Alphabet unspaced(Alphabet::latest_rules("whitespace"));
    WordBreaker breaker(unspaced, line);
    for (Word word; breaker.next(word);) {
        const bool quoted = word.text.size() > 2 && word.text.starts_with('"') && word.text.ends_with('"');
        std::string folded;
        alphabet.fold(quoted ? word.text.substr(1, word.text.size() - 2) : word.text, folded);
        if (!folded.empty()) words.push_back(std::move(folded));
    }
}

bool is_stop_list_text(std::string_view line) {
    for (std::size_t at = 0; at < line.size();) {
        UChar32 code = 0;
        U8_NEXT(line.data(), at, line.size(), code);
        if (code <= 0) return false;
    }
    return true;
}

}  // namespace

std::vector<std::string> load_stop_list(std::string_view name, const Alphabet& alphabet) {
    if (name == "none") return {};
    const std::string text = name == "english" ? std::string(lucene_stop_words) : read_file(std::string(name));
    std::string_view rest = text;
    if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
    std::vector<std::string> words;
    for (std::size_t number = 1; !rest.empty(); ++number) {
        const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
        if (!is_stop_list_text(line)) {
            throw Error(fmt::format("{}: line {}: this is not UTF-8 text; save the stop list as UTF-8", name, number));
        }
        append_stop_words(std::string(line), alphabet, words);
        rest.remove_prefix(line.size());
        rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));
    }
    if (words.empty())
        throw Error(fmt::format("{}: the stop list holds no word; for none, use --stopwords none", name));
    std::ranges::sort(words);
    words.erase(std::unique(words.begin(), words.end()), words.end());
    return words;
}

}  // namespace mpindex
