#include "index/segment_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.hpp"
#include "mpindex/error.hpp"

namespace mpindex {

SegmentFile::SegmentFile(FilePlace place, const SegmentInfo& info)
    : file_(std::move(place), info.bytes, info.checksum) {
    read_footer(info);
}

void SegmentFile::read_footer(const SegmentInfo& info) {
    const char* const end = file_.data() + info.bytes;
    trailer_ = load<SegmentTrailer>(end - sizeof trailer_);
    const std::uint64_t footer_bytes = trailer_.sections * sizeof(SectionEntry) + sizeof trailer_;
    if (footer_bytes > info.bytes ||
        hash_bytes({end - footer_bytes, footer_bytes - sizeof trailer_.checksum}) != info.checksum) {
        fail("its footer does not match the manifest");
    }
    if (version() > format_version) {
        throw Error(fmt::format("{} has format version {}, which needs a later mpindex", path().string(), version()));
    }
    for (std::size_t i = 0; i < trailer_.sections; ++i) {
        const auto entry = load<SectionEntry>(end - footer_bytes + i * sizeof(SectionEntry));
        const std::string_view name(entry.name.data(), strnlen(entry.name.data(), entry.name.size()));
        const auto* known = std::ranges::find(section_names, name);
        if (known != section_names.end()) {
            extents_[static_cast<std::size_t>(known - section_names.begin())] = {entry.offset, entry.bytes};
        } else if (entry.required != 0) {
            throw Error(fmt::format("{} has a section '{}', which needs a later mpindex", path().string(), name));
        } else {
            unknown_section_ = name;
        }
    }
    checked_ = std::vector<std::atomic<bool>>((trailer_.data_bytes + page_bytes - 1) / page_bytes);
}

void SegmentFile::check_page(std::uint64_t page) const {
    const std::uint64_t begin = page * page_bytes;
    const std::string_view bytes(file_.data() + begin, std::min(page_bytes, trailer_.data_bytes - begin));
    const auto expected = load<std::uint32_t>(file_.data() + trailer_.data_bytes + page * sizeof(std::uint32_t));
    if (static_cast<std::uint32_t>(hash_bytes(bytes)) != expected) {
        fail(fmt::format("the page at byte {} does not match its checksum", begin));
    }
    checked_[page].store(true, std::memory_order_relaxed);
}

void SegmentFile::check_all() const {
    const std::string_view page_table(file_.data() + trailer_.data_bytes, checked_.size() * sizeof(std::uint32_t));
    if (hash_bytes(page_table) != trailer_.page_table_checksum) fail("its table of page checksums does not match");
    for (std::uint64_t page = 0; page < checked_.size(); ++page) {
        check_page(page);
        if (page % 1024 == 1023) release_pages();
    }
}

void SegmentFile::fail(std::string_view cause) const {
    file_.place().fail(cause);
}

}  // namespace mpindex
