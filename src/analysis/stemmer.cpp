#include "analysis/stemmer.hpp"

#include <fmt/format.h>

#include "mpindex/error.hpp"

#ifdef MPINDEX_HAS_SNOWBALL
#include <libstemmer.h>
#endif

namespace mpindex {

#ifdef MPINDEX_HAS_SNOWBALL

Stemmer::Stemmer(const std::string& name) : porter_(name == "porter") {
    if (porter_ || name == "none") return;
    std::string languages;
    for (const char** language = sb_stemmer_list(); *language != nullptr; ++language) {
        if (name == *language) {
            snowball_.reset(sb_stemmer_new(*language, "UTF_8"), sb_stemmer_delete);
            if (!snowball_) throw std::bad_alloc();
            return;
        }
        if (std::string_view(*language) != "porter") languages += fmt::format(", {}", *language);
    }
    throw UsageError(fmt::format("unknown stemmer '{}'; choose from none, porter{}", name, languages));
}

std::string Stemmer::version() const {
    if (!snowball_) return "";
    // Snowball has no call for its version, but nearly every release has added languages.
    std::size_t languages = 0;
    while (sb_stemmer_list()[languages] != nullptr) ++languages;
    return fmt::format("Snowball with {} stemmers", languages);
}

std::string_view Stemmer::snowball_stem(std::string_view term) {
    const sb_symbol* const stem = sb_stemmer_stem(snowball_.get(), reinterpret_cast<const sb_symbol*>(term.data()),
                                                  static_cast<int>(term.size()));
    if (stem == nullptr) throw std::bad_alloc();
    const auto size = static_cast<std::size_t>(sb_stemmer_length(snowball_.get()));
    return size == 0 || size > max_term_bytes ? term : std::string_view(reinterpret_cast<const char*>(stem), size);
}

#else

Stemmer::Stemmer(const std::string& name) : porter_(name == "porter") {
    if (porter_ || name == "none") return;
    throw UsageError(
        fmt::format("no stemmer '{}': this mpindex was built without Snowball, and has only none and porter. "
                    "Install libstemmer (libstemmer-dev on Debian) and build it again",
                    name));
}

std::string Stemmer::version() const {
    return "";
}

std::string_view Stemmer::snowball_stem(std::string_view term) {
    return term;
}

#endif

}  // namespace mpindex
