#include "index/segment_writer.hpp"

#include "base/hash.hpp"

namespace mpindex {

SegmentWriter::SegmentWriter(File& file) : file_(file) {
    tail_.reserve(2 * write_bytes);
}

void SegmentWriter::end_section() {
    if (!sections_.empty()) sections_.back().bytes = section_bytes();
}

void SegmentWriter::begin(Section section) {
    end_section();
    SectionEntry& entry = sections_.emplace_back();
    section_names[static_cast<std::size_t>(section)].copy(entry.name.data(), entry.name.size());
    entry.offset = written_ + tail_.size();
}

void SegmentWriter::append(std::string_view bytes) {
    for (std::size_t done = 0; done < bytes.size(); done += write_bytes) {
        tail_.append(bytes.substr(done, write_bytes));
        settle();
    }
}

void SegmentWriter::add(Section section, SpillBuffer& content) {
    begin(section);
    content.drain([&](std::string_view bytes) { append(bytes); });
}

void SegmentWriter::write_pages(std::size_t bytes) {
    const std::string_view pages = tail_.view().substr(0, bytes);
    for (std::size_t offset = 0; offset < bytes; offset += page_bytes) {
        page_checksums_.append(bytes_of(static_cast<std::uint32_t>(hash_bytes(pages.substr(offset, page_bytes)))));
    }
    file_.write(pages);
    written_ += bytes;
    tail_.set_end(std::copy(tail_.begin() + bytes, tail_.end(), tail_.begin()));
    if (written_ - sync_started_ >= (std::uint64_t{16} << 20)) {
        file_.start_sync();
        sync_started_ = written_;
    }
}

SegmentInfo SegmentWriter::finish(std::uint64_t terms) {
    end_section();
    write_pages(tail_.size());

    SegmentTrailer trailer{written_, hash_bytes(page_checksums_.view()), static_cast<std::uint32_t>(sections_.size())};
    Bytes& footer = page_checksums_;
    const std::size_t table_offset = footer.size();
    for (const SectionEntry& entry : sections_) footer.append(bytes_of(entry));
    footer.append(bytes_of(trailer).substr(0, offsetof(SegmentTrailer, checksum)));
    trailer.checksum = hash_bytes(footer.view().substr(table_offset));
    footer.append(bytes_of(trailer.checksum));
    file_.write(footer.view());
    return {written_ + footer.size(), trailer.checksum, terms};
}

}  // namespace mpindex
