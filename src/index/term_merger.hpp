#pragma once

#include <span>
#include <vector>

#include "codec/front_coding.hpp"

namespace mpindex {

/// Orders the entries of several cursors by term, and equal terms by cursor: a tree of losers over short keys.
/// A Cursor starts before its first entry, and has `bool next()` and a padded `std::string_view term()`.
template <class Cursor>
class TermMerger {
public:
    static constexpr std::size_t max_cursors = 1 << 20;

    explicit TermMerger(std::span<Cursor> cursors) : cursors_(cursors), losers_(cursors.size()) {
        if (!cursors.empty()) winner_ = play(1);
    }

    [[nodiscard]] bool done() const { return winner_ == spent; }

    /// The cursor with the first entry.
    [[nodiscard]] std::size_t index() const { return static_cast<std::size_t>(winner_) % max_cursors; }
    [[nodiscard]] Cursor& top() const { return cursors_[index()]; }

    /// Moves that cursor on.
    void pop() {
        const std::size_t leaf = index();
        Key rising = advance(leaf);
        for (std::size_t node = (leaf + cursors_.size()) / 2; node > 0; node /= 2) {
            const Key waiting = losers_[node];
            const std::uint64_t is_beaten = -std::uint64_t{is_before(waiting, rising)};
            const Key swap = (waiting ^ rising) & (Key{is_beaten} << 64 | is_beaten);
            losers_[node] = waiting ^ swap;
            rising ^= swap;
        }
        winner_ = rising;
    }

private:
    /// From the top: 13 bytes of the term, 4 bits of its size (14 for any longer), 20 bits of cursor.
    using Key = unsigned __int128;
    static constexpr std::size_t key_bytes = 13;
    static constexpr Key spent = ~Key{0};

    Key advance(std::size_t leaf) {
        if (!cursors_[leaf].next()) return spent;
        const std::string_view term = cursors_[leaf].term();
        const std::size_t more = std::clamp<std::size_t>(term.size(), 8, key_bytes) - 8;
        const std::uint64_t low = sort_prefix({term.data() + 8, more}) | std::min(term.size(), key_bytes + 1) << 20;
        return Key{sort_prefix(term)} << 64 | low | leaf;
    }

    [[nodiscard]] bool is_before(Key left, Key right) const {
        const auto low = static_cast<std::uint64_t>(left);
        const Key difference = left ^ right;
        if ((static_cast<std::uint64_t>(difference >> 64) | static_cast<std::uint64_t>(difference) >> 20 |
             ((low >> 20 & 15) ^ (key_bytes + 1))) == 0) [[unlikely]] {
            const int order = cursors_[low % max_cursors].term().compare(
                cursors_[static_cast<std::size_t>(right) % max_cursors].term());
            if (order != 0) return order < 0;
        }
        return left < right;
    }

    Key play(std::size_t node) {
        if (node >= cursors_.size()) return advance(node - cursors_.size());
        const Key left = play(2 * node);
        const Key right = play(2 * node + 1);
        const bool left_wins = is_before(left, right);
        losers_[node] = left_wins ? right : left;
        return left_wins ? left : right;
    }

    std::span<Cursor> cursors_;
    std::vector<Key> losers_;
    Key winner_ = spent;
};

}  // namespace mpindex
