#include "input/files/zip_records.hpp"

#include <isa-l/crc.h>

#include <array>

#include "base/utf8.hpp"
#include "input/skip.hpp"
#include "input/stream/charset.hpp"

namespace mpindex {
namespace {

class CrcCheck final : public ByteSource {
public:
    CrcCheck(SourcePtr source, std::uint32_t expected) : source_(std::move(source)), expected_(expected) {}

private:
    std::size_t produce(std::span<char> into) override {
        const std::size_t size = source_->read(into);
        crc_ = crc32_gzip_refl(crc_, reinterpret_cast<const unsigned char*>(into.data()), size);
        if (size == 0 && crc_ != expected_) throw BadInput(reasons::damaged, "the zip member fails its checksum");
        return size;
    }

    SourcePtr source_;
    std::uint32_t expected_;
    std::uint32_t crc_ = 0;
};

}  // namespace

void throw_damaged_zip() {
    throw BadInput(reasons::damaged, "the zip archive is truncated or damaged");
}

std::string decode_zip_name(std::string_view stored) {
    if (valid_utf8_bytes(stored) == stored.size()) return std::string(stored);
    Bytes name;
    Transcoder::open("ibm437")->convert(stored, true, name);
    return std::string(name.view());
}

ZipEnd read_zip_end(std::string_view tail, std::uint64_t size) {
    constexpr std::size_t end_bytes = 22;
    constexpr std::size_t locator_bytes = 20;
    std::size_t at = tail.rfind("PK\5\6");
    if (at == std::string_view::npos || at + end_bytes > tail.size()) throw_damaged_zip();
    ZipEnd end{zip_field<std::uint32_t>(tail, at + 16), zip_field<std::uint32_t>(tail, at + 12),
               zip_field<std::uint16_t>(tail, at + 10)};
    const std::uint64_t tail_offset = size - tail.size();
    if (at >= locator_bytes && tail.substr(at - locator_bytes).starts_with("PK\6\7")) {
        at = zip_field<std::uint64_t>(tail, at - locator_bytes + 8) - tail_offset;
        if (at > tail.size() || !tail.substr(at).starts_with("PK\6\6")) throw_damaged_zip();
        end = {zip_field<std::uint64_t>(tail, at + 48), zip_field<std::uint64_t>(tail, at + 40),
               zip_field<std::uint64_t>(tail, at + 32)};
    }
    // Some writers let 32-bit offsets wrap around.
    if (static_cast<std::uint32_t>(end.directory_offset + end.directory_bytes - tail_offset - at) != 0) {
        throw BadInput(reasons::damaged, "the zip archive is truncated or damaged, or is several that were joined");
    }
    return end;
}

std::uint64_t zip_data_offset(const File& file, std::uint64_t header_offset) {
    std::array<char, 30> bytes{};
    const std::string_view header(bytes.data(), file.read_at(header_offset, bytes));
    if (!header.starts_with("PK\3\4")) throw_damaged_zip();
    return header_offset + bytes.size() + zip_field<std::uint16_t>(header, 26) + zip_field<std::uint16_t>(header, 28);
}

SourcePtr check_crc(SourcePtr source, std::uint32_t expected) {
    return std::make_unique<CrcCheck>(std::move(source), expected);
}

}  // namespace mpindex
