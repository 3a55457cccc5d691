#include "input/files/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <clocale>
#include <new>

#include "input/files/file_names.hpp"
#include "input/files/zip_records.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

constexpr std::size_t tar_block = 512;

/// libarchive spells names in the thread's locale, which must not shape an index. In "C" it leaves a tar's names as
/// they are, but drops a zip's if they are marked as UTF-8.
class NameLocale {
public:
    explicit NameLocale(ArchiveKind kind) {
        static const locale_t plain = newlocale(LC_CTYPE_MASK, "C", nullptr);
        static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        before_ = uselocale(kind == ArchiveKind::zip ? utf8 : plain);
    }
    NameLocale(const NameLocale&) = delete;
    NameLocale& operator=(const NameLocale&) = delete;
    ~NameLocale() { uselocale(before_); }

private:
    locale_t before_;
};

class MemberSource final : public ByteSource {
public:
    explicit MemberSource(ArchiveReader& reader) : reader_(reader) {}

private:
    std::size_t produce(std::span<char> into) override { return reader_.read(into); }

    ArchiveReader& reader_;
};

}  // namespace

ArchiveKind archive_kind(std::string_view name, std::string_view head) {
    using namespace std::string_view_literals;
    constexpr std::size_t magic_offset = 257;
    const std::string_view magic = head.substr(std::min(head.size(), magic_offset));
    if (magic.starts_with("ustar\0"sv) || magic.starts_with("ustar  \0"sv)) return ArchiveKind::tar;
    const std::string_view extension = format_extension(name);
    if (head.starts_with("PK\3\4") || head.starts_with("PK\5\6")) {
        return extension.empty() || ascii::same(extension, "zip") ? ArchiveKind::zip : ArchiveKind::none;
    }
    // The oldest tar files have no magic number.
    const bool is_old_tar = ascii::same(extension, "tar") && head.substr(0, tar_block).find('\0') != ascii::npos;
    return is_old_tar ? ArchiveKind::tar : ArchiveKind::none;
}

std::string member_name(std::string_view stored) {
    while (stored.starts_with("./") || stored.starts_with('/')) stored.remove_prefix(stored.find('/') + 1);
    return utf8_name(stored.empty() ? "unnamed" : stored);
}

FileSkip special_member_skip() {
    return {reasons::not_a_file, "the member is a link or a special file"};
}

ArchiveReader::ArchiveReader(SourcePtr source, ArchiveKind kind)
    : source_(std::move(source)), kind_(kind), archive_(archive_read_new()) {
    if (archive_ == nullptr) throw std::bad_alloc();
}

ArchiveReader::~ArchiveReader() {
    archive_read_free(archive_);
}

void ArchiveReader::open() {
    is_open_ = true;
    if (kind_ == ArchiveKind::tar) {
        archive_read_support_format_tar(archive_);
        // Otherwise all but the first of several joined archives would be lost.
        archive_read_set_format_option(archive_, "tar", "read_concatenated_archives", "1");
    } else {
        archive_read_support_format_zip_streamable(archive_);
    }
    // Exceptions must not cross libarchive's frames.
    const auto read_block = [](archive*, void* self, const void** block) -> la_ssize_t {
        auto& reader = *static_cast<ArchiveReader*>(self);
        try {
            const std::string_view bytes = reader.source_->peek(1);
            reader.source_->consume(bytes.size());
            reader.keep_tail(bytes);
            *block = bytes.data();
            return std::ssize(bytes);
        } catch (...) {
            reader.source_failure_ = std::current_exception();
            return ARCHIVE_FATAL;
        }
    };
    const auto skip_bytes = [](archive*, void* self, la_int64_t count) {
        return static_cast<la_int64_t>(static_cast<ArchiveReader*>(self)->source_->skip(count));
    };
    if (archive_read_open2(archive_, this, nullptr, read_block, skip_bytes, nullptr) != ARCHIVE_OK) fail(true);
}

std::optional<ArchiveMember> ArchiveReader::next() {
    const NameLocale locale(kind_);
    if (!is_open_) open();
    if (!fatal_cause_.empty()) {
        throw BadInput(reasons::damaged,
                       fmt::format("{}; reading stopped in {}", std::exchange(fatal_cause_, {}), current_name_));
    }
    while (!is_finished_) {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(archive_, &entry);
        if (status == ARCHIVE_EOF) {
            check_end();
            break;
        }
        // A warning here is about a name that the locale cannot spell; its bytes are still good.
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail(true);
        ++entries_;
        if (archive_entry_filetype(entry) == AE_IFDIR) continue;
        const char* name = archive_entry_pathname(entry);
        if (name == nullptr) name = archive_entry_pathname_utf8(entry);
        if (name == nullptr && kind_ == ArchiveKind::zip) fail(true);
        current_name_ = member_name(kind_ == ArchiveKind::zip ? decode_zip_name(name) : name != nullptr ? name : "");
        return ArchiveMember{
            .name = current_name_,
            .is_regular = archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr,
            .is_contiguous = kind_ == ArchiveKind::tar && archive_entry_sparse_count(entry) == 0,
            .offset = static_cast<std::uint64_t>(archive_filter_bytes(archive_, 0)),
            .size = static_cast<std::uint64_t>(archive_entry_size(entry))};
    }
    return std::nullopt;
}

void ArchiveReader::keep_tail(std::string_view bytes) {
    if (kind_ != ArchiveKind::zip) return;
    if (tail_.size() > 4 * zip_tail_bytes) tail_.erase(0, tail_.size() - zip_tail_bytes);
    tail_.append(bytes.substr(bytes.size() - std::min(bytes.size(), zip_tail_bytes)));
}

/// libarchive accepts a tar file that stops at a block's end, before its closing blocks of zeros. In a zip it passes
/// over a member whose header is damaged, and stops at the first sign of a directory.
void ArchiveReader::check_end() {
    is_finished_ = true;
    if (source_failure_) std::rethrow_exception(source_failure_);
    for (std::string_view bytes; !(bytes = source_->peek(1)).empty(); source_->consume(bytes.size())) keep_tail(bytes);
    if (kind_ == ArchiveKind::zip) {
        const std::string_view tail =
            std::string_view(tail_).substr(tail_.size() - std::min(tail_.size(), zip_tail_bytes));
        if (!read_zip_end(tail, source_->position()).has_entries(entries_)) throw_damaged_zip();
    }
    const auto members_end = static_cast<std::uint64_t>(archive_read_header_position(archive_));
    if (kind_ == ArchiveKind::tar && (source_->position() % tar_block != 0 || source_->position() == members_end)) {
        throw BadInput(reasons::damaged, "the tar archive is truncated");
    }
}

std::size_t ArchiveReader::read(std::span<char> into) {
    const la_ssize_t size = archive_read_data(archive_, into.data(), into.size());
    try {
        if (size < 0) fail(size == ARCHIVE_FATAL);
    } catch (const BadInput& bad) {
        if (is_finished_) fatal_cause_ = bad.what();
        throw;
    }
    return static_cast<std::size_t>(size);
}

SourcePtr ArchiveReader::member_source() {
    return std::make_unique<MemberSource>(*this);
}

void ArchiveReader::fail(bool is_fatal) {
    is_finished_ = is_fatal;
    if (source_failure_) std::rethrow_exception(source_failure_);
    const char* detail = archive_error_string(archive_);
    const std::string_view what = kind_ == ArchiveKind::tar ? "tar" : "zip";
    throw BadInput(reasons::damaged, fmt::format("the {} archive is truncated or damaged ({})", what,
                                                 ascii::trim(detail != nullptr ? detail : "no detail")));
}

}  // namespace mpindex
