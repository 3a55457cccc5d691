#include "analysis/piece_scanner.hpp"

#include <algorithm>
#include <utility>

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

std::size_t PieceScanner::cut_into_pairs(std::size_t count) {
    const char* const text = copy_.data();
    const std::size_t room = std::max<std::size_t>(begins_.size(), count > 0 ? ends_[count - 1] : 0);
    cut_begins_.resize(room);
    cut_ends_.resize(room);
    std::size_t cut = 0;
    const auto add = [&](std::uint32_t begin, std::uint32_t end) {
        cut_begins_[cut] = begin;
        cut_ends_[cut++] = end;
    };
    std::uint32_t character_end = UINT32_MAX;  // of the latest that takes part in pairs
    for (std::size_t piece = 0; piece < count; ++piece) {
        const std::uint32_t end = ends_[piece];
        const auto read = [&](std::uint32_t at) { return alphabet_.read(text + at, text + end); };
        std::uint32_t begin = begins_[piece];
        for (std::uint32_t at = begin; at < end;) {
            const Character character = read(at);
            const std::uint32_t start = std::exchange(at, at + character.size);
            if (character.role != Role::ideograph) continue;
            while (at < end && extenders.has(read(at).role)) at += read(at).size;
            if (begin < start) add(begin, start);
            if (character_end == start) add(cut_begins_[cut - 1], at);
            add(start, at);
            begin = character_end = at;
        }
        if (begin < end) add(begin, end);
    }
    std::swap(begins_, cut_begins_);
    std::swap(ends_, cut_ends_);
    return cut;
}

std::size_t PieceScanner::apply_language(std::string_view window, std::size_t count) {
    if (alphabet_.language().case_locale != nullptr) {
        // The one ASCII letter whose case depends on the locale.
        for (std::size_t at = window.find('I'); at < window.size(); at = window.find('I', at + 1)) copy_[at] = 'I';
    }
    return alphabet_.language().pairs ? cut_into_pairs(count) : count;
}

PieceBatch PieceScanner::scan(std::string_view& text) {
    const std::string_view window = text.substr(0, window_bytes);
    std::size_t count = apply_language(window, scan_window(window));
    std::size_t taken = text.size();
    if (text.size() > window_bytes) {
        taken = whole_characters(text, window_bytes - context_bytes).size();
        for (const std::size_t sure = taken; count > 0 && ends_[count - 1] > sure; --count) {
            taken = std::min<std::size_t>(taken, begins_[count - 1]);
        }
        // A character whose pair with the next must wait is scanned again with it.
        if (count > 0 && begins_[count - 1] == taken) --count;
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
    begins_[0] = 0;
    ends_[0] = static_cast<std::uint32_t>(size);
    const std::size_t count = apply_language(text.substr(0, size), 1);
    text.remove_prefix(size);
    return {copy_.data(), begins_.data(), ends_.data(), count};
}

}  // namespace mpindex
