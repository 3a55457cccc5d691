#pragma once

#include <string>

#include "input/document.hpp"
#include "mpindex/error.hpp"

namespace mpindex {

namespace reasons {
inline constexpr SkipReason malformed{"malformed record"};
inline constexpr SkipReason runaway_quote{"quote that swallows rows", true, false};
inline constexpr SkipReason no_text{"no text field"};
inline constexpr SkipReason bad_id{"missing or empty id"};
inline constexpr SkipReason long_id{"id too long"};
inline constexpr SkipReason too_large{"record too large"};
inline constexpr SkipReason too_deep{"nested too deeply"};
inline constexpr SkipReason bad_encoding{"invalid encoding"};
inline constexpr SkipReason damaged{"damaged or truncated file"};
inline constexpr SkipReason wrong_format{"wrong format"};
inline constexpr SkipReason in_doubt{"in doubt", true, false};
inline constexpr SkipReason broken_link{"broken link"};
inline constexpr SkipReason binary{"binary file", false};
inline constexpr SkipReason empty{"file without records", false};
inline constexpr SkipReason not_a_file{"not a regular file", false};
inline constexpr SkipReason repeated_folder{"folder already read", false};
inline constexpr SkipReason companion{"not part of the collection", false};
}  // namespace reasons

/// Thrown within the input code when a record or a file gives no document. It reaches the sink as a skip.
class BadInput : public Error {
public:
    BadInput(SkipReason reason, const std::string& cause) : Error(cause), reason_(reason) {}

    [[nodiscard]] SkipReason reason() const { return reason_; }

private:
    SkipReason reason_;
};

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
        archive& reason& cause& is_error& may_skip& record;
    }
};

}  // namespace mpindex
