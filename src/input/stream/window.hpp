#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "input/stream/bad_input.hpp"
#include "input/stream/byte_source.hpp"

namespace mpindex {

struct WindowShape {
    char newline = '\n';
    std::uint64_t hold_bytes = UINT64_MAX;
    std::uint64_t offset = 0;                 ///< where the source starts in its file
    std::uint64_t expected_end = UINT64_MAX;  ///< reads become small near it
    std::uint64_t read_bytes = 512 << 10;
};

/// A cursor over a source that reads straight into a grain's bytes, so that records are never copied. Of a record
/// that outgrows `hold_bytes` it keeps only the size.
class Window {
public:
    Window(SourcePtr source, const WindowShape& shape);

    /// Goes on at the end of `bytes`.
    void attach(Bytes& bytes);
    /// Takes what lies ahead of the cursor out of the bytes, for the next `attach`.
    void detach();

    /// What lies ahead of the cursor: at least `count` bytes unless the source ends. It ends the life of earlier views.
    [[nodiscard]] std::string_view ahead(std::size_t count = 1) {
        if (bytes_->size() - cursor_ < count) [[unlikely]] {
            fill(count);
        }
        return {bytes_->data() + cursor_, bytes_->size() - cursor_};
    }

    /// The byte before the cursor; a line end at the start.
    [[nodiscard]] char previous() const { return cursor_ > floor_ ? (*bytes_)[cursor_ - 1] : before_floor_; }

    /// Moves over bytes that `ahead` has shown, and that hold `newlines` line ends.
    void advance(std::size_t count, std::uint64_t newlines) {
        cursor_ += count;
        offset_ += count;
        lines_ += newlines;
    }
    void advance(std::size_t count);

    /// Moves past the next line end, or else to the end of the source or to `limit`. Returns whether it found one.
    bool pass_line(std::uint64_t limit = UINT64_MAX);

    /// Returns whether the source had that many bytes.
    bool pass(std::uint64_t count);

    /// Starts a record at the cursor.
    void mark() {
        mark_ = cursor_;
        mark_offset_ = offset_;
        mark_lines_ = lines_;
    }
    [[nodiscard]] std::uint64_t marked_size() const { return offset_ - mark_offset_; }
    [[nodiscard]] std::uint64_t marked_line() const { return mark_lines_ + 1; }
    /// The bytes from the mark to the cursor, if they number at most `hold_bytes`.
    [[nodiscard]] std::string_view marked() const { return {bytes_->data() + mark_, cursor_ - mark_}; }
    /// The same, or only their start if they were too many to hold.
    [[nodiscard]] std::string_view head() const { return is_mark_held() ? marked() : std::string_view(head_); }

    [[nodiscard]] char newline() const { return shape_.newline; }
    [[nodiscard]] std::uint64_t offset() const { return offset_; }
    [[nodiscard]] std::uint64_t lines() const { return lines_; }
    void restart_lines() { lines_ = 0; }

    /// Set once the cursor has reached a point where the source is damaged. It looks like the end to the calls above.
    [[nodiscard]] const BadInput* damage() const { return damage_ && cursor_ == bytes_->size() ? &*damage_ : nullptr; }

private:
    void fill(std::size_t count);
    [[nodiscard]] bool is_mark_held() const { return marked_size() == cursor_ - mark_; }

    SourcePtr source_;
    WindowShape shape_;

    Bytes* bytes_ = nullptr;
    Bytes carried_;
    std::string head_;
    std::size_t floor_ = 0;  // no byte before it is known to precede the cursor in the source
    char before_floor_ = '\n';
    std::size_t cursor_ = 0;
    std::size_t mark_ = 0;
    std::uint64_t offset_;
    std::uint64_t mark_offset_;
    std::uint64_t lines_ = 0;
    std::uint64_t mark_lines_ = 0;
    bool ended_ = false;
    std::optional<BadInput> damage_;
};

}  // namespace mpindex
