#pragma once

#include <memory>
#include <span>
#include <string>

#include "base/output_file.hpp"

namespace mpindex {

/// An OutputFile to encode into in place, which is gzipped if its name ends in ".gz".
class ResultFile {
public:
    /// Throws as `guarded` does.
    ResultFile(const fs::path& path, const fs::path& index, std::span<const std::string> inputs = {});
    ResultFile(const ResultFile&) = delete;
    ResultFile& operator=(const ResultFile&) = delete;
    ~ResultFile();

    /// Where the next `bytes` at most go, padded. Follow with `set_end`.
    [[nodiscard]] char* room(std::size_t bytes) {
        if (pending_.size() >= pending_limit) [[unlikely]] {
            pass_on(false);
        }
        return pending_.room(bytes);
    }
    void set_end(const char* end) { pending_.set_end(end); }
    void write(std::string_view bytes) { set_end(std::copy(bytes.begin(), bytes.end(), room(bytes.size()))); }

    void flush();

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
