#pragma once

#include <map>
#include <string>

#include "mpindex/writing.hpp"
#include "support/files.hpp"

namespace mpindex::test {

/// An index of about `slices` slices of `partitions` segments, with stored text in the fields title and text, the
/// keyword colour and the number size. Document i has the id "d" and i, and the word "only" and i; all have "the".
struct SlicedIndex {
    SlicedIndex(std::size_t slices, std::uint32_t partitions);

    /// The same documents in one slice.
    [[nodiscard]] std::string build_whole() const;

    TempDir dir;
    std::size_t documents;
    BuildOptions options;
    std::string folder = (dir.path() / "index").string();
};

/// Counts how often any process opens each file of an index's slices.
class OpenCounter {
public:
    explicit OpenCounter(const fs::path& index);
    OpenCounter(const OpenCounter&) = delete;
    OpenCounter& operator=(const OpenCounter&) = delete;
    ~OpenCounter();

    /// Since the last call, by slice folder and then by file.
    [[nodiscard]] std::map<std::string, std::map<std::string, unsigned>> take();
    /// How many different files those are.
    [[nodiscard]] std::size_t take_files();

private:
    int events_;
    std::map<int, std::string> folders_;
};

}  // namespace mpindex::test
