#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "mpindex/error.hpp"
#include "mpindex/progress.hpp"

namespace mpindex {

enum class ExportFormat : std::uint8_t {
    hadoop,  ///< a line per term: `word<TAB>id:count;id:count;`
    ciff,    ///< the Common Index File Format
    pisa,    ///< PISA's uncompressed collection: OUTPUT.docs, .freqs, .sizes, .terms and .documents
};

struct ExportOptions {
    std::string field;  ///< of text or weights; if empty, the first
    Watch watch;
};

/// What was written, which leaves out deleted documents and the terms that only they had.
struct ExportSummary {
    std::uint64_t documents = 0;
    std::uint64_t terms = 0;
    std::uint64_t postings = 0;
    std::vector<std::string> notices;  ///< to show to the user: fields that were left out, an importer's limits
    std::string field;                 ///< the one that it holds; empty if the index has no named fields
};

/// Writes an index in another tool's format, in bounded memory. A file appears only once it is whole. Where the format
/// is one file, a name that ends in ".gz" gets it compressed, and "-" is standard output.
/// Throws Error if the format cannot hold the index, or the index has no frequencies, and refuses the files that
/// `Output` refuses.
ExportSummary export_index(const std::string& index, ExportFormat format, const std::string& output,
                           const ExportOptions& options = {});

}  // namespace mpindex
