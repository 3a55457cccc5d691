#include "input/stream/pipe.hpp"

#include "base/file.hpp"

namespace mpindex {
namespace {

thread_local const PipeWatch* pipe_watch = nullptr;

class PipeSource final : public ByteSource {
public:
    PipeSource(const std::string& path, std::uint64_t* disk_bytes)
        : file_(File::open_pipe(path)), disk_bytes_(disk_bytes) {}

private:
    std::size_t produce(std::span<char> into) override {
        std::size_t size = 0;
        while (size < into.size() && !ended_) {
            const std::optional<std::size_t> more = file_.read_some(into.subspan(size));
            if (!more && pipe_watch != nullptr) pipe_watch->check();
            ended_ = more == 0;  // a terminal would wait for a second end
            size += more.value_or(0);
        }
        if (disk_bytes_ != nullptr) *disk_bytes_ += size;
        return size;
    }

    File file_;
    std::uint64_t* disk_bytes_;
    bool ended_ = false;
};

}  // namespace

PipeWatch::PipeWatch(std::function<void()> checkpoint) : check(std::move(checkpoint)) {
    pipe_watch = this;
}

PipeWatch::~PipeWatch() {
    pipe_watch = nullptr;
}

SourcePtr open_pipe(const std::string& path, std::uint64_t* disk_bytes) {
    return std::make_unique<PipeSource>(path, disk_bytes);
}

}  // namespace mpindex
