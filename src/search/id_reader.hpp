#pragma once

#include "index/index_reader.hpp"

namespace mpindex {

/// Looks up ids by document number, fastest in ascending order, when it decodes each block once. Use from one thread.
class IdReader {
public:
    explicit IdReader(const IndexReader& index) : index_(index) {}

    /// Valid until the next call.
    [[nodiscard]] std::string_view id(std::uint64_t document);

private:
    const IndexReader& index_;
    NameCursor names_;
    std::uint64_t next_ = 0;  // the row that `names_` would read next
    std::uint64_t block_end_ = 0;
    std::string numbered_;
};

}  // namespace mpindex
