#pragma once

#include <cstdint>
#include <string>

#include "base/file.hpp"
#include "input/stream/byte_source.hpp"

namespace mpindex {

/// The whole of a small file or pipe, or of standard input for "-": decompressed, without a byte order mark, and
/// converted to UTF-8 if that mark says UTF-16 or UTF-32. The text is not validated, and its line ends are as they
/// were. Throws IoError if it cannot be read, and Error if it is damaged.
[[nodiscard]] std::string read_text_file(const fs::path& path);

/// The same text, a piece at a time.
class TextReader {
public:
    explicit TextReader(const fs::path& path);

    /// Up to the first line feed after `bytes`, or else all that is left. Empty at the end.
    [[nodiscard]] std::string read(std::size_t bytes = SIZE_MAX);

private:
    std::string path_;
    SourcePtr source_;
};

}  // namespace mpindex
