#pragma once

#include "call.hpp"
#include "mpindex/records.hpp"

namespace mpindex::python {

/// The records of an iterator, or of the capsule of an Arrow stream. Both `source` and `call` must outlive the result.
[[nodiscard]] RecordSource records_of(py::handle source, Call& call);

}  // namespace mpindex::python
