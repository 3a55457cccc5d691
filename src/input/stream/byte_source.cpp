#include "input/stream/byte_source.hpp"

#include "input/stream/bad_input.hpp"

namespace mpindex {
namespace {

constexpr std::size_t least_peek_bytes = 64 << 10;

class MemorySource final : public ByteSource {
public:
    explicit MemorySource(std::string_view bytes) : rest_(bytes) {}

private:
    std::size_t produce(std::span<char> into) override {
        const std::size_t size = rest_.copy(into.data(), into.size());
        rest_.remove_prefix(size);
        return size;
    }

    std::string_view rest_;
};

}  // namespace

std::size_t ByteSource::fill(std::span<char> into) {
    std::size_t done = 0;
    try {
        while (done < into.size() && !ended_) {
            const std::size_t produced = produce(into.subspan(done));
            ended_ = produced == 0;
            done += produced;
        }
    } catch (const BadInput&) {
        damage_ = std::current_exception();
        ended_ = true;
    }
    return done;
}

std::size_t ByteSource::read(std::span<char> into) {
    std::size_t done = peeked_.view().copy(into.data(), into.size(), start_);
    start_ += done;
    done += fill(into.subspan(done));
    if (done == 0 && damage_) std::rethrow_exception(damage_);
    position_ += done;
    return done;
}

std::string_view ByteSource::peek(std::size_t count) {
    const std::size_t held = peeked_.size() - start_;
    if (held < count && !ended_) {
        if (held > 0) std::memmove(peeked_.data(), peeked_.data() + start_, held);
        start_ = 0;
        peeked_.resize(held);
        const std::size_t wanted = std::max(count, least_peek_bytes) - held;
        peeked_.resize(held + fill({peeked_.room(wanted), wanted}));
    }
    if (start_ == peeked_.size() && damage_) std::rethrow_exception(damage_);
    return peeked_.view().substr(start_);
}

std::uint64_t ByteSource::skip(std::uint64_t count) {
    const std::size_t held = std::min<std::uint64_t>(count, peeked_.size() - start_);
    consume(held);
    const std::uint64_t jumped = jump(count - held);
    position_ += jumped;
    return held + jumped;
}

void ByteSource::drain() {
    while (const std::size_t size = peek(1).size()) consume(size);
}

std::size_t BatchSource::produce(std::span<char> into) {
    while (given_ == batch_.size() && has_more_) {
        batch_.clear();
        given_ = 0;
        has_more_ = make_batch(batch_);
    }
    const std::size_t size = batch_.view().copy(into.data(), into.size(), given_);
    given_ += size;
    return size;
}

SourcePtr memory_source(std::string_view bytes) {
    return std::make_unique<MemorySource>(bytes);
}

}  // namespace mpindex
