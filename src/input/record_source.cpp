#include "input/record_source.hpp"

namespace mpindex {
namespace {

class RecordLines final : public ByteSource {
public:
    RecordLines(RecordSource records, std::uint64_t& bytes_read)
        : records_(std::move(records)), bytes_read_(bytes_read) {}

private:
    std::size_t produce(std::span<char> into) override {
        while (unread_.empty() && has_more_) {
            writer_.clear();
            has_more_ = records_(writer_);
            unread_ = writer_.lines();
        }
        const std::size_t size = unread_.copy(into.data(), into.size());
        unread_.remove_prefix(size);
        bytes_read_ += size;
        return size;
    }

    RecordSource records_;
    std::uint64_t& bytes_read_;
    RecordWriter writer_;
    std::string_view unread_;
    bool has_more_ = true;
};

}  // namespace

SourcePtr open_records(RecordSource records, std::uint64_t& bytes_read) {
    return std::make_unique<RecordLines>(std::move(records), bytes_read);
}

}  // namespace mpindex
