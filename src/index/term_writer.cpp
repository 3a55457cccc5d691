#include "index/term_writer.hpp"

#include "codec/document_sets.hpp"
#include "codec/patched_block.hpp"
#include "codec/tail_block.hpp"

namespace mpindex {
namespace {

constexpr std::size_t max_tail_bytes = 2 * block_size * max_varint_bytes;

/// A bit set is searched without decoding, which is worth up to seven bits for each document.
constexpr std::size_t most_bit_set_bytes = 112;
static_assert(most_bit_set_bytes <= max_bit_set_bytes);

}  // namespace

TermWriter::TermWriter(SegmentWriter& segment, PostingsLevel level, const SpillPolicy& spill)
    : segment_(segment), level_(level), postings_(spill), skips_(spill), entries_(spill), index_(spill) {
    segment_.begin(Section::positions);
    term_.reserve(0);
}

void TermWriter::begin_term(std::string_view term) {
    if (terms_ > 0) end_term();
    Bytes& entries = entries_.tail();
    if (terms_++ % terms_per_block == 0) {
        entries_.settle();
        index_.append(bytes_of(TermIndexEntry{sort_prefix(term), entries_.size()}));
        constexpr std::uint64_t field = 0;
        for (const std::uint64_t number : {field, postings_start_, skips_.size(), positions_start_}) {
            append_varint(entries, number);
        }
        term_.clear();
    }
    append_front_coded(entries, term_.view(), term);
    term_.resize(term.size());
    copy_padded(term_.data(), term.data(), term.size());
}

std::uint32_t TermWriter::next_document_after_held() const {
    return std::accumulate(gaps_.begin(), gaps_.begin() + postings_held_, documents_covered_ + postings_held_);
}

char* TermWriter::put_bit_set(std::size_t bytes, char* out) const {
    // Each word is stored again and again as it fills, which spares a branch and a load for each document.
    std::fill_n(out, most_bit_set_bytes, 0);
    std::uint32_t bit = documents_covered_ % 8 - 1;
    std::uint64_t word = 0;
    for (const std::uint32_t gap : std::span(gaps_).first(block_size)) {
        const std::uint32_t previous = std::exchange(bit, bit + gap + 1);
        word = ((previous ^ bit) < 64 ? word : 0) | std::uint64_t{1} << bit % 64;
        store(out + bit / 64 * 8, word);
    }
    return out + bytes;
}

void TermWriter::write_skip(SkipEntry entry) {
    documents_covered_ = next_document_after_held();
    entry.last_document = documents_covered_ - 1;
    entry.postings_offset = static_cast<std::uint32_t>((postings_.size() - postings_start_) / 2);
    entry.first_position = first_position_;
    block_impacts_.add_postings(frequencies_.data(), lengths_.data(), postings_held_);
    entry.impacts = block_impacts_.take();
    for (const Impact impact : entry.impacts) term_impacts_.add(impact);
    skips_.append(bytes_of(entry));
}

void TermWriter::write_postings_block() {
    if (level_ == PostingsLevel::docs) frequencies_.fill(0);
    // The two bytes that describe a patched block go into the skip entry.
    std::array<char, patched_block_room> gaps;
    std::array<char, patched_block_room> frequencies;
    const char* gaps_end = nullptr;
    SkipEntry entry;
    if (const std::size_t bytes = bit_set_bytes(documents_covered_, next_document_after_held() - 1);
        bytes <= most_bit_set_bytes) {
        gaps_end = put_bit_set(bytes, &gaps[2]);
        entry.gap_width = bit_set_width;
    } else {
        gaps_end = put_patched_block(gaps_.data(), gaps.data());
        entry.gap_width = static_cast<std::uint8_t>(gaps[0]);
        entry.gap_patches = static_cast<std::uint8_t>(gaps[1]);
    }
    const char* const frequencies_end = put_patched_block(frequencies_.data(), frequencies.data());
    entry.frequency_width = static_cast<std::uint8_t>(frequencies[0]);
    entry.frequency_patches = static_cast<std::uint8_t>(frequencies[1]);
    write_skip(entry);

    postings_.tail().append({&gaps[2], gaps_end});
    postings_.tail().append({&frequencies[2], frequencies_end});
    postings_.settle();
    postings_held_ = 0;
    first_position_ = (segment_.section_bytes() - positions_start_) * block_size + positions_held_;
}

void TermWriter::write_positions_block() {
    Bytes& out = segment_.tail();
    out.set_end(put_patched_block(positions_.data(), out.room(patched_block_room)));
    segment_.settle();
    positions_held_ = 0;
}

char* TermWriter::put_postings_tail(char* out) const {
    if (counts_tell_frequencies(documents_, occurrences_)) return put_varints({gaps_.data(), postings_held_}, out);
    for (std::uint32_t i = 0; i < postings_held_; ++i) {
        const bool repeated = frequencies_[i] != 0;
        out = put_mixed_varint(out, std::uint64_t{gaps_[i]} << 1 | repeated);
        char* const past_frequency = put_mixed_varint(out, frequencies_[i]);
        out += (past_frequency - out) * repeated;
    }
    return out;
}

char* TermWriter::put_inline_lists(char* entry) const {
    // The counts come first but hold the size, so the lists are put together aside.
    std::array<char, 2 * max_inline_values * max_varint_bytes> lists;
    const auto size = static_cast<std::size_t>(
        put_varints({positions_.data(), positions_held_}, put_postings_tail(lists.data())) - lists.data());
    const std::uint64_t later_bytes = size - documents_ - positions_held_;
    const std::uint64_t more = (occurrences_ - documents_) << 4 | later_bytes >> 3;
    *entry++ = static_cast<char>(later_bytes % 8 << 5 | (documents_ - 1) << 2 | (more != 0 ? more_counts_flag : 0) |
                                 inline_lists_flag);
    entry += (put_mixed_varint(entry, more) - entry) * (more != 0);
    copy_padded(entry, lists.data(), size);
    return entry + size;
}

char* TermWriter::write_long_lists(char* entry) {
    const std::uint64_t repeats = occurrences_ - documents_;
    entry = put_mixed_varint(entry, std::uint64_t{documents_} << 2 | (repeats != 0 ? more_counts_flag : 0));
    entry += (put_mixed_varint(entry, repeats) - entry) * (repeats != 0);
    if (documents_ >= block_size) {
        if (level_ == PostingsLevel::docs) frequencies_.fill(0);
        if (postings_held_ > 0) write_skip({});
        entry = store(entry, term_impacts_.take());
    }
    Bytes& postings = postings_.tail();
    postings.set_end(put_postings_tail(postings.room(max_tail_bytes)));
    postings_.settle();
    entry = put_mixed_varint(entry, postings_.size() - postings_start_);
    postings_start_ = postings_.size();

    if (level_ == PostingsLevel::positions) {
        Bytes& positions = segment_.tail();
        positions.set_end(put_tail_block({positions_.data(), positions_held_}, positions.room(max_tail_bytes)));
        segment_.settle();
        entry = put_mixed_varint(entry, segment_.section_bytes() - positions_start_);
        positions_start_ = segment_.section_bytes();
    }
    return entry;
}

void TermWriter::end_term() {
    Bytes& entries = entries_.tail();
    if (level_ == PostingsLevel::docs) occurrences_ = documents_;
    const bool is_inline = (level_ == PostingsLevel::positions ? occurrences_ : documents_) <= max_inline_values;
    char* const entry = entries.room(max_tail_bytes);
    entries.set_end(is_inline ? put_inline_lists(entry) : write_long_lists(entry));
    documents_ = next_document_ = documents_covered_ = postings_held_ = positions_held_ = 0;
    occurrences_ = first_position_ = 0;
}

std::uint64_t TermWriter::finish() {
    if (terms_ > 0) end_term();
    segment_.add(Section::postings, postings_);
    segment_.add(Section::skips, skips_);
    segment_.add(Section::terms, entries_);
    segment_.add(Section::term_index, index_);
    return terms_;
}

}  // namespace mpindex
