#include "export/mapped_scratch.hpp"

#include <sys/mman.h>

#include <array>

namespace mpindex {

MappedScratch::~MappedScratch() {
    if (mapping_ != nullptr) ::munmap(mapping_, size_);
}

void MappedScratch::append(std::string_view bytes) {
    pending_.append(bytes);
    size_ += bytes.size();
    if (pending_.size() < (std::size_t{256} << 10)) return;
    file_.write(pending_.view());
    pending_.clear();
}

const char* MappedScratch::map() {
    append(bytes_of(std::array<char, buffer_padding>{}));
    file_.write(pending_.view());
    void* const mapping = ::mmap(nullptr, size_, PROT_READ, MAP_SHARED, file_.descriptor(), 0);
    if (mapping == MAP_FAILED) throw_io_error("map", file_.path());
    mapping_ = mapping;
    return static_cast<const char*>(mapping_);
}

}  // namespace mpindex
