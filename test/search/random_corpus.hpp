#pragma once

#include <array>
#include <string>
#include <vector>

#include "mpindex/build.hpp"
#include "mpindex/index.hpp"
#include "support/files.hpp"
#include "support/random.hpp"

namespace mpindex::test {

/// Word 0 is a stop word. The others grow rarer with their number.
[[nodiscard]] std::string spell(int word);
[[nodiscard]] int random_word(Random& random);

struct NaiveDocument {
    std::string id;
    std::array<std::vector<int>, 2> fields;
    bool deleted = false;
};

/// Random documents, enough to fill several windows and blocks, indexed in two ways.
struct RandomCorpus {
    explicit RandomCorpus(unsigned round);

    TempDir dir;
    std::vector<NaiveDocument> documents;
    Index whole;   ///< one slice
    Index sliced;  ///< several, of other partitions
    Index holed;   ///< as `sliced`, without the deleted documents

private:
    Index build(const std::string& name, const std::vector<std::size_t>& ends, std::uint32_t partitions, bool deletes);
};

/// Made on first use.
[[nodiscard]] const RandomCorpus& shared_corpus();

/// A query with its answer, which comes from scanning the documents.
struct ScannedQuery {
    std::string text;
    std::vector<int> matches;  ///< by document: not 0 if it matches; for an exact phrase, how often
};

/// Starts and ends with a word that is no stop word. Only the given documents are scanned.
[[nodiscard]] ScannedQuery random_phrase(Random& random, std::span<const NaiveDocument> documents, int slop);
[[nodiscard]] ScannedQuery random_query(Random& random, std::span<const NaiveDocument> documents, int depth = 2);
[[nodiscard]] std::string random_words(Random& random);

}  // namespace mpindex::test
