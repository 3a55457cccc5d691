#pragma once

#include <map>
#include <optional>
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

    // Each is a key of its own name, unless it is empty.
    std::string language;
    std::vector<std::string> tags;
    std::optional<double> score;
    std::optional<std::int64_t> time;  ///< seconds since 1970
    std::optional<std::vector<std::pair<std::string, std::uint32_t>>> vector;
    bool has_nulls = false;  ///< whether an empty one is null, and not absent
};
using Corpus = std::vector<Record>;

/// Words of several scripts with skewed frequencies. Some documents are empty and a few are long; one word is in
/// nearly all. Ids are `prefix` and a number.
[[nodiscard]] Corpus random_corpus(Random& random, std::size_t documents, const std::string& prefix = "d");

/// Which keys of its records an index takes.
enum class Shape : std::uint8_t { flat, fields, weights };

/// The same, with values for all those keys. Some are absent, null or repeated.
[[nodiscard]] Corpus random_corpus(Random& random, Shape shape, std::size_t documents, const std::string& prefix = "d");

[[nodiscard]] InputOptions keys_of(Shape shape);
/// The same as arguments of the program.
[[nodiscard]] std::vector<std::string> arguments_of(Shape shape);

[[nodiscard]] std::string to_json(const Record& record);
[[nodiscard]] std::string to_jsonl(const Corpus& corpus);

/// Builds the corpus in this process, as `dir/name`, and verifies the index.
std::string build_corpus(const TempDir& dir, const Corpus& corpus, BuildOptions options = {},
                         const std::string& name = "index");

/// Every file of an index but build.json, by its path in the folder, as a hash.
[[nodiscard]] std::map<std::string, std::uint64_t> index_files(const fs::path& index);

}  // namespace mpindex::test
