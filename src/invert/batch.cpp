#include "invert/batch.hpp"

#include <cmath>

#include "invert/radix_sort.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

// Each kind of array has its own share of the budget, since each keeps the memory of its fullest flush.
constexpr double token_share = 0.40;
constexpr double slot_share = 0.30;
constexpr double term_share = 0.22;
constexpr double document_share = 0.08;
constexpr std::size_t bytes_per_token = sizeof(std::uint32_t) + sizeof(std::uint64_t);
constexpr std::size_t bytes_per_term = 28;

/// Keeps every count, offset and position within 31 bits.
constexpr std::uint64_t max_batch_memory = std::uint64_t{8} << 30;

constexpr double weight_scale = 1 << 20;

/// Marks the first occurrence of a term.
constexpr std::uint64_t term_start = std::uint64_t{1} << 63;

std::uint32_t document_of(std::uint64_t occurrence) {
    return static_cast<std::uint32_t>((occurrence & ~term_start) >> 32);
}

std::uint64_t squared_weight(std::uint32_t frequency) {
    const double weight = 1 + std::log(frequency);
    return static_cast<std::uint64_t>(std::llround(weight * weight * weight_scale));
}

}  // namespace

Batch::Batch(const IndexSettings& settings, std::uint64_t memory_bytes)
    : level_(settings.postings),
      memory_bytes_(std::min(memory_bytes, max_batch_memory)),
      scanner_(settings.analyzer),
      table_(settings.analyzer) {
    // Untouched memory costs nothing, and growing would hold two copies for a moment.
    const auto most_tokens = static_cast<std::size_t>(static_cast<double>(memory_bytes_) * token_share / bytes_per_token);
    tokens_.reserve(std::min<std::size_t>(most_tokens + 65536, 1 << 24));
    occurrences_.reserve(tokens_.capacity());
    clear();
}

void Batch::clear() {
    table_.clear();
    tokens_.clear();
    counts_.assign(TermTable::first_term, 0);
    stretches_.clear();
    documents_.clear();
    norms_.clear();
}

double Batch::fullness(std::size_t more_pieces) const {
    const auto against = [](std::size_t bytes, double share) { return static_cast<double>(bytes) * (1 / share); };
    return std::max({against((tokens_.size() + more_pieces) * bytes_per_token, token_share),
                     against(table_.slots_needed(more_pieces) * TermTable::slot_bytes, slot_share),
                     against(table_.side_bytes() + table_.size() * bytes_per_term, term_share),
                     against(documents_.size() * (sizeof(DocumentTotals) + 1) + stretches_.size() * sizeof(Stretch),
                             document_share)}) /
           static_cast<double>(memory_bytes_);
}

bool Batch::add(std::span<const std::string_view> fields) {
    const std::size_t first_token = tokens_.size();
    const std::size_t first_stretch = stretches_.size();
    std::size_t scanned = 0;
    std::uint32_t position = 0;
    for (const std::string_view field : fields) {
        const std::size_t field_start = tokens_.size();
        std::string_view rest = field;
        do {
            const PieceBatch pieces = scanner_.scan(rest);
            if (const double needed = fullness(pieces.count); needed > 1) [[unlikely]] {
                tokens_.resize(first_token);
                stretches_.resize(first_stretch);
                (void)table_.take_long_tokens();
                if (!documents_.empty()) return false;
                double size = 0;
                for (const std::string_view each : fields) size += static_cast<double>(each.size());
                // The rest may be denser than the start, and the table grows by doubling.
                const double factor = 3 * needed * size / static_cast<double>(scanned + field.size() - rest.size());
                throw MemoryTooSmall("its terms do not fit in memory",
                                     static_cast<std::uint64_t>(factor * static_cast<double>(memory_bytes_)));
            }
            table_.append_tokens(pieces, tokens_);
        } while (!rest.empty());
        scanned += field.size();
        if (tokens_.size() == field_start) continue;
        stretches_.push_back({static_cast<std::uint32_t>(tokens_.size()), documents(), position});
        position += static_cast<std::uint32_t>(tokens_.size() - field_start) + field_gap;
    }
    long_tokens_ += table_.take_long_tokens();

    const std::size_t counted_terms = counts_.size();
    counts_.resize(table_.size());
    std::fill(counts_.begin() + counted_terms, counts_.end(), 0);
    const std::uint32_t gaps_before = counts_[TermTable::gap];
    for (const std::uint32_t token : std::span(tokens_).subspan(first_token)) ++counts_[token];
    const auto length = static_cast<std::uint32_t>(tokens_.size() - first_token) - (counts_[TermTable::gap] - gaps_before);
    documents_.push_back({0, 0, length});
    norms_.push_back(encode_length(length));
    return true;
}

void Batch::sort_terms(std::uint32_t ranges) {
    const auto for_each_term = [&](auto visit) {
        for (std::uint32_t term = TermTable::first_term; term < counts_.size(); ++term) {
            if (counts_[term] > 0) visit(term, range_of(table_.hash(term), ranges));
        }
    };
    range_terms_.assign(ranges + 2, 0);
    for_each_term([&](std::uint32_t, std::uint32_t range) { ++range_terms_[range + 2]; });
    std::partial_sum(range_terms_.begin(), range_terms_.end(), range_terms_.begin());
    sorted_.clear();
    sorted_.reserve(range_terms_.back());
    sorted_.resize(range_terms_.back());
    for_each_term([&](std::uint32_t term, std::uint32_t range) {
        sorted_[range_terms_[range + 1]++] = {sort_prefix(table_.text(term)), term, counts_[term]};
    });

    for (std::uint32_t range = 0; range < ranges; ++range) {
        const std::span terms(&sorted_[range_terms_[range]], &sorted_[range_terms_[range + 1]]);
        radix_sort<8>(terms, sort_space_, [](const SortedTerm& each) { return each.prefix; });
        for (auto tie = terms.begin(); tie != terms.end();) {
            const auto end = std::find_if(tie + 1, terms.end(), [&](const SortedTerm& each) { return each.prefix != tie->prefix; });
            if (end - tie > 1) {
                std::ranges::sort(tie, end, {}, [&](const SortedTerm& each) { return table_.text(each.term); });
            }
            tie = end;
        }
    }
}

void Batch::scatter() {
    constexpr std::size_t lookahead = 24;
    std::fill_n(tokens_.room(2 * lookahead), 2 * lookahead, TermTable::gap);
    const std::uint32_t* const tokens = tokens_.data();
    std::uint32_t* const places = counts_.data();
    std::uint64_t* const occurrences = occurrences_.data();
    std::size_t i = 0;
    for (const Stretch stretch : stretches_) {
        std::uint64_t occurrence = std::uint64_t{stretch.document} << 32 | stretch.first_position;
        for (; i < stretch.end; ++i) {
            __builtin_prefetch(&places[tokens[i + 2 * lookahead]], 1);
            __builtin_prefetch(&occurrences[places[tokens[i + lookahead]]], 1);
            occurrences[places[tokens[i]]++] = occurrence++;
        }
    }
}

void Batch::sort(std::uint32_t ranges) {
    sort_terms(ranges);
    range_occurrences_.clear();
    std::uint32_t next = 0;
    for (std::uint32_t range = 0; range < ranges; ++range) {
        range_occurrences_.push_back(next);
        for (std::uint32_t i = range_terms_[range]; i < range_terms_[range + 1]; ++i) {
            counts_[sorted_[i].term] = next;
            next += sorted_[i].occurrences;
        }
    }
    range_occurrences_.push_back(next);
    counts_[TermTable::gap] = next;
    occurrences_.clear();
    occurrences_.resize(tokens_.size());
    scatter();
}

std::size_t Batch::write_positions(std::span<std::uint64_t> occurrences, RunWriter& run) const {
    // Each posting's first occurrence moves to the front, and trades its position for its place in the array.
    constexpr std::uint64_t position_bits = UINT32_MAX;
    std::size_t postings = 0;
    std::uint64_t previous = 0;
    for (std::size_t first = 0; first < occurrences.size(); first += PackedStreamWriter::max_batch) {
        const std::size_t count = std::min(PackedStreamWriter::max_batch, occurrences.size() - first);
        std::uint32_t* const gaps = run.positions().stage();
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint64_t occurrence = occurrences[first + i];
            const std::uint32_t same_posting = (occurrence ^ previous) >> 32 == 0;
            gaps[i] = static_cast<std::uint32_t>(occurrence) - (static_cast<std::uint32_t>(previous) & -same_posting);
            occurrences[postings] = (occurrence & ~position_bits) | (first + i);
            postings += 1 - same_posting;
            previous = occurrence & ~term_start;
        }
        if (level_ == PostingsLevel::positions) run.positions().commit(count);
    }
    return postings;
}

void Batch::write_postings(std::span<const std::uint64_t> postings, RunWriter& run) {
    static const auto common_weights = [] {
        std::array<std::uint32_t, 1024> weights{};
        for (std::uint32_t i = 0; i < weights.size(); ++i) weights[i] = static_cast<std::uint32_t>(squared_weight(i + 1));
        return weights;
    }();
    const std::uint8_t* const norms = norms_.data();
    DocumentTotals* const totals = documents_.data();
    std::uint32_t* term_postings = term_postings_.data();
    std::uint32_t next_document = 0;
    for (std::size_t first = 0; first + 1 < postings.size(); first += PackedStreamWriter::max_batch) {
        const std::size_t count = std::min(PackedStreamWriter::max_batch, postings.size() - 1 - first);
        std::uint32_t* const gaps = run.gaps().stage();
        std::uint32_t* const frequencies = run.frequencies().stage();
        char* const lengths = run.lengths().tail().room(count);
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint64_t posting = postings[first + i];
            const auto starts_term = static_cast<std::uint32_t>(posting >> 63);
            const std::uint32_t document = document_of(posting);
            const auto repeats = static_cast<std::uint32_t>(postings[first + i + 1] - posting) - 1;
            gaps[i] = document - (next_document & (starts_term - 1));
            frequencies[i] = repeats;
            lengths[i] = static_cast<char>(norms[document]);
            totals[document].squared_weights +=
                repeats < common_weights.size() ? common_weights[repeats] : squared_weight(repeats + 1);
            ++totals[document].distinct_terms;
            *term_postings = static_cast<std::uint32_t>(first + i);
            term_postings += starts_term;
            next_document = document + 1;
        }
        run.gaps().commit(count);
        run.frequencies().commit(count);
        run.lengths().tail().set_end(lengths + count);
    }
    *term_postings = static_cast<std::uint32_t>(postings.size() - 1);
}

void Batch::write_run(std::uint32_t range, RunWriter& run) {
    const std::span terms(&sorted_[range_terms_[range]], &sorted_[range_terms_[range + 1]]);
    const std::span occurrences(&occurrences_[range_occurrences_[range]], &occurrences_[range_occurrences_[range + 1]]);
    std::size_t start = 0;
    for (const SortedTerm& term : terms) {
        occurrences[start] |= term_start;
        start += term.occurrences;
    }
    const std::size_t postings = write_positions(occurrences, run);

    // The last frequency needs an end mark, which may have to borrow the next range's first place.
    std::uint64_t& end_mark = occurrences.data()[postings];
    const std::uint64_t borrowed = std::exchange(end_mark, occurrences.size());
    term_postings_.clear();
    term_postings_.resize(terms.size() + 1);
    write_postings({occurrences.data(), postings + 1}, run);
    end_mark = borrowed;

    constexpr std::size_t lookahead = 8;
    for (std::size_t i = 0; i < terms.size(); ++i) {
        if (i + lookahead < terms.size()) __builtin_prefetch(table_.text(terms[i + lookahead].term).data());
        const std::uint32_t end = term_postings_[i + 1];
        run.add_entry(table_.text(terms[i].term),
                      {end - term_postings_[i], terms[i].occurrences, 0, document_of(occurrences[end - 1])});
    }
}

DocumentStats Batch::stats(std::uint32_t document) const {
    const DocumentTotals& totals = documents_[document];
    return {totals.length, totals.distinct_terms,
            static_cast<float>(std::sqrt(static_cast<double>(totals.squared_weights) / weight_scale))};
}

}  // namespace mpindex
