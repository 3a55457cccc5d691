#include "invert/term_table.hpp"

#include <bit>

#include "base/hash.hpp"
#include "codec/front_coding.hpp"

namespace mpindex {
namespace {

constexpr std::size_t short_key_bytes = 24;

/// For each size, the bytes of a key that count. The last is for longer texts, and keeps none.
constexpr auto key_masks = [] {
    std::array<std::array<std::uint64_t, 4>, short_key_bytes + 2> masks{};
    for (std::size_t size = 0; size <= short_key_bytes; ++size) {
        for (std::size_t byte = 0; byte < size; ++byte) masks[size][byte / 8] |= std::uint64_t{0xFF} << byte % 8 * 8;
    }
    return masks;
}();

}  // namespace

TermTable::TermTable(const AnalyzerSettings& settings) : analyzer_(settings) {
    grow(4096);
    clear();
}

void TermTable::clear() {
    std::memset(slots_.data(), 0, slots_.size() * sizeof(Slot));
    entries_ = 0;
    terms_.assign(first_term, {});
    texts_.resize(0);
    expansions_.assign(1, 0);
}

inline TermTable::Key TermTable::short_key(const char* text, std::size_t size) {
    const auto& mask = key_masks[std::min(size, short_key_bytes + 1)];
    return {~load<std::uint64_t>(text) & mask[0], ~load<std::uint64_t>(text + 8) & mask[1],
            ~load<std::uint64_t>(text + 16) & mask[2]};
}

inline std::uint64_t TermTable::mix(const Key& key) {
    const auto product = static_cast<unsigned __int128>(key[0] ^ 0x9E3779B97F4A7C15) *
                         (key[1] ^ std::rotl(key[2], 29) ^ 0xD6E8FEB86659FD93);
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

void TermTable::grow(std::size_t slots) {
    Buffer<Slot> old = std::exchange(slots_, {});
    slots_.assign(slots, {});
    shift_ = 64 - static_cast<unsigned>(std::countr_zero(slots));
    for (const Slot& slot : old) {
        if (slot.key[0] == 0) continue;
        const bool is_long = (slot.key[0] & 0xFF) == 0;
        std::size_t at = (is_long ? slot.key[0] : mix(slot.key)) >> shift_;
        while (slots_[at].key[0] != 0) at = (at + 1) & (slots - 1);
        slots_[at] = slot;
    }
}

inline TermTable::Slot& TermTable::find_or_add(std::string_view text) {
    const bool is_long = text.size() > short_key_bytes;
    const Key key = is_long ? Key{(hash_bytes(text) | 0x100) & ~std::uint64_t{0xFF}, text.size(), texts_.size()}
                            : short_key(text.data(), text.size());
    for (std::size_t at = (is_long ? key[0] : mix(key)) >> shift_;; at = (at + 1) & (slots_.size() - 1)) {
        Slot& slot = slots_[at];
        if (slot.key[0] == key[0] && slot.key[1] == key[1] &&
            (is_long ? text == std::string_view(&texts_[slot.key[2]], text.size()) : slot.key[2] == key[2])) {
            return slot;
        }
        if (slot.key[0] == 0) {
            if (is_long) texts_.append(text);
            ++entries_;
            slot.key = key;
            return slot;
        }
    }
}

inline std::uint32_t TermTable::term_of(Slot& slot, std::string_view text) {
    if (slot.as_term != 0) return slot.as_term;
    std::size_t offset = slot.key[2];
    if (text.size() <= short_key_bytes) {
        offset = texts_.size();
        char* const at = texts_.room(short_key_bytes);
        std::memcpy(at, text.data(), short_key_bytes);
        texts_.set_end(at + text.size());
    }
    slot.as_term = size();
    terms_.push_back({static_cast<std::uint32_t>(offset), static_cast<std::uint16_t>(text.size()),
                      static_cast<std::uint16_t>(hash_bytes(text) >> 48)});
    return slot.as_term;
}

std::int32_t TermTable::learn(Slot& slot, std::string_view piece) {
    const PieceTerms found = analyzer_.analyze_piece(piece);
    const bool is_plain = found.terms.size() == 1 && found.long_tokens == 0;
    if (is_plain && found.terms[0].data() == piece.data() && found.terms[0].size() == piece.size()) {
        return slot.as_piece = static_cast<std::int32_t>(term_of(slot, piece));
    }

    const auto token_of = [&](std::string_view term) {
        if (term.empty()) return gap;
        if (slots_needed(1) > slots_.size()) grow(2 * slots_.size());
        padded_.clear();
        padded_.append(term);
        return term_of(find_or_add(padded_.view()), padded_.view());
    };
    const std::size_t slots_before = slots_.size();
    auto code = -static_cast<std::int32_t>(expansions_.size());
    if (is_plain) {
        code = static_cast<std::int32_t>(token_of(found.terms[0]));
    } else {
        expansions_.push_back(found.long_tokens);
        expansions_.push_back(static_cast<std::uint32_t>(found.terms.size()));
        for (const std::string_view term : found.terms) expansions_.push_back(token_of(term));
    }
    return (slots_.size() == slots_before ? slot : find_or_add(piece)).as_piece = code;
}

[[gnu::noinline]] void TermTable::append_piece(std::string_view piece, Buffer<std::uint32_t>& tokens) {
    if ((entries_ + 1) * 8 / 5 > slots_.size()) grow(2 * slots_.size());
    Slot& slot = find_or_add(piece);
    const std::int32_t code = slot.as_piece != 0 ? slot.as_piece : learn(slot, piece);
    if (code > 0) {
        tokens.push_back(static_cast<std::uint32_t>(code));
    } else {
        const std::uint32_t* expansion = &expansions_[static_cast<std::size_t>(-code)];
        long_tokens_ += expansion[0];
        tokens.append({expansion + 2, expansion[1]});
    }
}

void TermTable::append_tokens(const PieceBatch& pieces, Buffer<std::uint32_t>& tokens) {
    // Hashing a stretch ahead lets its cache misses overlap.
    constexpr std::size_t stretch = 128;
    struct Probe {
        Key key;
        std::uint64_t hash;
    };
    std::array<Probe, stretch> probes;
    for (std::size_t first = 0; first < pieces.count; first += stretch) {
        const std::size_t count = std::min(stretch, pieces.count - first);
        const std::uint32_t* const begins = pieces.begins + first;
        const std::uint32_t* const ends = pieces.ends + first;
        const Slot* slots = slots_.data();
        unsigned shift = shift_;
        for (std::size_t i = 0; i < count; ++i) {
            const Key key = short_key(pieces.text + begins[i], ends[i] - begins[i]);
            const std::uint64_t hash = mix(key);
            probes[i] = {key, hash};
            __builtin_prefetch(&slots[hash >> shift]);
        }

        std::uint32_t* out = tokens.room(count);
        for (std::size_t i = 0; i < count; ++i) {
            const Probe& probe = probes[i];
            const Slot& slot = slots[probe.hash >> shift];
            const std::uint64_t difference =
                (slot.key[0] ^ probe.key[0]) | (slot.key[1] ^ probe.key[1]) | (slot.key[2] ^ probe.key[2]);
            if (difference == 0 && slot.as_piece > 0) [[likely]] {
                *out++ = static_cast<std::uint32_t>(slot.as_piece);
                continue;
            }
            tokens.set_end(out);
            append_piece({pieces.text + begins[i], ends[i] - begins[i]}, tokens);
            out = tokens.room(count - i);
            slots = slots_.data();
            shift = shift_;
        }
        tokens.set_end(out);
    }
}

}  // namespace mpindex
