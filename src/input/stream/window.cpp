#include "input/stream/window.hpp"

#include "input/stream/scan.hpp"

namespace mpindex {

Window::Window(SourcePtr source, const WindowShape& shape)
    : source_(std::move(source)), shape_(shape), offset_(shape.offset), mark_offset_(shape.offset) {}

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
    if (marked_size() > shape_.hold_bytes) {
        constexpr std::size_t kept_bytes = 1 << 20;
        if (is_mark_held()) head_ = marked().substr(0, kept_bytes);
        before_floor_ = previous();
        const std::size_t unread = bytes_->size() - cursor_;
        std::memmove(bytes_->data() + mark_, bytes_->data() + cursor_, unread);
        floor_ = cursor_ = mark_;
        bytes_->resize(cursor_ + unread);
    }
    while (bytes_->size() - cursor_ < count && !ended_) {
        const std::uint64_t read_to = offset_ + (bytes_->size() - cursor_);
        const std::uint64_t distance = std::max(read_to, shape_.expected_end) - std::min(read_to, shape_.expected_end);
        const std::size_t step = std::min(distance + shape_.read_bytes / 32, shape_.read_bytes) + 1;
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
    advance(count, count_byte({bytes_->data() + cursor_, count}, shape_.newline));
}

bool Window::pass_line(std::uint64_t limit) {
    for (std::string_view rest; offset_ < limit && !(rest = ahead()).empty();) {
        rest = rest.substr(0, limit - offset_);
        const std::size_t end = rest.find(shape_.newline);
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
