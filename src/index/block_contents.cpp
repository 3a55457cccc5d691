#include "index/block_contents.hpp"

#include <numeric>

namespace mpindex {

BlockContents::BlockContents(const DocumentBlock& block, const IndexSettings& settings)
    : settings_(settings),
      stored_(block, settings),
      first_document_(block.first_document),
      all_numbers_(block.numbers),
      all_keywords_(block.size()),
      texts_(settings.schema.texts()),
      text_ends_(texts_.size()),
      numbers_(settings.schema.numbers()) {
    std::iota(text_ends_.begin(), text_ends_.end(), 1);
    KeywordCursor cursor;
    for (std::uint32_t keyword = 0; keyword < settings.schema.keywords(); ++keyword) {
        cursor.open(block.keywords, keyword);
        for (std::vector<Keyword>& values : all_keywords_) {
            cursor.read_row([&](std::string_view value) { values.push_back({keyword, std::string(value)}); });
        }
    }
}

Content BlockContents::row(std::uint32_t row) {
    const std::uint32_t document = first_document_ + row;
    for (std::size_t i = 0; i < texts_.size() && settings_.store; ++i) texts_[i] = stored_.text(document, i);
    keywords_.clear();
    for (const auto& [keyword, value] : all_keywords_[row]) keywords_.push_back({keyword, value});
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
        numbers_[i] = load<std::int64_t>(&all_numbers_[(row * numbers_.size() + i) * sizeof(std::int64_t)]);
    }
    const std::string_view record = settings_.store_records ? stored_.record(document) : "";
    return {texts_, text_ends_, keywords_, numbers_, {}, record};
}

}  // namespace mpindex
