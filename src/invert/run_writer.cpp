#include "invert/run_writer.hpp"

#include "codec/patched_block.hpp"

namespace mpindex {

void PackedStreamWriter::commit(std::size_t count) {
    held_ += count;
    if (held_ < block_size) return;
    Bytes& out = bytes_.tail();
    std::size_t done = 0;
    for (; done + block_size <= held_; done += block_size) {
        out.set_end(put_patched_block(&staged_[done], out.room(patched_block_room)));
    }
    held_ -= done;
    std::copy_n(&staged_[done], held_, staged_.begin());
    bytes_.settle();
}

SpillBuffer& PackedStreamWriter::finish() {
    if (held_ > 0) {
        std::fill_n(stage(), block_size - held_, 0);
        commit(block_size - held_);
    }
    return bytes_;
}

RunWriter::RunWriter(PostingsLevel level, const SpillPolicy& spill)
    : level_(level), terms_(spill), gaps_(spill), frequencies_(spill), lengths_(spill), positions_(spill) {}

void RunWriter::add_entry(std::string_view term, const ListPart& part) {
    Bytes& terms = terms_.tail();
    char* out = put_varint(terms.room(4 * max_varint_bytes + term.size()), term.size());
    copy_padded(out, term.data(), term.size());
    out += term.size();

    const bool repeated = part.occurrences != part.documents;
    out = put_mixed_varint(out, std::uint64_t{part.documents} << 1 | repeated);
    out += (put_mixed_varint(out, part.occurrences - part.documents) - out) * repeated;
    out += (put_mixed_varint(out, part.last_document) - out) * (part.documents > 1);
    terms.set_end(out);
    terms_.settle();
}

void RunWriter::add_list(std::string_view term, std::span<const Posting> postings, const std::uint8_t* norms) {
    ListPart part{static_cast<std::uint32_t>(postings.size()), 0, 0, postings.back().document};
    std::uint32_t next_document = 0;
    while (!postings.empty()) {
        const std::size_t count = std::min(postings.size(), PackedStreamWriter::max_batch);
        std::uint32_t* const gaps = gaps_.stage();
        std::uint32_t* const frequencies = frequencies_.stage();
        char* const lengths = lengths_.tail().room(count);
        for (std::size_t i = 0; i < count; ++i) {
            const auto [document, frequency] = postings[i];
            gaps[i] = document - std::exchange(next_document, document + 1);
            frequencies[i] = frequency - 1;
            lengths[i] = static_cast<char>(norms == nullptr ? 0 : norms[document]);
            part.occurrences += frequency;
        }
        gaps_.commit(count);
        frequencies_.commit(count);
        lengths_.tail().set_end(lengths + count);
        lengths_.settle();
        if (level_ == PostingsLevel::positions) {
            std::fill_n(positions_.stage(), count, 0);
            positions_.commit(count);
        }
        postings = postings.subspan(count);
    }
    add_entry(term, part);
}

std::array<SpillBuffer*, 5> RunWriter::finished_parts() {
    return {&terms_, &gaps_.finish(), &frequencies_.finish(), &lengths_, &positions_.finish()};
}

std::uint64_t RunWriter::finish() {
    std::uint64_t bytes = sizeof(ParcelHeader);
    for (const SpillBuffer* part : finished_parts()) bytes += part->size();
    return bytes;
}

void RunWriter::drain(const std::function<void(std::string_view)>& consume) {
    const auto parts = finished_parts();
    ParcelHeader header;
    for (std::size_t i = 0; i < parts.size(); ++i) header.sizes[i] = parts[i]->size();
    consume(bytes_of(header));
    for (SpillBuffer* part : parts) part->drain(consume);
}

}  // namespace mpindex
