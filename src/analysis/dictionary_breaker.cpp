#include "analysis/dictionary_breaker.hpp"

#include <fmt/core.h>
#include <unicode/ubrk.h>
#include <unicode/utext.h>

#include "mpindex/error.hpp"

namespace mpindex {

std::span<const char* const> DictionaryBreaker::word_ends(std::string_view run) {
    UErrorCode status = U_ZERO_ERROR;
    if (!iterator_) iterator_.reset(ubrk_open(UBRK_WORD, "", nullptr, 0, &status), ubrk_close);
    const icu::LocalUTextPointer text(
        utext_openUTF8(nullptr, run.data(), static_cast<std::int64_t>(run.size()), &status));
    if (U_SUCCESS(status)) ubrk_setUText(iterator_.get(), text.getAlias(), &status);
    if (U_FAILURE(status)) throw Error(fmt::format("ICU cannot find the words of a text: {}", u_errorName(status)));
    ends_.clear();
    for (std::int32_t end = ubrk_next(iterator_.get()); end != UBRK_DONE; end = ubrk_next(iterator_.get())) {
        ends_.push_back(run.data() + end);
    }
    return ends_;
}

}  // namespace mpindex
