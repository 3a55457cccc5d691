#include "input/stream/lzw.hpp"

#include <array>
#include <string>
#include <vector>

#include "input/stream/bad_input.hpp"

namespace mpindex {
namespace {

/// Codes come in groups of eight, lowest bit first. A change of their width discards the rest of its group.
class LzwSource final : public BatchSource {
public:
    explicit LzwSource(SourcePtr source) : source_(std::move(source)) {
        for (unsigned byte = 0; byte < clear_code; ++byte) table_[byte] = {.size = 1, .last = static_cast<char>(byte)};
    }

private:
    static constexpr unsigned clear_code = 256;
    static constexpr unsigned first_width = 9;
    static constexpr unsigned greatest_width = 16;

    /// An earlier entry's text and one more byte.
    struct Entry {
        std::uint16_t prefix = 0;
        std::uint16_t size = 0;
        char last = 0;
    };

    bool make_batch(Bytes& batch) override {
        constexpr std::size_t batch_bytes = 64 << 10;
        if (width_ == 0) read_header();
        if (fault_ != nullptr) throw BadInput(reasons::damaged, std::string("the Unix compress data is ") + fault_);
        while (batch.size() < batch_bytes && fault_ == nullptr) {
            const std::string_view group = source_->peek(width_).substr(0, width_);
            if (group.empty()) return false;
            decode_group(group, batch);
            source_->consume(group.size());
        }
        return true;
    }

    void read_header() {
        constexpr std::size_t header_bytes = 3;
        const std::string_view header = source_->peek(header_bytes);
        if (header.size() < header_bytes) {
            fault_ = "truncated";
            return;
        }
        last_width_ = header[2] & 0x1F;
        has_clear_code_ = (header[2] & 0x80) != 0;
        if (last_width_ < first_width || last_width_ > greatest_width) fault_ = "damaged";
        source_->consume(header_bytes);
        restart();
    }

    void restart() {
        width_ = first_width;
        entries_ = clear_code + (has_clear_code_ ? 1 : 0);
        has_previous_ = false;
    }

    void decode_group(std::string_view group, Bytes& out) {
        std::array<char, greatest_width + sizeof(std::uint32_t)> padded{};
        group.copy(padded.data(), group.size());
        for (std::size_t bit = 0; bit < 8 * group.size(); bit += width_) {
            const unsigned code = load<std::uint32_t>(&padded[bit / 8]) >> bit % 8 & ((1U << width_) - 1);
            if (const std::size_t left = 8 * group.size() - bit; left < width_) {
                if (left >= 8 && code != 0) fault_ = "truncated";
                return;
            }
            if (code == clear_code && has_clear_code_) return restart();
            if (code > entries_ || (code == entries_ && !has_previous_)) {
                fault_ = "damaged";
                return;
            }
            write_text(code, out);
            if (entries_ == 1U << width_ && width_ < last_width_) {
                ++width_;
                return;
            }
        }
    }

    /// Each code adds an entry: the text before it, and its own first byte. It may name that very entry.
    void write_text(unsigned code, Bytes& out) {
        const bool adds_entry = has_previous_ && entries_ < 1U << last_width_;
        if (adds_entry) {
            table_[entries_] = {previous_, static_cast<std::uint16_t>(table_[previous_].size + 1), first_byte_};
        }
        const std::size_t size = table_[code].size;
        char* const text = out.room(size);
        for (std::size_t i = size, link = code; i-- > 0; link = table_[link].prefix) text[i] = table_[link].last;
        out.set_end(text + size);
        first_byte_ = text[0];
        if (adds_entry) table_[entries_++].last = first_byte_;
        previous_ = static_cast<std::uint16_t>(code);
        has_previous_ = true;
    }

    SourcePtr source_;
    std::vector<Entry> table_ = std::vector<Entry>(std::size_t{1} << greatest_width);
    unsigned entries_ = 0;
    unsigned width_ = 0;
    unsigned last_width_ = 0;
    bool has_clear_code_ = false;
    bool has_previous_ = false;
    std::uint16_t previous_ = 0;
    char first_byte_ = 0;          // of the previous code's text
    const char* fault_ = nullptr;  // thrown once the bytes before it have been handed out
};

}  // namespace

SourcePtr decode_lzw(SourcePtr source) {
    return std::make_unique<LzwSource>(std::move(source));
}

}  // namespace mpindex
