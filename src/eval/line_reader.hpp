#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"

namespace mpindex {

struct NumberedLine {
    std::uint64_t number = 0;
    std::string_view text;

    [[nodiscard]] bool is_blank() const { return text.find_first_not_of(" \t") == std::string_view::npos; }
};

/// Reads lines by the rules in mpindex/lists.hpp.
class LineReader {
public:
    explicit LineReader(const std::string& path);

    [[nodiscard]] bool is_pipe() const { return pipe_.has_value(); }

    /// All the lines of a regular file, or those of a pipe that have arrived, waiting for one. None after the last.
    /// They last until the next call.
    [[nodiscard]] std::vector<NumberedLine> next();

private:
    /// Reads until a line is whole or the pipe ends.
    void wait_for_line(File& pipe);
    void check_length(std::size_t bytes) const;

    std::string path_;
    std::optional<File> pipe_;
    bool ended_ = false;
    std::string text_;
    std::size_t taken_ = 0;  // of `text_`
    std::uint64_t number_ = 1;
};

}  // namespace mpindex
