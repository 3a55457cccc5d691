#pragma once

// How the indexes in test/fixtures were made. Releases wrote them, so no recipe or corpus here may change.

#include <span>

#include "oracle/corpus.hpp"
#include "support/program.hpp"

namespace mpindex::test {

struct FixtureRecipe {
    std::string name;
    Corpus corpus;  ///< its first and last documents are deleted afterwards
    Words options;
    Words questions;              ///< each is a command, a space and a query
    bool has_fixed_bytes = true;  ///< false if a release of LZ4 or Snowball may change them
    bool is_imported = false;     ///< from the CIFF export of such an index
    bool needs_snowball = false;

    [[nodiscard]] Corpus live_documents() const { return {corpus.begin() + 1, corpus.end() - 1}; }
    void build(const fs::path& index) const;
};

/// Those that this build can follow. Version 1 has the first three.
[[nodiscard]] std::span<const FixtureRecipe> fixture_recipes();

/// For each question a line of `$ ` and the question, and then what the program prints.
[[nodiscard]] std::string answers_to(const Words& questions, const fs::path& index);

}  // namespace mpindex::test
