#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "analysis/porter.hpp"
#include "mpindex/analysis.hpp"

struct sb_stemmer;

namespace mpindex {

/// No stemmer, Lucene's Porter or one of Snowball's. Use each from one thread.
class Stemmer {
public:
    /// Whether `name` is none, porter or a language that this build's Snowball has.
    [[nodiscard]] static bool exists(std::string_view name);

    /// Throws UsageError unless it exists. With `one_i`, terms and their stems have i for the Turkish ı.
    explicit Stemmer(const std::string& name, bool one_i = false);

    /// Empty if the stems depend on no library.
    [[nodiscard]] std::string version() const;

    /// The stem of a term: never empty or over the limit, and good until the next call. It may be `term` itself.
    [[nodiscard]] std::string_view stem(std::string_view term) {
        if (snowball_) return restores_dotless_i_ ? turkish_stem(term) : snowball_stem(term);
        if (!porter_ || !may_have_porter_suffix(term)) return term;
        return {stem_.data(), porter_stem(term, stem_.data())};
    }

private:
    [[nodiscard]] std::string_view snowball_stem(std::string_view term);
    [[nodiscard]] std::string_view turkish_stem(std::string_view term);

    bool porter_;
    bool restores_dotless_i_;
    std::shared_ptr<sb_stemmer> snowball_;
    std::array<char, max_term_bytes> stem_{};
    std::string turkish_;
};

}  // namespace mpindex
