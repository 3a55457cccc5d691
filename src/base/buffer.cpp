#include "base/buffer.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

namespace mpindex::detail {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

bool is_mapped(std::size_t bytes) {
    return bytes >= huge_page;
}

std::size_t whole_pages(std::size_t bytes) {
    return (bytes + 4095) & ~std::size_t{4095};
}

void* allocate(std::size_t bytes) {
    if (!is_mapped(bytes)) {
        void* block = std::malloc(bytes);
        if (block == nullptr) throw std::bad_alloc();
        return block;
    }
    // Huge pages need an aligned address: map more than needed, and trim both ends.
    const std::size_t size = whole_pages(bytes);
    void* mapping = mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(mapping) % huge_page;
    char* block = static_cast<char*>(mapping) + lead;
    if (lead > 0) munmap(mapping, lead);
    munmap(block + size, huge_page - lead);
    madvise(block, size, MADV_HUGEPAGE);
    return block;
}

}  // namespace

void* reallocate(void* block, std::size_t old_bytes, std::size_t used_bytes, std::size_t new_bytes) {
    void* moved = new_bytes > 0 ? allocate(new_bytes) : nullptr;
    if (moved != nullptr && used_bytes > 0) std::memcpy(moved, block, used_bytes);
    if (is_mapped(old_bytes)) {
        munmap(block, whole_pages(old_bytes));
    } else {
        std::free(block);
    }
    return moved;
}

}  // namespace mpindex::detail
