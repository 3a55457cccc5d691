#pragma once

#include <map>
#include <string>
#include <vector>

#include "mpindex/build.hpp"
#include "support/files.hpp"
#include "support/random.hpp"

namespace mpindex::test {

struct Record {
    std::string id;
    std::string text;
    std::string title;  ///< a field before the text, unless empty
};
using Corpus = std::vector<Record>;

/// Words of several scripts with skewed frequencies. Some documents are empty and a few are long; one word is in
/// nearly all. Ids are `prefix` and a number.
[[nodiscard]] Corpus random_corpus(Random& random, std::size_t documents, const std::string& prefix = "d");

[[nodiscard]] std::string to_jsonl(const Corpus& corpus);

/// Builds the corpus in this process, as `dir/name`, and verifies the index.
std::string build_corpus(const TempDir& dir, const Corpus& corpus, BuildOptions options = {},
                         const std::string& name = "index");

/// Every file of an index but build.json, by its path in the folder, as a hash.
[[nodiscard]] std::map<std::string, std::uint64_t> index_files(const fs::path& index);

}  // namespace mpindex::test
