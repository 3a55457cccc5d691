#pragma once

#include "oracle/corpus.hpp"

namespace mpindex::test {

/// Fails the test unless the index, without its deleted documents, holds just what a naive in-memory index of `corpus`
/// does: ids in order, lengths, stored text and records, columns, and every posting and position.
/// A field holds the member of Record that has its name, and `contents` the title and the text.
void check_against_naive_index(const fs::path& index, const Corpus& corpus);

}  // namespace mpindex::test
