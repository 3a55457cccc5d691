#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "input/stream/byte_source.hpp"

struct UConverter;

namespace mpindex {

/// Converts one encoding to UTF-8 through ICU. Each invalid sequence becomes the byte 0xFF, which is never valid
/// UTF-8, so that one later check serves every encoding.
class Transcoder {
public:
    Transcoder(const Transcoder&) = delete;
    Transcoder& operator=(const Transcoder&) = delete;

    /// Null if ICU does not know the name.
    [[nodiscard]] static std::unique_ptr<Transcoder> open(const std::string& encoding);

    /// For a charset that a page or a header declares: what browsers take the label to mean, or else what ICU does, if
    /// that encoding could have spelt the label. Null if there is none.
    [[nodiscard]] static std::unique_ptr<Transcoder> open_labelled(std::string_view label);

    /// Whether even ASCII takes several bytes, as in UTF-16, so that records cannot be found before converting.
    [[nodiscard]] bool is_wide() const;

    /// Whether converting `text` would surely change nothing.
    [[nodiscard]] bool leaves_alone(std::string_view text) const;

    /// Appends to `out`. A text may come in several parts; after the last, the next call starts a new text.
    void convert(std::string_view part, bool is_last, Bytes& out);

private:
    using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

    Transcoder(Converter from, Converter to);

    [[nodiscard]] bool keeps(std::string_view text);
    void change_characters(std::u16string_view changes);

    Converter from_;
    Converter to_;
    bool extends_ascii_ = false;
    std::u16string_view changes_;
    std::vector<std::string> byte_texts_;  // takes ICU's place for an encoding of single bytes that has changes
};

/// If `encoding` or else a byte order mark says that `source` is in a wide encoding, makes it UTF-8 and returns true.
bool narrow_to_utf8(SourcePtr& source, const std::string& encoding);

[[nodiscard]] bool is_valid_utf8(std::string_view text);

/// Appends `text` with U+FFFD for each invalid sequence, and returns their number.
std::uint64_t append_repaired(std::string_view text, Bytes& out);

void append_code_point(char32_t code_point, char*& out);

}  // namespace mpindex
