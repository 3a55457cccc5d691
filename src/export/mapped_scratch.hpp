#pragma once

#include "base/buffer.hpp"
#include "base/file.hpp"

namespace mpindex {

/// Bytes that are appended and then read anywhere. They live in a file, so the system may page them out.
class MappedScratch {
public:
    explicit MappedScratch(const fs::path& folder) : file_(File::scratch(folder)) {}
    MappedScratch(const MappedScratch&) = delete;
    MappedScratch& operator=(const MappedScratch&) = delete;
    ~MappedScratch();

    [[nodiscard]] std::uint64_t size() const { return size_; }

    void append(std::string_view bytes);

    /// Ends the appending, and returns all the bytes, padded. They last as long as this object.
    [[nodiscard]] const char* map();

private:
    File file_;
    Bytes pending_;
    std::uint64_t size_ = 0;
    void* mapping_ = nullptr;
};

}  // namespace mpindex
