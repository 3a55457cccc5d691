#pragma once

#include "base/meter.hpp"
#include "commit/deletions.hpp"
#include "mpindex/writing.hpp"

namespace mpindex {

/// One commit that deletes documents. It holds the right to write, so a reader that is opened after it sees `manifest`.
class Deletion {
public:
    Deletion(const std::string& index, const Watch& watch);

    [[nodiscard]] const Manifest& manifest() const { return manifest_; }
    [[nodiscard]] Meter& meter() { return meter_; }

    /// Each slice may be marked in one call only.
    void add(SliceBitmaps marked);

    [[nodiscard]] JobSummary commit();

private:
    Meter meter_;
    IndexFolder folder_;
    Manifest manifest_;
    std::uint64_t deleted_ = 0;
};

}  // namespace mpindex
