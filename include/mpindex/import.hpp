#pragma once

#include <string>

#include "mpindex/writing.hpp"

namespace mpindex {

struct ImportOptions : JobOptions {
    /// How queries, and documents that are added later, are analysed. The file's terms are taken as they are.
    /// Without an analyzer it is the one that mpindex's own export names, or else standard.
    std::string analyzer;
    std::string stemmer;
    std::string stopwords;
    Duplicates duplicates = Duplicates::fail;
    bool overwrite = false;
};

/// Makes an index, with frequencies, of a CIFF file, which may be compressed or a pipe; "-" is standard input.
/// It is one atomic commit, and one process calls it. Throws Error, with the place, if the file is damaged.
JobSummary import_ciff(const std::string& file, const std::string& index, const ImportOptions& options = {});

}  // namespace mpindex
