#pragma once

#include "eval/line_reader.hpp"
#include "mpindex/eval.hpp"
#include "mpindex/lists.hpp"

namespace mpindex {

/// Reads a QueryFile, whose first lines decide its form.
class QueryReader {
public:
    explicit QueryReader(const QueryFile& file) : file_(file), lines_(file.path) {}

    [[nodiscard]] bool is_pipe() const { return lines_.is_pipe(); }

    /// The queries that have arrived, waiting for one. None after the last.
    [[nodiscard]] std::vector<ListedQuery> next();

private:
    enum class Form : std::uint8_t { undecided, plain_lines, json_lines, topics };

    [[nodiscard]] Form form_of(std::span<const NumberedLine> lines) const;
    [[nodiscard]] ListedQuery json_query(const NumberedLine& line);
    [[nodiscard]] std::vector<ListedQuery> read_to_end(std::vector<NumberedLine> lines);
    void pass_on_notices(const TopicFile& topics) const;

    const QueryFile& file_;
    LineReader lines_;
    Form form_ = Form::undecided;
    std::uint64_t json_lines_ = 0;
};

}  // namespace mpindex
