#include "input/files/packed_files.hpp"

#include <zstd.h>

#include <new>

#include "base/wire.hpp"

namespace mpindex {
namespace {

/// With room enough and a frame of its own making, zstd can fail only for want of memory.
std::size_t zstd_size(std::size_t result) {
    if (ZSTD_isError(result) != 0) throw std::bad_alloc();
    return result;
}

}  // namespace

PackedFiles::PackedFiles(const std::vector<InputFile>& files) {
    const std::string plain = to_wire(files);
    Bytes frame(ZSTD_compressBound(plain.size()));
    frame_.assign(frame.data(), zstd_size(ZSTD_compress(frame.data(), frame.size(), plain.data(), plain.size(), 1)));
}

std::vector<InputFile> PackedFiles::unpack() const {
    if (frame_.empty()) return {};
    std::string plain(ZSTD_getFrameContentSize(frame_.data(), frame_.size()), '\0');
    zstd_size(ZSTD_decompress(plain.data(), plain.size(), frame_.data(), frame_.size()));
    auto files = from_wire<std::vector<InputFile>>(std::move(plain));
    for (InputFile& file : files) file.sole_archive = sole_archive_;
    return files;
}

}  // namespace mpindex
