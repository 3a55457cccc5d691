#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "analysis/analyzer.hpp"
#include "analysis/porter.hpp"

struct sb_stemmer;

namespace mpindex {

/// No stemmer, Lucene's Porter or one of Snowball's. Use each from one thread.
class Stemmer {
public:
    /// Throws UsageError unless `name` is none, porter or a language that this build's Snowball has.
    explicit Stemmer(const std::string& name);

    /// Empty if the stems depend on no library.
    [[nodiscard]] std::string version() const;

    /// The stem of a term: never empty or over the limit, and good until the next call. It may be `term` itself.
    [[nodiscard]] std::string_view stem(std::string_view term) {
        if (snowball_) return snowball_stem(term);
        if (!porter_ || !may_have_porter_suffix(term)) return term;
        return {stem_.data(), porter_stem(term, stem_.data())};
    }

private:
    [[nodiscard]] std::string_view snowball_stem(std::string_view term);

    bool porter_;
    std::shared_ptr<sb_stemmer> snowball_;
    std::array<char, max_term_bytes> stem_{};
};

}  // namespace mpindex
