#include "input/files/zip.hpp"

#include <isa-l/crc.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "input/files/archive.hpp"

namespace mpindex {
namespace {

[[noreturn]] void throw_damaged_zip() {
    throw BadInput(reasons::damaged, "the zip archive is truncated or damaged");
}

/// A little-endian number at a fixed place in a record.
template <class T>
std::uint64_t zip_field(std::string_view record, std::size_t offset) {
    if (offset + sizeof(T) > record.size()) throw_damaged_zip();
    return load<T>(record.data() + offset);
}

struct ZipDirectory {
    std::uint64_t offset;
    std::uint64_t entries;
};

ZipDirectory find_zip_directory(const InputFile& archive) {
    constexpr std::size_t end_bytes = 22;
    constexpr std::size_t locator_bytes = 20;
    constexpr std::size_t tail_bytes = locator_bytes + end_bytes + UINT16_MAX;
    const SourcePtr source = open_input(archive, archive.size - std::min<std::uint64_t>(archive.size, tail_bytes));
    const std::string_view tail = source->peek(tail_bytes);
    const std::size_t end = tail.rfind("PK\5\6");
    if (end == std::string_view::npos || end + end_bytes > tail.size()) throw_damaged_zip();
    if (end < locator_bytes || !tail.substr(end - locator_bytes).starts_with("PK\6\7")) {
        return {zip_field<std::uint32_t>(tail, end + 16), zip_field<std::uint16_t>(tail, end + 10)};
    }
    const SourcePtr zip64 = open_input(archive, zip_field<std::uint64_t>(tail, end - locator_bytes + 8));
    const std::string_view record = zip64->peek(56);
    if (!record.starts_with("PK\6\6")) throw_damaged_zip();
    return {zip_field<std::uint64_t>(record, 48), zip_field<std::uint64_t>(record, 32)};
}

/// Sizes and offsets that overflow 32 bits stand in an extra field, in a fixed order.
void widen_zip_fields(std::string_view extra, ListedMember& member) {
    while (extra.size() >= 4) {
        const std::string_view body = extra.substr(4, zip_field<std::uint16_t>(extra, 2));
        std::size_t next = 0;
        for (std::uint64_t* value : {&member.unpacked_bytes, &member.file.size, &member.file.offset}) {
            if (zip_field<std::uint16_t>(extra, 0) != 1 || *value != UINT32_MAX) continue;
            *value = zip_field<std::uint64_t>(body, next);
            next += 8;
        }
        extra.remove_prefix(4 + body.size());
    }
}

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

std::optional<std::vector<ListedMember>> list_zip(const InputFile& archive) {
    constexpr std::size_t entry_bytes = 46;
    constexpr std::uint64_t stored = 0;
    constexpr std::uint64_t deflated = 8;
    const ZipDirectory directory = find_zip_directory(archive);
    const SourcePtr source = open_input(archive, directory.offset);
    std::vector<ListedMember> members;
    std::uint64_t entries = 0;
    for (; source->peek(entry_bytes).starts_with("PK\1\2"); ++entries) {
        std::string_view entry = source->peek(entry_bytes);
        const std::size_t name_bytes = zip_field<std::uint16_t>(entry, 28);
        const std::size_t extra_bytes = zip_field<std::uint16_t>(entry, 30);
        const std::size_t size = entry_bytes + name_bytes + extra_bytes + zip_field<std::uint16_t>(entry, 32);
        entry = source->peek(size);
        if (entry.size() < size) throw_damaged_zip();
        source->consume(size);

        const std::string_view name = entry.substr(entry_bytes, name_bytes);
        if (name.ends_with('/')) continue;
        const std::uint64_t method = zip_field<std::uint16_t>(entry, 10);
        const bool is_encrypted = (zip_field<std::uint16_t>(entry, 8) & 1) != 0;
        if (is_encrypted || (method != stored && method != deflated)) return std::nullopt;

        ListedMember member{archive, zip_field<std::uint32_t>(entry, 24)};
        member.file.member = member_name(name);
        member.file.storage = method == stored ? Storage::zip_stored : Storage::zip_deflated;
        member.file.crc = static_cast<std::uint32_t>(zip_field<std::uint32_t>(entry, 16));
        member.file.size = zip_field<std::uint32_t>(entry, 20);
        member.file.offset = zip_field<std::uint32_t>(entry, 42);
        widen_zip_fields(entry.substr(entry_bytes + name_bytes, extra_bytes), member);
        if (member.file.size > archive.size || member.file.offset > archive.size) throw_damaged_zip();
        if (S_ISLNK(zip_field<std::uint16_t>(entry, 40))) member.file.skip = special_member_skip();
        members.push_back(std::move(member));
    }
    // Old writers let the 16-bit count wrap around.
    if (static_cast<std::uint16_t>(entries - directory.entries) != 0) throw_damaged_zip();
    std::stable_sort(members.begin(), members.end(),
                     [](const ListedMember& a, const ListedMember& b) { return a.file.offset < b.file.offset; });
    for (std::size_t i = 1; i < members.size(); ++i) {
        if (members[i - 1].file.offset + members[i - 1].file.size >= members[i].file.offset) throw_damaged_zip();
    }
    return members;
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
