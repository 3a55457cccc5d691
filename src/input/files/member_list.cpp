#include "input/files/member_list.hpp"

#include <isa-l/crc.h>
#include <sys/stat.h>

#include <algorithm>
#include <vector>

#include "input/files/packed_files.hpp"
#include "input/files/zip_records.hpp"

namespace mpindex {
namespace {

bool list_tar(const InputFile& archive, const MemberVisitor& visit) {
    ArchiveReader reader(open_input(archive), ArchiveKind::tar);
    while (std::optional<ArchiveMember> member = reader.next()) {
        if (!member->is_contiguous) return false;
        InputFile file = archive;
        file.member = std::move(member->name);
        file.offset = member->offset;
        file.size = file.unpacked_bytes = member->size;
        if (!member->is_regular) file.skip = special_member_skip();
        visit(std::move(file));
    }
    return true;
}

/// An entry of a zip's directory. libarchive does not say where a member lies.
struct ZipEntry {
    std::string_view name;
    Storage storage = Storage::zip_stored;
    bool is_readable = false;  ///< stored or deflated, and not encrypted
    bool is_link = false;
    std::uint32_t crc = 0;
    std::uint64_t unpacked_bytes = 0;
    std::uint64_t size = 0;
    std::uint64_t offset = 0;
};

void apply_zip_extras(std::string_view extras, ZipEntry& entry) {
    constexpr std::uint64_t wide_numbers = 1;
    constexpr std::uint64_t unicode_name = 0x7075;
    while (extras.size() >= 4) {
        const std::uint64_t kind = zip_field<std::uint16_t>(extras, 0);
        const std::string_view body = extras.substr(4, zip_field<std::uint16_t>(extras, 2));
        extras.remove_prefix(4 + body.size());
        if (kind == wide_numbers) {
            std::size_t next = 0;
            for (std::uint64_t* value : {&entry.unpacked_bytes, &entry.size, &entry.offset}) {
                if (*value == UINT32_MAX) *value = zip_field<std::uint64_t>(body, std::exchange(next, next + 8));
            }
        } else if (kind == unicode_name && body.size() > 5) {
            // It counts only while the plain name is the one that it was made from.
            const auto* const plain = reinterpret_cast<const unsigned char*>(entry.name.data());
            if (zip_field<std::uint32_t>(body, 1) == crc32_gzip_refl(0, plain, entry.name.size()))
                entry.name = body.substr(5);
        }
    }
}

/// The name lasts until `directory` is read again.
ZipEntry read_zip_entry(ByteSource& directory) {
    constexpr std::size_t fixed_bytes = 46;
    constexpr std::uint64_t stored = 0;
    constexpr std::uint64_t deflated = 8;
    std::string_view bytes = directory.peek(fixed_bytes);
    const std::size_t name_bytes = zip_field<std::uint16_t>(bytes, 28);
    const std::size_t extra_bytes = zip_field<std::uint16_t>(bytes, 30);
    const std::size_t size = fixed_bytes + name_bytes + extra_bytes + zip_field<std::uint16_t>(bytes, 32);
    bytes = directory.peek(size);
    if (bytes.size() < size) throw_damaged_zip();
    directory.consume(size);

    const std::uint64_t method = zip_field<std::uint16_t>(bytes, 10);
    const bool is_encrypted = (zip_field<std::uint16_t>(bytes, 8) & 1) != 0;
    ZipEntry entry{.name = bytes.substr(fixed_bytes, name_bytes),
                   .storage = method == stored ? Storage::zip_stored : Storage::zip_deflated,
                   .is_readable = !is_encrypted && (method == stored || method == deflated),
                   .is_link = S_ISLNK(zip_field<std::uint16_t>(bytes, 40)),
                   .crc = static_cast<std::uint32_t>(zip_field<std::uint32_t>(bytes, 16)),
                   .unpacked_bytes = zip_field<std::uint32_t>(bytes, 24),
                   .size = zip_field<std::uint32_t>(bytes, 20),
                   .offset = zip_field<std::uint32_t>(bytes, 42)};
    apply_zip_extras(bytes.substr(fixed_bytes + name_bytes, extra_bytes), entry);
    return entry;
}

/// Reads the directory twice, so as to hold only two numbers for each member while they are put in order.
bool list_zip(const InputFile& archive, const MemberVisitor& visit) {
    SourcePtr source = open_input(archive, archive.size - std::min<std::uint64_t>(archive.size, zip_tail_bytes));
    const ZipEnd end = read_zip_end(source->peek(zip_tail_bytes), archive.size);

    std::vector<std::pair<std::uint64_t, std::uint64_t>> places;  // of each member and of its entry
    std::uint64_t entries = 0;
    for (source = open_input(archive, end.directory_offset); source->peek(4).starts_with("PK\1\2"); ++entries) {
        const std::uint64_t place = end.directory_offset + source->position();
        const ZipEntry entry = read_zip_entry(*source);
        if (entry.name.ends_with('/')) continue;
        if (!entry.is_readable) return false;
        places.emplace_back(entry.offset, place);
    }
    if (!end.has_entries(entries)) throw_damaged_zip();
    std::sort(places.begin(), places.end());

    std::uint64_t source_start = end.directory_offset;
    std::uint64_t first_free_byte = 0;
    for (const auto& [offset, place] : places) {
        if (place < source_start + source->position()) source = open_input(archive, source_start = place);
        (void)source->skip(place - source_start - source->position());
        const ZipEntry entry = read_zip_entry(*source);
        if (offset < first_free_byte || offset > archive.size || entry.size > archive.size) throw_damaged_zip();
        first_free_byte = offset + entry.size + 1;

        InputFile file = archive;
        file.member = member_name(decode_zip_name(entry.name));
        file.storage = entry.storage;
        file.crc = entry.crc;
        file.size = entry.size;
        file.unpacked_bytes = entry.unpacked_bytes;
        file.offset = offset;
        if (entry.is_link) file.skip = special_member_skip();
        visit(std::move(file));
    }
    return true;
}

}  // namespace

bool list_members(const InputFile& archive, ArchiveKind kind, const MemberVisitor& visit) {
    constexpr std::size_t most_unpacked = 4096;
    std::vector<PackedFiles> packed;
    std::vector<InputFile> last;
    const MemberVisitor keep = [&](InputFile member) {
        last.push_back(std::move(member));
        if (last.size() < most_unpacked) return;
        packed.emplace_back(last);
        last.clear();
    };
    if (!(kind == ArchiveKind::zip ? list_zip(archive, keep) : list_tar(archive, keep))) return false;
    for (PackedFiles& some : packed) {
        for (InputFile& member : std::exchange(some, {}).unpack()) visit(std::move(member));
    }
    for (InputFile& member : last) visit(std::move(member));
    return true;
}

}  // namespace mpindex
