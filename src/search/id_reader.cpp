#include "search/id_reader.hpp"

namespace mpindex {

std::string_view IdReader::id(std::uint64_t document) {
    if (document < next_ || document >= block_end_) {
        const DocumentAddress address = index_.address_of(document);
        const DocumentBlock block = address.slice->documents().block_of(address.document);
        names_.open(block);
        next_ = address.slice->info().base + block.first_document;
        block_end_ = next_ + block.size();
    }
    names_.next(static_cast<std::uint32_t>(document + 1 - std::exchange(next_, document + 1)));
    if (!names_.is_numbered()) return names_.own_id();
    return numbered_ = names_.id();
}

}  // namespace mpindex
