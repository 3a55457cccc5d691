#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "mpindex/error.hpp"

namespace mpindex {

/// A file for results that were got from an index, under the rules of every run, export and report. It appears under
/// its name only once it is whole. A name that ends in ".gz" gets it compressed, and "-" is standard output.
class Output {
public:
    /// Throws UsageError if it would replace one of `inputs`, a part of any index, or a file that the index in the
    /// folder `index` was built from; that may be empty. Throws IoError if it would replace a write-protected file.
    Output(const std::string& path, const std::string& index, std::span<const std::string> inputs = {});
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output();

    void write(std::string_view bytes);

    /// Passes on what was written, for a program that waits at the other end of a pipe.
    void flush();

    /// Without this call, an earlier file of that name stays as it was.
    void finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace mpindex
