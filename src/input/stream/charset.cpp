#include "input/stream/charset.hpp"

#include <simdjson.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/utf8.h>

#include <array>
#include <numeric>

#include "base/utf8.hpp"
#include "input/stream/web_encodings.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

/// Writes a lone surrogate, which the UTF-8 side then replaces with its substitute, unless `changes` has the byte.
void mark_invalid(const void* changes, UConverterToUnicodeArgs* arguments, const char* bytes, std::int32_t size,
                  UConverterCallbackReason reason, UErrorCode* status) {
    if (reason > UCNV_IRREGULAR) return;
    UChar character = 0xDC00;
    for (auto rest = *static_cast<const std::u16string_view*>(changes); !rest.empty(); rest.remove_prefix(2)) {
        if (size == 1 && rest[0] == static_cast<std::uint8_t>(bytes[0])) character = rest[1];
    }
    *status = U_ZERO_ERROR;
    ucnv_cbToUWriteUChars(arguments, &character, 1, 0, status);
}

class TranscodingSource final : public BatchSource {
public:
    TranscodingSource(SourcePtr source, std::unique_ptr<Transcoder> transcoder)
        : source_(std::move(source)), transcoder_(std::move(transcoder)) {}

private:
    bool make_batch(Bytes& batch) override {
        const std::string_view part = source_->peek(1);
        transcoder_->convert(part, part.empty(), batch);
        source_->consume(part.size());
        return !part.empty();
    }

    SourcePtr source_;
    std::unique_ptr<Transcoder> transcoder_;
};

}  // namespace

std::unique_ptr<Transcoder> Transcoder::open(const std::string& encoding) {
    if (encoding.empty() || encoding[0] == '\0') return nullptr;  // ICU would take the host's default
    UErrorCode status = U_ZERO_ERROR;
    Converter from(ucnv_open(encoding.c_str(), &status), ucnv_close);
    Converter to(ucnv_open("UTF-8", &status), ucnv_close);
    ucnv_setSubstChars(to.get(), "\xFF", 1, &status);
    if (U_FAILURE(status) != 0) return nullptr;
    return std::unique_ptr<Transcoder>(new Transcoder(std::move(from), std::move(to)));
}

std::unique_ptr<Transcoder> Transcoder::open_labelled(std::string_view label) {
    if (const WebEncoding* known = web_encoding(label)) {
        std::unique_ptr<Transcoder> transcoder = open(known->icu_name);
        if (transcoder) transcoder->change_characters(known->changes);
        return transcoder;
    }
    if (label.find_first_of("/,") != std::string_view::npos) return nullptr;  // ICU would see a path or options
    std::unique_ptr<Transcoder> transcoder = open(std::string(label));
    return transcoder && transcoder->keeps("<meta charset=a+b>") ? std::move(transcoder) : nullptr;
}

Transcoder::Transcoder(Converter from, Converter to) : from_(std::move(from)), to_(std::move(to)) {
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setToUCallBack(from_.get(), mark_invalid, &changes_, nullptr, nullptr, &status);
    if (ucnv_getMaxCharSize(from_.get()) > 1) return;
    std::string all_ascii(128, '\0');
    std::iota(all_ascii.begin(), all_ascii.end(), '\0');
    extends_ascii_ = keeps(all_ascii);
}

bool Transcoder::keeps(std::string_view text) {
    Bytes converted;
    convert(text, true, converted);
    return converted.view() == text;
}

void Transcoder::change_characters(std::u16string_view changes) {
    changes_ = changes;
    if (changes.empty() || ucnv_getMaxCharSize(from_.get()) > 1) return;
    std::vector<std::string> texts;
    for (unsigned byte = 0; byte <= UINT8_MAX; ++byte) {
        Bytes text;
        convert(std::string(1, static_cast<char>(byte)), true, text);
        texts.emplace_back(text.view());
    }
    for (; !changes.empty(); changes.remove_prefix(2)) {
        std::array<char, U8_MAX_LENGTH> text{};
        char* end = text.data();
        append_code_point(changes[1], end);
        texts[changes[0]].assign(text.data(), end);
    }
    byte_texts_ = std::move(texts);
}

bool Transcoder::leaves_alone(std::string_view text) const {
    return extends_ascii_ ? is_ascii(text) : ucnv_getType(from_.get()) == UCNV_UTF8;
}

bool Transcoder::is_wide() const {
    return ucnv_getMinCharSize(from_.get()) > 1;
}

void Transcoder::convert(std::string_view part, bool is_last, Bytes& out) {
    if (!byte_texts_.empty()) {
        for (const char byte : part) out.append(byte_texts_[static_cast<std::uint8_t>(byte)]);
        return;
    }
    std::array<UChar, 2048> pivot;
    UChar* pivot_read = pivot.data();
    UChar* pivot_write = pivot.data();
    const char* next = part.empty() ? "" : part.data();
    const char* const end = next + part.size();
    UErrorCode status = U_ZERO_ERROR;
    do {
        status = U_ZERO_ERROR;
        const auto room = static_cast<std::size_t>(end - next) + 4 * pivot.size();
        char* target = out.room(room);
        ucnv_convertEx(to_.get(), from_.get(), &target, target + room, &next, end, pivot.data(), &pivot_read,
                       &pivot_write, pivot.data() + pivot.size(), 0, static_cast<UBool>(is_last), &status);
        out.set_end(target);
    } while (status == U_BUFFER_OVERFLOW_ERROR);
    if (U_FAILURE(status) != 0) throw Error(std::string("cannot convert text: ") + u_errorName(status));
}

bool narrow_to_utf8(SourcePtr& source, const std::string& encoding) {
    const std::string_view head = source->peek(4).substr(0, 4);
    UErrorCode status = U_ZERO_ERROR;
    const char* marked =
        ucnv_detectUnicodeSignature(head.data(), static_cast<std::int32_t>(head.size()), nullptr, &status);
    std::unique_ptr<Transcoder> transcoder = Transcoder::open(marked != nullptr ? marked : encoding);
    if (!transcoder || !transcoder->is_wide()) return false;
    source = std::make_unique<TranscodingSource>(std::move(source), std::move(transcoder));
    return true;
}

bool is_valid_utf8(std::string_view text) {
    return simdjson::validate_utf8(text.data(), text.size());
}

std::uint64_t append_repaired(std::string_view text, Bytes& out) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    std::uint64_t replaced = 0;
    std::size_t copied = 0;
    for (std::size_t next = 0; next < text.size();) {
        const std::size_t start = next;
        UChar32 code_point = 0;
        U8_NEXT(bytes, next, text.size(), code_point);
        if (code_point >= 0) continue;
        out.append(text.substr(copied, start - copied));
        out.append(std::string_view("\xEF\xBF\xBD"));
        copied = next;
        ++replaced;
    }
    out.append(text.substr(copied));
    return replaced;
}

void append_code_point(char32_t code_point, char*& out) {
    std::size_t size = 0;
    U8_APPEND_UNSAFE(out, size, code_point);
    out += size;
}

}  // namespace mpindex
