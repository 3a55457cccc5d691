#include "analysis/dictionary_breaker.hpp"

#include <fmt/core.h>
#include <unicode/ubrk.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

#include "mpindex/error.hpp"

namespace mpindex {

std::span<const char* const> DictionaryBreaker::word_ends(std::string_view run) {
    UErrorCode status = U_ZERO_ERROR;
    if (!iterator_) iterator_.reset(ubrk_open(UBRK_WORD, "", nullptr, 0, &status), ubrk_close);
    // ICU goes back and forth in the text, which is much quicker in UTF-16.
    units_.resize(run.size());
    std::int32_t size = 0;
    u_strFromUTF8(units_.data(), static_cast<std::int32_t>(units_.size()), &size, run.data(),
                  static_cast<std::int32_t>(run.size()), &status);
    if (U_SUCCESS(status)) ubrk_setText(iterator_.get(), units_.data(), size, &status);
    if (U_FAILURE(status)) throw Error(fmt::format("ICU cannot find the words of a text: {}", u_errorName(status)));
    ends_.clear();
    std::size_t bytes = 0;
    for (std::int32_t start = 0, end = 0; (end = ubrk_next(iterator_.get())) != UBRK_DONE; start = end) {
        U8_FWD_N_UNSAFE(run, bytes, u_countChar32(&units_[start], end - start));
        ends_.push_back(run.data() + bytes);
    }
    return ends_;
}

}  // namespace mpindex
