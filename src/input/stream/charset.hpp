#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "input/stream/byte_source.hpp"

struct UConverter;

namespace mpindex {

/// Converts one encoding to UTF-8 through ICU. Each invalid sequence becomes the byte 0xFF, which is never valid
/// UTF-8, so that one later check serves every encoding.
class Transcoder {
public:
    /// Null if ICU does not know the name.
    [[nodiscard]] static std::unique_ptr<Transcoder> open(const std::string& encoding);

    /// Whether even ASCII takes several bytes, as in UTF-16, so that records cannot be found before converting.
    [[nodiscard]] bool is_wide() const;

    /// Whether converting `text` would surely change nothing.
    [[nodiscard]] bool leaves_alone(std::string_view text) const;

    /// Appends to `out`. A text may come in several parts; after the last, the next call starts a new text.
    void convert(std::string_view part, bool is_last, Bytes& out);

private:
    using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

    Transcoder(Converter from, Converter to);

    Converter from_;
    Converter to_;
    bool extends_ascii_ = false;
};

/// If `encoding` or else a byte order mark says that `source` is in a wide encoding, makes it UTF-8 and returns true.
bool narrow_to_utf8(SourcePtr& source, const std::string& encoding);

[[nodiscard]] bool is_valid_utf8(std::string_view text);

/// Appends `text` with U+FFFD for each invalid sequence, and returns their number.
std::uint64_t append_repaired(std::string_view text, Bytes& out);

void append_code_point(char32_t code_point, char*& out);

}  // namespace mpindex
