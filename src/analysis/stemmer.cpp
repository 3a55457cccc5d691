#include "analysis/stemmer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "mpindex/error.hpp"

#ifdef MPINDEX_HAS_SNOWBALL
#include <libstemmer.h>
#endif

namespace mpindex {
namespace {

std::vector<std::string_view> snowball_languages() {
    std::vector<std::string_view> languages;
#ifdef MPINDEX_HAS_SNOWBALL
    for (const char** language = sb_stemmer_list(); *language != nullptr; ++language) languages.emplace_back(*language);
#endif
    return languages;
}

[[noreturn]] void refuse_stemmer(const std::string& name) {
    std::vector<std::string_view> languages = snowball_languages();
    if (languages.empty()) {
        throw UsageError(
            fmt::format("no stemmer '{}': this mpindex was built without Snowball, and has only none and porter. "
                        "Install libstemmer (libstemmer-dev on Debian) and build it again",
                        name));
    }
    std::erase(languages, "porter");
    throw UsageError(
        fmt::format("unknown stemmer '{}'; choose from none, porter, {}", name, fmt::join(languages, ", ")));
}

/// The place of the first vowel other than i, from `start` on, and whether it is one of those that go with ı.
std::pair<std::size_t, bool> next_turkish_vowel(std::string_view word, std::size_t start) {
    const std::size_t back = word.find_first_of("aou", start);
    const std::size_t front = std::min({word.find('e', start), word.find("ö", start), word.find("ü", start)});
    return {std::min(back, front), back < front};
}

}  // namespace

bool Stemmer::exists(std::string_view name) {
    return name == "none" || name == "porter" || std::ranges::count(snowball_languages(), name) > 0;
}

Stemmer::Stemmer(const std::string& name, bool one_i)
    : porter_(name == "porter"), restores_dotless_i_(one_i && name == "turkish") {
    if (porter_ || name == "none") return;
    if (!exists(name)) refuse_stemmer(name);
#ifdef MPINDEX_HAS_SNOWBALL
    snowball_.reset(sb_stemmer_new(name.c_str(), "UTF_8"), sb_stemmer_delete);
    if (!snowball_) throw std::bad_alloc();
#endif
}

std::string Stemmer::version() const {
    // Snowball has no call for its version, but nearly every release has added languages.
    return snowball_ ? fmt::format("Snowball with {} stemmers", snowball_languages().size()) : "";
}

std::string_view Stemmer::snowball_stem(std::string_view term) {
#ifdef MPINDEX_HAS_SNOWBALL
    const sb_symbol* const stem = sb_stemmer_stem(snowball_.get(), reinterpret_cast<const sb_symbol*>(term.data()),
                                                  static_cast<int>(term.size()));
    if (stem == nullptr) throw std::bad_alloc();
    const auto size = static_cast<std::size_t>(sb_stemmer_length(snowball_.get()));
    if (size > 0 && size <= max_term_bytes) return {reinterpret_cast<const char*>(stem), size};
#endif
    return term;
}

/// Snowball takes off a suffix only if its vowels agree with those before it. So each i becomes the one of i and ı that
/// agrees with the vowel before it, or else after it, and is folded again in the stem.
std::string_view Stemmer::turkish_stem(std::string_view term) {
    turkish_.clear();
    auto next = next_turkish_vowel(term, 0);
    bool dotless = next.second;
    for (std::size_t at = 0; at < term.size(); ++at) {
        if (at == next.first) dotless = std::exchange(next, next_turkish_vowel(term, at + 1)).second;
        turkish_ += term[at] == 'i' && dotless ? std::string_view("ı") : term.substr(at, 1);
    }
    std::size_t size = 0;
    for (std::string_view rest = snowball_stem(turkish_); !rest.empty(); ++size) {
        const bool folds = rest.starts_with("ı");
        stem_.at(size) = folds ? 'i' : rest[0];
        rest.remove_prefix(folds ? 2 : 1);
    }
    return {stem_.data(), size};
}

}  // namespace mpindex
