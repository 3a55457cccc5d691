#include "analysis/piece_scanner.hpp"

#include "analysis/piece_kernel.hpp"
#include "base/simd.hpp"

namespace mpindex {
namespace {

/// Whether a piece ends at some place depends on no byte further from it than this.
constexpr std::size_t context_bytes = 16;

static_assert(PieceScanner::whole_bytes == window_bytes);

}  // namespace

PieceScanner::PieceScanner(const AnalyzerSettings& settings)
    : alphabet_(settings),
      copy_(window_bytes + window_padding),
      begins_(window_bytes + window_padding),
      ends_(window_bytes + window_padding) {
    apply_simd_environment();
}

std::size_t PieceScanner::scan_window(std::string_view window) {
    return find_pieces(alphabet_, window, copy_.data(), begins_.data(), ends_.data());
}

PieceBatch PieceScanner::scan(std::string_view& text) {
    std::size_t count = scan_window(text.substr(0, window_bytes));
    std::size_t taken = text.size();
    if (text.size() > window_bytes) {
        taken = whole_characters(text, window_bytes - context_bytes).size();
        for (; count > 0 && ends_[count - 1] > taken; --count) taken = std::min<std::size_t>(taken, begins_[count - 1]);
        if (taken == 0) return take_long_piece(text);
    }
    text.remove_prefix(taken);
    return {copy_.data(), begins_.data(), ends_.data(), count};
}

PieceBatch PieceScanner::take_long_piece(std::string_view& text) {
    std::size_t size = 0;
    for (std::size_t start = 0; size == 0;) {
        start = whole_characters(text, start + window_bytes - 3 * context_bytes).size();
        const std::uint32_t* const ends = ends_.data() + scan_window(text.substr(start, window_bytes));
        const std::uint32_t* const end = std::lower_bound(std::as_const(ends_).data(), ends, context_bytes);
        const bool last_window = text.size() - start <= window_bytes;
        if (end != ends && (last_window || *end <= window_bytes - context_bytes)) size = start + *end;
        // Only bytes that are not UTF-8 can hide the end from a window that starts inside the piece.
        if (end == ends) size = whole_characters(text, start + context_bytes).size();
    }
    copy_.resize(std::max(copy_.size(), size + window_padding));
    const bool folds = alphabet_.kind() != Alphabet::Kind::whitespace;
    std::ranges::transform(text.substr(0, size), copy_.data(), [folds](char byte) {
        return folds && byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
    });
    text.remove_prefix(size);
    begins_[0] = 0;
    ends_[0] = static_cast<std::uint32_t>(size);
    return {copy_.data(), begins_.data(), ends_.data(), 1};
}

}  // namespace mpindex
