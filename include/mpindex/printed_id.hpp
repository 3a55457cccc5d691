#pragma once

#include <string>
#include <string_view>

#include "mpindex/index.hpp"

namespace mpindex {

/// A backslash is printed as it is, so two ids can print alike.
class AmbiguousId : public Error {
public:
    using Error::Error;
};

/// The id of the document that `printed` names, as it stands or with the escapes read that commands print: `\t`, `\n`,
/// `\r` and `\xNN`. If it names none, it comes back as it is. Throws AmbiguousId if it names one document in each way.
[[nodiscard]] std::string exact_id(const Index& index, std::string_view printed);

}  // namespace mpindex
