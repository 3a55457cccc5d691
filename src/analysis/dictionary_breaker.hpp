#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

struct UBreakIterator;

namespace mpindex {

/// Finds the words of Thai, Lao, Khmer and Burmese with ICU's dictionaries, which it opens on first use.
/// Use each from one thread.
class DictionaryBreaker {
public:
    /// Where each word of `run` ends, in order, up to the end of the run. The list lasts until the next call.
    [[nodiscard]] std::span<const char* const> word_ends(std::string_view run);

private:
    std::shared_ptr<UBreakIterator> iterator_;
    std::vector<char16_t> units_;
    std::vector<const char*> ends_;
};

}  // namespace mpindex
