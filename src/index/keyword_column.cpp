#include "index/keyword_column.hpp"

namespace mpindex {

void KeywordEncoder::add(std::span<const KeywordValue> values) {
    auto next = values.begin();
    for (std::uint32_t keyword = 0; keyword < columns_.size(); ++keyword) {
        auto& [coder, rows] = columns_[keyword];
        const auto end = std::find_if(next, values.end(), [&](const auto& each) { return each.keyword != keyword; });
        append_varint(rows, static_cast<std::uint64_t>(end - next));
        for (; next != end; ++next) {
            coder.append(rows, next->value);
            bytes_ += next->value.size();
        }
    }
}

void KeywordEncoder::finish(Bytes& out) {
    block_.clear();
    for (auto& [coder, rows] : columns_) {
        append_string(block_, rows.view());
        coder.restart();
        rows.clear();
    }
    append_string(out, block_.view());
    bytes_ = 0;
}

}  // namespace mpindex
