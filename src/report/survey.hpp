#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/index_reader.hpp"
#include "mpindex/progress.hpp"
#include "report/point.hpp"

namespace mpindex::report {

/// How many times each value was seen, in order of value. Values that sum to n have under sqrt(2n) + 1 distinct ones.
using Spectrum = std::map<std::uint64_t, std::uint64_t>;

struct CommonTerm {
    std::string term;
    std::uint64_t occurrences = 0;
    std::uint64_t documents = 0;
};

struct LongDocument {
    DocumentName name;
    std::uint32_t length = 0;
};

struct SkipExample {
    std::string source;
    std::string place;
    std::string cause;
};

/// What one pass over the documents and one over the terms tell. Deleted documents are left out.
struct Survey {
    std::uint64_t terms = 0;
    Spectrum frequencies;  ///< of terms
    Spectrum lengths;
    std::vector<CommonTerm> commonest;  ///< ties in byte order
    std::vector<LongDocument> longest;
    /// Exact points, spaced evenly on a logarithmic axis as far as whole ranks and documents allow.
    std::vector<Point> frequency_by_rank;
    std::vector<Point> terms_by_tokens;
    std::map<std::string, std::vector<SkipExample>, std::less<>> first_skipped;  ///< a few for each reason
};

/// Keeps nothing per term or document, and reads no positions or stored text. Throws CorruptFile.
[[nodiscard]] Survey survey_index(const IndexReader& index, const Watch& watch = {});

}  // namespace mpindex::report
