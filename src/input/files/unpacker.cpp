#include "input/files/unpacker.hpp"

#include "input/files/file_names.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/charset.hpp"
#include "input/stream/decompress.hpp"

namespace mpindex {
namespace {

/// The members of the only archive in the input are named as if it had been unpacked where it lies.
OpenedFile name_member(const OpenedFile& archive, const std::string& member, bool is_sole) {
    const std::string prefix = is_sole ? archive.id.substr(0, archive.id.rfind('/') + 1) : archive.id + '/';
    return {.source = archive.source + '/' + member, .path = archive.path + '/' + member, .id = prefix + member};
}

/// The size of its header, the version 1 and the key of the number of lists.
bool opens_like_ciff(std::string_view head) {
    const std::size_t start = head.substr(0, 5).find("\x08\x01\x10");
    return start == 1 || start == 2;
}

}  // namespace

OpenedFile name_content(const InputFile& file) {
    OpenedFile content{.source = file.source,
                       .path = file.path == "-" ? "standard input" : file.path,
                       .id = file.source.substr(file.id_start)};
    content.named = file.named;
    return file.member.empty() ? std::move(content) : name_member(content, file.member, file.sole_archive);
}

bool leaves_out_member(const std::string& source, std::string_view member, const InputOptions& options,
                       std::vector<Tally>& tallies) {
    const bool hidden = !options.hidden && is_hidden(member);
    if (!hidden && is_selected(source, options)) return false;
    add_tally(tallies, hidden ? tallies::hidden : tallies::filtered);
    return true;
}

Unpacker::Unpacker(const InputFile& file, const InputOptions& options, std::uint64_t memory_limit,
                   std::vector<Tally>& tallies, std::uint64_t& disk_bytes, SourcePtr opened)
    : file_(file),
      options_(options),
      memory_limit_(memory_limit),
      tallies_(tallies),
      disk_bytes_(disk_bytes),
      opened_(std::move(opened)) {}

Unpacker::~Unpacker() {
    while (!archives_.empty()) archives_.pop_back();  // each reads from the one before
}

std::optional<OpenedFile> Unpacker::next() {
    if (!std::exchange(has_begun_, true)) {
        OpenedFile content = name_content(file_);
        content.skip = file_.skip;
        content.bytes = std::move(opened_);
        if (content.skip || unwrap(content, file_.member.empty() ? 0 : 1)) return content;
    }
    while (!archives_.empty()) {
        if (std::optional<OpenedFile> content = next_member()) return content;
    }
    return std::nullopt;
}

std::optional<OpenedFile> Unpacker::next_member() {
    OpenArchive& archive = archives_.back();
    std::optional<ArchiveMember> member;
    try {
        member = archive.reader->next();
    } catch (const BadInput& bad) {
        archive.names.skip = FileSkip(bad);
    }
    if (!member) {
        OpenedFile names = std::move(archive.names);
        archives_.pop_back();
        return names.skip ? std::optional(std::move(names)) : std::nullopt;
    }
    const bool is_sole = file_.sole_archive && file_.member.empty() && archives_.size() == 1;
    OpenedFile content = name_member(archive.names, member->name, is_sole);
    if (leaves_out_member(content.source, member->name, options_, tallies_)) return std::nullopt;
    content.is_streamed = true;
    if (!member->is_regular) {
        content.skip = special_member_skip();
    } else {
        content.bytes = archive.reader->member_source();
        if (!unwrap(content, archive.depth + 1)) return std::nullopt;
    }
    return content;
}

bool Unpacker::unwrap(OpenedFile& content, unsigned depth) {
    bool lacks_its_compression = false;
    try {
        SourcePtr bytes = content.bytes ? std::move(content.bytes) : open_input(file_, 0, &disk_bytes_);
        const std::string_view name =
            content.named && file_.storage == Storage::pipe && format_extension(file_.source).empty()
                ? std::string_view()
                : content.source;
        if (bytes->peek(1).empty() && without_compression(name) != name) {
            throw BadInput(reasons::damaged, "the compressed file is truncated: it has no bytes");
        }
        const ByteSource* const outermost = bytes.get();
        bytes = decompress_fully(std::move(bytes), {memory_limit_, content.path}, depth);
        lacks_its_compression = bytes.get() == outermost && without_compression(name) != name;
        if (const ArchiveKind kind = archive_kind(name, bytes->peek(head_bytes)); kind != ArchiveKind::none) {
            archives_.push_back({std::make_unique<ArchiveReader>(std::move(bytes), kind), std::move(content), depth});
            return false;
        }
        if (has_archive_name(name)) throw BadInput(reasons::damaged, "the file is truncated, or is not an archive");
        if (has_index_name(name) || opens_like_ciff(bytes->peek(head_bytes))) {
            throw BadInput(reasons::binary, "the file is an index in CIFF, which `mpindex import` reads");
        }
        const bool was_wide = narrow_to_utf8(bytes, options_.encoding);
        content.dialect = detect_dialect(name, bytes->peek(head_bytes), options_, was_wide);
        content.is_direct = archives_.empty() && file_.storage == Storage::plain && bytes.get() == outermost;
        content.bytes = std::move(bytes);
    } catch (const BadInput& bad) {
        content.skip = FileSkip(bad);
        if (lacks_its_compression && bad.reason().name == reasons::binary.name)
            content.skip = {reasons::damaged,
                            "the file is damaged at its start, or is not compressed as its name says"};
        content.skip.is_error |= content.named;
    }
    if (const std::string_view plain = without_compression(content.id);
        content.dialect.format == Format::html && ascii::same(format_extension(plain), "html") && plain.size() > 5) {
        content.id.resize(plain.size() - 5);
    }
    return true;
}

}  // namespace mpindex
