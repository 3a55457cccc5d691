#pragma once

#include <memory>
#include <string_view>

#include "input/stream/frame.hpp"

namespace mpindex {

/// Runs one of the input's framers over text in memory.
class TextFrames {
public:
    TextFrames(std::string_view text, std::unique_ptr<Framer> framer)
        : text_(text), framer_(std::move(framer)), window_(memory_source(text), {.read_bytes = 1 << 10}) {
        window_.attach(bytes_);
    }
    TextFrames(const TextFrames&) = delete;
    TextFrames& operator=(const TextFrames&) = delete;

    [[nodiscard]] Frame next() {
        window_.mark();
        return framer_->next(window_, UINT64_MAX);
    }

    /// The latest frame, as a part of the text.
    [[nodiscard]] std::string_view text() const {
        return text_.substr(window_.offset() - window_.marked_size(), window_.marked_size());
    }

private:
    std::string_view text_;
    std::unique_ptr<Framer> framer_;
    Bytes bytes_;
    Window window_;
};

}  // namespace mpindex
