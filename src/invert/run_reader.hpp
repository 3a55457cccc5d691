#pragma once

#include "codec/patched_block.hpp"
#include "index/term_writer.hpp"
#include "invert/parcel.hpp"

namespace mpindex {

/// A merge reads hundreds of streams, which is more than the processor follows by itself.
inline constexpr std::size_t read_ahead_bytes = 256;

class PackedStreamReader {
public:
    explicit PackedStreamReader(BlobReader bytes) : bytes_(std::move(bytes)) {}

    /// May overwrite 16 values past those asked for.
    void read(std::size_t count, std::uint32_t* out) {
        while (count > block_size - taken_) {
            copy(block_size - taken_, out);
            out += block_size - taken_;
            count -= block_size - taken_;
            const char*& at = bytes_.need(max_patched_bytes);
            at = get_patched_block(at, values_.data());
            for (std::size_t line = 0; line < read_ahead_bytes; line += 64) __builtin_prefetch(at + line);
            taken_ = 0;
        }
        copy(count, out);
        taken_ += count;
    }

private:
    void copy(std::size_t count, std::uint32_t* out) const {
        // Most reads are short, and a fixed step spares them a branch on their length.
        constexpr std::size_t step = 16;
        std::memcpy(out, &values_[taken_], step * sizeof *out);
        for (std::size_t done = step; done < count; done += step) {
            std::memcpy(out + done, &values_[taken_ + done], step * sizeof *out);
        }
    }

    BlobReader bytes_;
    std::size_t taken_ = block_size;
    std::array<std::uint32_t, block_size + 16> values_{};
};

/// Streams the run of a parcel. It starts before the first entry; read all of an entry's values before moving on.
class RunReader {
public:
    RunReader(const PlacedParcel& parcel, std::size_t window_bytes)
        : terms_(parcel.part(ParcelPart::terms), window_bytes),
          lengths_(parcel.part(ParcelPart::lengths), window_bytes),
          gaps_({parcel.part(ParcelPart::gaps), window_bytes}),
          frequencies_({parcel.part(ParcelPart::frequencies), window_bytes}),
          positions_({parcel.part(ParcelPart::positions), window_bytes}) {
        part_.base = parcel.flush_base;
    }

    [[nodiscard]] bool next() {
        if (terms_.done()) return false;
        constexpr std::size_t numbers_bytes = 4 * max_varint_bytes;
        const char*& place = terms_.need(numbers_bytes);
        if (terms_.has_unread()) {
            const char* size = place;
            (void)terms_.need(get_varint(size) + numbers_bytes);
        }
        const char* at = place;
        term_ = get_string(at);
        const std::uint64_t code = get_varint(at);
        part_.documents = static_cast<std::uint32_t>(code >> 1);
        part_.occurrences = part_.documents + get_varint_if((code & 1) != 0, at);
        part_.last_document = static_cast<std::uint32_t>(get_varint_if(part_.documents > 1, at));
        place = at;
        __builtin_prefetch(at + read_ahead_bytes);
        return true;
    }

    /// Padded.
    [[nodiscard]] std::string_view term() const { return term_; }
    [[nodiscard]] const ListPart& part() const { return part_; }

    void read_postings(std::size_t count, std::uint32_t* gaps, std::uint32_t* frequencies, std::uint8_t* lengths) {
        gaps_.read(count, gaps);
        frequencies_.read(count, frequencies);
        const char* const taken = lengths_.take(count).data();
        __builtin_prefetch(taken + read_ahead_bytes);
        copy_padded(reinterpret_cast<char*>(lengths), taken, count);
    }
    void read_positions(std::size_t count, std::uint32_t* positions) { positions_.read(count, positions); }

private:
    std::string_view term_;
    ListPart part_;
    BlobReader terms_;
    BlobReader lengths_;
    PackedStreamReader gaps_;
    PackedStreamReader frequencies_;
    PackedStreamReader positions_;
};

}  // namespace mpindex
