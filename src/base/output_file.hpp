#pragma once

#include "base/buffer.hpp"
#include "base/file.hpp"

namespace mpindex {

/// A buffered result. A regular file appears under its name only once it is whole; "-" is standard output.
/// A symbolic link stays, and the file that it points to is replaced.
class OutputFile {
public:
    explicit OutputFile(const fs::path& path = "-");
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes) {
        buffer_.append(bytes);
        if (buffer_.size() >= (std::size_t{256} << 10)) flush();
    }
    void flush();

    /// Without this call, a regular file is left as it was.
    void finish();

private:
    fs::path path_;
    fs::path temporary_;  // empty if the bytes go straight to `path_`
    File file_;
    Bytes buffer_;
};

}  // namespace mpindex
