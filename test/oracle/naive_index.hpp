#pragma once

#include "oracle/corpus.hpp"

namespace mpindex::test {

/// Fails the test unless the index, without its deleted documents, holds just what a naive in-memory index of `corpus`
/// does: ids in order, lengths, stored text, and every posting and position.
void check_against_naive_index(const fs::path& index, const Corpus& corpus);

}  // namespace mpindex::test
