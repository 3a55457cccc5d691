#pragma once

#include "base/buffer.hpp"
#include "base/file.hpp"

namespace mpindex {

/// A buffered result. A regular file appears under its name only once it is whole; "-" is standard output.
/// A symbolic link stays, and the file that it points to is replaced, keeping its permissions.
class OutputFile {
public:
    /// Throws UsageError for a name such as x.zst, which promises a compression that nothing here writes. For ".gz" the
    /// caller compresses. Throws IoError for a file that is write-protected.
    explicit OutputFile(const fs::path& path = "-");
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes) {
        buffer_.append(bytes);
        if (buffer_.size() >= (std::size_t{256} << 10)) flush();
    }
    void flush();

    /// Writes the last bytes and closes the file. `commit` must follow.
    void end();

    /// Gives the file its name. Without this call, a regular file is left as it was.
    void commit();

    void finish() {
        end();
        commit();
    }

private:
    fs::path path_;       // behind any links
    fs::path temporary_;  // empty if the bytes go straight to `path_`
    File file_;
    Bytes buffer_;
};

}  // namespace mpindex
