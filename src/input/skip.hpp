#pragma once

#include <string>

#include "input/document.hpp"
#include "input/stream/bad_input.hpp"

namespace mpindex {

/// The skip of a file, or of the rest of it, in a form that can travel between ranks.
struct FileSkip {
    std::string reason;  ///< empty if there is none
    std::string cause;
    bool is_error = false;
    bool may_skip = true;
    std::uint64_t record = 0;  ///< 1 if the file is one document, so that no more than that is lost

    FileSkip() = default;
    FileSkip(SkipReason why, std::string_view detail)
        : reason(why.name), cause(detail), is_error(why.is_error), may_skip(why.may_skip) {}
    explicit FileSkip(const BadInput& bad) : FileSkip(bad.reason(), bad.what()) {}

    explicit operator bool() const { return !reason.empty(); }

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive & reason & cause & is_error & may_skip & record;
    }
};

}  // namespace mpindex
