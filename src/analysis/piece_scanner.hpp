#pragma once

#include <cstdint>
#include <string_view>

#include "analysis/alphabet.hpp"
#include "base/buffer.hpp"
#include "mpindex/settings.hpp"

namespace mpindex {

/// Piece i is text[begins[i], ends[i]). The text is a copy, with ASCII letters folded if the analyzer folds case,
/// and 32 bytes may be read from the start of any piece.
struct PieceBatch {
    const char* text = nullptr;
    const std::uint32_t* begins = nullptr;
    const std::uint32_t* ends = nullptr;
    std::size_t count = 0;
};

/// Cuts text, 64 bytes at a time, where no word of the analyzer can run across. Pieces are never empty. In a
/// language with pairs, the piece of two characters lies between those of each, and overlaps them.
class PieceScanner {
public:
    /// A text of at most this size is taken in one call.
    static constexpr std::size_t whole_bytes = 4096;

    explicit PieceScanner(const AnalyzerSettings& settings);

    /// Takes a few kilobytes of whole pieces off the front of `text`, or more if one piece is longer.
    /// The batch may hold no piece, and lasts until the next call.
    [[nodiscard]] PieceBatch scan(std::string_view& text);

private:
    /// Finds the pieces of `window` as if it were the whole text.
    [[nodiscard]] std::size_t scan_window(std::string_view window);
    /// Puts the language's rules over the first `count` pieces of `window`, and returns how many there are then.
    [[nodiscard]] std::size_t apply_language(std::string_view window, std::size_t count);
    [[nodiscard]] std::size_t cut_into_pairs(std::size_t count);
    [[nodiscard]] PieceBatch take_long_piece(std::string_view& text);

    Alphabet alphabet_;
    Bytes copy_;
    Buffer<std::uint32_t> begins_;
    Buffer<std::uint32_t> ends_;
    Buffer<std::uint32_t> cut_begins_;
    Buffer<std::uint32_t> cut_ends_;
};

}  // namespace mpindex
