#include "invert/term_table.hpp"

#include "base/hash.hpp"

namespace mpindex {

TermTable::TermTable(const AnalyzerSettings& settings, std::size_t entries) : analyzer_(settings) {
    entries_.reserve(entries);
    hashes_.reserve(entries);
    slots_.resize(4096);
    clear();
}

void TermTable::clear() {
    std::ranges::fill(slots_, 0);
    recent_.clear();
    entries_.assign(first_term, {});
    hashes_.resize(first_term);
    long_texts_.resize(0);
    expansions_.assign(1, 0);
}

inline std::uint32_t TermTable::hash_of(const Key& key) {
    if ((key[0] & 0xFF) == 0xFF) return static_cast<std::uint32_t>(key[0] >> 32);
    const auto product = static_cast<unsigned __int128>(key[0] ^ 0x9E3779B97F4A7C15) *
                         ((key[1] + key[2] * 0xBF58476D1CE4E5B9) ^ 0xD6E8FEB86659FD93);
    const auto folded = static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
    return static_cast<std::uint32_t>(folded ^ folded >> 32);
}

[[gnu::always_inline]] inline TermTable::Probe TermTable::probe_for(std::string_view text) {
    const Key key = text.size() > sizeof(Key) ? Key{hash_bytes(text) | 0xFF, text.size(), 0} : short_key(text);
    return {key, hash_of(key)};
}

template <class TextAt>
[[gnu::always_inline]] inline void TermTable::probe_ahead(std::span<Probe> probes, TextAt text_at) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t i = 0; i < probes.size(); ++i) {
        probes[i] = probe_for(text_at(i));
        __builtin_prefetch(&slots_[probes[i].hash & mask]);
    }
    for (const Probe& probe : probes) {
        const std::uint32_t slot = slots_[probe.hash & mask];
        __builtin_prefetch(&entries_[slot & mask & -std::size_t{(slot ^ probe.hash) <= mask}]);
    }
}

void TermTable::grow(std::size_t slots) {
    slots_ = {};
    slots_.assign(slots, 0);
    const auto mask = static_cast<std::uint32_t>(slots - 1);
    for (std::uint32_t number = first_term; number < size(); ++number) {
        const std::uint32_t hash = hash_of(entries_[number].key);
        std::uint32_t at = hash & mask;
        while (slots_[at] != 0) at = (at + 1) & mask;
        slots_[at] = (hash & ~mask) | number;
    }
}

[[gnu::always_inline]] inline std::uint32_t TermTable::find_or_add(const Probe& probe, std::string_view text) {
    const auto& [key, hash] = probe;
    const bool is_long = text.size() > sizeof(Key);
    const auto mask = static_cast<std::uint32_t>(slots_.size() - 1);
    std::uint32_t at = hash & mask;
    for (; slots_[at] != 0; at = (at + 1) & mask) {
        if ((slots_[at] ^ hash) > mask) continue;
        const Key& held = entries_[slots_[at] & mask].key;
        if (held[0] == key[0] && held[1] == key[1] &&
            (is_long ? text == std::string_view(&long_texts_[held[2]], text.size()) : held[2] == key[2])) {
            return slots_[at] & mask;
        }
    }
    slots_[at] = (hash & ~mask) | size();
    entries_.push_back({{key[0], key[1], is_long ? long_texts_.size() : key[2]}, 0, 0});
    hashes_.push_back(0);
    if (is_long) long_texts_.append(text);
    if (entries_.size() * least_slots_per_entry > slots_.size()) grow(2 * slots_.size());
    return size() - 1;
}

inline std::uint32_t TermTable::as_term(std::uint32_t entry, std::string_view text) {
    if (entries_[entry].size > 0) return entry;
    entries_[entry].size = static_cast<std::uint32_t>(text.size());
    hashes_[entry] = static_cast<std::uint16_t>(hash_bytes(text) >> 48);
    return entry;
}

[[gnu::always_inline]] inline std::uint32_t TermTable::token_of(std::string_view term) {
    if (term.empty()) return gap;
    padded_.clear();
    padded_.append(term);
    return as_term(find_or_add(probe_for(padded_.view()), term), term);
}

void TermTable::number_terms(const char* text, std::span<const std::uint32_t> bounds, std::uint32_t* numbers) {
    std::array<Probe, stretch> probes;
    for (std::size_t count = 0; bounds.size() > 1; bounds = bounds.subspan(count)) {
        count = std::min(stretch, bounds.size() - 1);
        const auto term_at = [&](std::size_t i) {
            return std::string_view(text + bounds[i], bounds[i + 1] - bounds[i]);
        };
        probe_ahead({probes.data(), count}, term_at);
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t entry = find_or_add(probes[i], term_at(i));
            *numbers++ = as_term(entry, term_at(i));
        }
    }
}

std::int32_t TermTable::learn(std::uint32_t entry, std::string_view piece) {
    const PieceTerms found = analyzer_.analyze(piece);
    const auto token_in_piece = [&](std::string_view term) {
        return term.data() == piece.data() && term.size() == piece.size() ? as_term(entry, term) : token_of(term);
    };
    auto code = -static_cast<std::int32_t>(expansions_.size());
    if (found.terms.size() == 1 && found.long_tokens == 0) {
        code = static_cast<std::int32_t>(token_in_piece(found.terms[0]));
    } else {
        expansions_.push_back(found.long_tokens);
        expansions_.push_back(static_cast<std::uint32_t>(found.terms.size()));
        for (const std::string_view term : found.terms) expansions_.push_back(token_in_piece(term));
    }
    return entries_[entry].as_piece = code;
}

/// Puts the code of each missed piece among the tokens, and says if any stands for an expansion.
[[gnu::noinline]] bool TermTable::find_missed(const PieceBatch& pieces, std::span<const std::uint32_t> missed,
                                              std::uint32_t* tokens) {
    const auto piece_at = [text = pieces.text, begins = pieces.begins, ends = pieces.ends](std::uint32_t i) {
        return std::string_view(text + begins[i], ends[i] - begins[i]);
    };
    std::array<Probe, stretch> probes;
    probe_ahead({probes.data(), missed.size()}, [&](std::size_t i) { return piece_at(missed[i]); });
    bool expands = false;
    for (std::size_t i = 0; i < missed.size(); ++i) {
        const std::string_view piece = piece_at(missed[i]);
        const std::uint32_t entry = find_or_add(probes[i], piece);
        const std::int32_t code = entries_[entry].as_piece != 0 ? entries_[entry].as_piece : learn(entry, piece);
        tokens[missed[i]] = static_cast<std::uint32_t>(code);
        // A long piece's key holds its size, which no padded key does, so it is never found there.
        if (code > 0) {
            recent_.remember(probes[i].key, static_cast<std::uint32_t>(code));
        } else {
            expands = true;
        }
    }
    return expands;
}

void TermTable::append_expanded(std::span<const std::uint32_t> codes, Buffer<std::uint32_t>& tokens) {
    for (auto next = codes.begin();;) {
        const auto special = std::find_if(next, codes.end(), [](std::uint32_t code) { return code >> 31 != 0; });
        tokens.append({next, special});
        if (special == codes.end()) return;
        const std::uint32_t* expansion = &expansions_[-*special];
        long_tokens_ += expansion[0];
        tokens.append({expansion + 2, expansion[1]});
        next = special + 1;
    }
}

void TermTable::append_tokens(const PieceBatch& pieces, std::span<std::uint32_t> ends, Buffer<std::uint32_t>& tokens) {
    std::uint32_t* const out = tokens.room(pieces.count);
    missed_.resize(pieces.count);
    const std::span missed(missed_.data(), recent_.find(pieces, out, missed_.data()));
    bool expands = false;
    for (std::size_t first = 0; first < missed.size(); first += stretch) {
        expands |= find_missed(pieces, missed.subspan(first, std::min(stretch, missed.size() - first)), out);
    }
    if (!expands) {
        for (std::uint32_t& end : ends) end += static_cast<std::uint32_t>(tokens.size());
        return tokens.set_end(out + pieces.count);
    }
    codes_.clear();
    codes_.append({out, pieces.count});
    std::uint32_t first = 0;
    for (std::uint32_t& end : ends) {
        append_expanded({codes_.data() + first, end - first}, tokens);
        first = std::exchange(end, static_cast<std::uint32_t>(tokens.size()));
    }
}

bool TermTable::append_long_piece(std::string_view piece, Buffer<std::uint32_t>& tokens,
                                  const std::function<bool(std::size_t, std::size_t)>& has_room) {
    constexpr std::size_t step = 2048;
    bool fits = true;
    std::size_t count = 0;
    long_tokens_ += analyzer_.for_each_term(piece, [&](std::string_view term, std::string_view word) {
        if (fits && count++ % step == 0)
            fits = has_room(step, static_cast<std::size_t>(piece.data() + piece.size() - word.data()));
        if (fits) tokens.push_back(token_of(term));
    });
    return fits;
}

}  // namespace mpindex
