#pragma once

#include <string>
#include <string_view>

#include "mpindex/error.hpp"

namespace mpindex {

/// Why a record, or a file as a whole, gave no document.
struct SkipReason {
    std::string_view name;  ///< a few fixed words by which skips are counted, such as "malformed record"
    bool is_error = true;   ///< false for what is plainly no part of the collection, such as an image in a folder
    bool may_skip = true;   ///< false if it is unknown how many records a skip would lose
};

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

}  // namespace mpindex
