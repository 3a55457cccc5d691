#include "input/files/packed_files.hpp"

#include <zstd.h>

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <new>
#include <sstream>

namespace mpindex {
namespace {

constexpr unsigned bare_archive = boost::archive::no_header | boost::archive::no_codecvt;

/// With room enough and a frame of its own making, zstd can fail only for want of memory.
std::size_t zstd_size(std::size_t result) {
    if (ZSTD_isError(result) != 0) throw std::bad_alloc();
    return result;
}

}  // namespace

PackedFiles::PackedFiles(const std::vector<InputFile>& files) {
    std::stringbuf text;
    boost::archive::binary_oarchive(text, bare_archive) << files;
    const std::string_view plain = text.view();
    Bytes frame(ZSTD_compressBound(plain.size()));
    frame_.assign(frame.data(), zstd_size(ZSTD_compress(frame.data(), frame.size(), plain.data(), plain.size(), 1)));
}

std::vector<InputFile> PackedFiles::unpack() const {
    std::vector<InputFile> files;
    if (frame_.empty()) return files;
    std::string plain(ZSTD_getFrameContentSize(frame_.data(), frame_.size()), '\0');
    zstd_size(ZSTD_decompress(plain.data(), plain.size(), frame_.data(), frame_.size()));
    std::stringbuf text(std::move(plain), std::ios::in);
    boost::archive::binary_iarchive(text, bare_archive) >> files;
    for (InputFile& file : files) file.sole_archive = sole_archive_;
    return files;
}

}  // namespace mpindex
