#pragma once

#include <optional>
#include <string_view>

#include "base/file.hpp"

namespace mpindex::test {

/// A fresh folder that is removed with all it holds.
class TempDir {
public:
    TempDir();
    TempDir(const TempDir&) = delete;
    TempDir& operator=(const TempDir&) = delete;
    ~TempDir();

    [[nodiscard]] const fs::path& path() const { return path_; }

    /// Writes a file below the folder, making its parents, and returns its path.
    fs::path write(const fs::path& name, std::string_view bytes) const;

private:
    fs::path path_;
};

/// The path of a public sample in ../shared/samples. Where that is absent, skips the case, which must be [optional].
[[nodiscard]] std::optional<fs::path> sample(const fs::path& name);

}  // namespace mpindex::test
