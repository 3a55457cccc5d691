#pragma once

#include <atomic>
#include <vector>

#include "base/buffer.hpp"
#include "base/file.hpp"
#include "index/format.hpp"
#include "index/manifest.hpp"
#include "index/mapped_file.hpp"

namespace mpindex {

/// A mapped segment whose pages are checked on first touch. Any number of threads may read it.
class SegmentFile {
public:
    /// Reads the footer only. Throws CorruptFile unless the file is the one that `info` describes.
    SegmentFile(FilePlace place, const SegmentInfo& info);

    [[nodiscard]] fs::path path() const { return file_.place().path(); }
    [[nodiscard]] std::uint32_t version() const { return trailer_.version; }
    /// The name of a section that a later release wrote and a reader may ignore, or nothing.
    [[nodiscard]] const std::string& unknown_section() const { return unknown_section_; }
    [[nodiscard]] std::uint64_t size(Section section) const { return extent(section).bytes; }

    /// Checked bytes of a section, padded as a Buffer is. Throws CorruptFile.
    [[nodiscard]] const char* read(Section section, std::uint64_t offset, std::uint64_t bytes) const {
        const Extent& within = extent(section);
        if (offset > within.bytes || bytes > within.bytes - offset) [[unlikely]] {
            fail("a pointer leads out of its section");
        }
        const std::uint64_t begin = within.offset + offset;
        for (std::uint64_t page = begin / page_bytes; page * page_bytes < begin + bytes; ++page) {
            if (!checked_[page].load(std::memory_order_relaxed)) [[unlikely]] {
                check_page(page);
            }
        }
        return file_.data() + begin;
    }

    /// For a section that is an array of T.
    template <class T>
    [[nodiscard]] std::uint64_t count(Section section) const {
        return size(section) / sizeof(T);
    }
    template <class T>
    [[nodiscard]] T at(Section section, std::uint64_t index) const {
        return load<T>(read(section, index * sizeof(T), sizeof(T)));
    }

    /// Checks every byte of the file.
    void check_all() const;

    /// Lets the pages read so far stop counting as this process's memory. Pointers stay valid.
    void release_pages() const { file_.release_pages(); }

    /// Throws CorruptFile if the file has been cut or overwritten since it was opened.
    void confirm() const { file_.confirm(); }

    /// Throws CorruptFile with the path and `cause`.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    struct Extent {
        std::uint64_t offset = 0;
        std::uint64_t bytes = 0;
    };

    [[nodiscard]] const Extent& extent(Section section) const { return extents_[static_cast<std::size_t>(section)]; }
    void read_footer(const SegmentInfo& info);
    void check_page(std::uint64_t page) const;

    MappedFile file_;
    SegmentTrailer trailer_;
    std::string unknown_section_;
    std::array<Extent, section_names.size()> extents_;
    mutable std::vector<std::atomic<bool>> checked_;
};

/// The first index in [begin, end) for which `is_before` is false, given that it is true of a prefix.
template <class IsBefore>
std::uint64_t first_not_before(std::uint64_t begin, std::uint64_t end, IsBefore is_before) {
    while (begin < end) {
        const std::uint64_t middle = begin + (end - begin) / 2;
        if (is_before(middle)) {
            begin = middle + 1;
        } else {
            end = middle;
        }
    }
    return begin;
}

}  // namespace mpindex
