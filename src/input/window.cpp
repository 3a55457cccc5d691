#include "input/window.hpp"

#include "input/scan.hpp"

namespace mpindex {
namespace {

// Large enough for shared file systems, and small enough to be scanned while still in the cache.
constexpr std::uint64_t most_read_bytes = 512 << 10;
constexpr std::uint64_t least_read_bytes = 16 << 10;

}  // namespace

Window::Window(SourcePtr source, char newline, std::uint64_t hold_bytes, std::uint64_t offset,
               std::uint64_t expected_end)
    : source_(std::move(source)),
      newline_(newline),
      hold_bytes_(hold_bytes),
      expected_end_(expected_end),
      offset_(offset),
      mark_offset_(offset) {}

void Window::attach(Bytes& bytes) {
    bytes_ = &bytes;
    floor_ = cursor_ = bytes.size();
    bytes.append(carried_.view());
    carried_.clear();
    mark();
}

void Window::detach() {
    before_floor_ = previous();
    carried_.append(bytes_->view().substr(cursor_));
    bytes_->resize(cursor_);
}

void Window::fill(std::size_t count) {
    if (marked_size() > hold_bytes_) {
        before_floor_ = previous();
        const std::size_t unread = bytes_->size() - cursor_;
        std::memmove(bytes_->data() + mark_, bytes_->data() + cursor_, unread);
        floor_ = cursor_ = mark_;
        bytes_->resize(cursor_ + unread);
    }
    while (bytes_->size() - cursor_ < count && !ended_) {
        const std::uint64_t read_to = offset_ + (bytes_->size() - cursor_);
        const std::uint64_t distance = std::max(read_to, expected_end_) - std::min(read_to, expected_end_);
        const std::size_t step = std::min(distance, most_read_bytes) + least_read_bytes;
        try {
            const std::size_t size = source_->read({bytes_->room(step), step});
            bytes_->resize(bytes_->size() + size);
            ended_ = size == 0;
        } catch (const BadInput& bad) {
            damage_ = bad;
            ended_ = true;
        }
    }
}

void Window::advance(std::size_t count) {
    advance(count, count_byte({bytes_->data() + cursor_, count}, newline_));
}

bool Window::pass_line(std::uint64_t limit) {
    for (std::string_view rest; offset_ < limit && !(rest = ahead()).empty();) {
        rest = rest.substr(0, limit - offset_);
        const std::size_t end = rest.find(newline_);
        if (end != std::string_view::npos) {
            advance(end + 1, 1);
            return true;
        }
        advance(rest.size(), 0);
    }
    return false;
}

bool Window::pass(std::uint64_t count) {
    for (std::string_view rest; count > 0 && !(rest = ahead()).empty();) {
        const std::size_t step = std::min<std::uint64_t>(count, rest.size());
        advance(step, 0);
        count -= step;
    }
    return count == 0;
}

}  // namespace mpindex
