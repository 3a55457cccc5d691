#pragma once

#include <memory>

#include "base/output_file.hpp"

namespace mpindex {

/// An OutputFile to encode into in place, which is gzipped if its name ends in ".gz".
class ExportFile {
public:
    explicit ExportFile(const fs::path& path);
    ExportFile(const ExportFile&) = delete;
    ExportFile& operator=(const ExportFile&) = delete;
    ~ExportFile();

    /// Where the next `bytes` at most go, padded. Follow with `set_end`.
    [[nodiscard]] char* room(std::size_t bytes) {
        if (pending_.size() >= pending_limit) [[unlikely]] {
            pass_on(false);
        }
        return pending_.room(bytes);
    }
    void set_end(const char* end) { pending_.set_end(end); }
    void write(std::string_view bytes) { set_end(std::copy(bytes.begin(), bytes.end(), room(bytes.size()))); }

    /// Writes the last bytes. `commit` must follow.
    void end();

    /// Gives the file its name.
    void commit() { file_.commit(); }

    void finish() {
        end();
        commit();
    }

private:
    static constexpr std::size_t pending_limit = std::size_t{256} << 10;

    struct Gzip;

    void pass_on(bool last);

    OutputFile file_;
    std::unique_ptr<Gzip> gzip_;
    Bytes pending_;
};

}  // namespace mpindex
