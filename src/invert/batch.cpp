#include "invert/batch.hpp"

#include "index/term_key.hpp"
#include "invert/cosine_norm.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

// Each kind of array has its own share of the budget, since each keeps the memory of its fullest flush.
constexpr double token_share = 0.45;
constexpr double term_share = 0.45;
constexpr double document_share = 0.10;
constexpr std::size_t bytes_per_token = 2 * sizeof(std::uint32_t);
constexpr std::size_t bytes_per_page = 2 * sizeof(std::uint32_t);
constexpr std::size_t sorting_bytes_per_term = 28;

/// Keeps every count, offset and position within 31 bits.
constexpr std::uint64_t max_batch_memory = std::uint64_t{8} << 30;

static_assert(occurrences_at_once <= PackedStreamWriter::max_batch);
static_assert(occurrence_overrun * sizeof(std::uint32_t) <= buffer_padding);

/// How much more a term weighs than as many different ones would. Where that is less, it wraps around.
std::uint64_t excess_weight(std::uint32_t frequency) {
    return squared_weight(frequency) - frequency * single_weight;
}

/// How many items of a kind a budget has room for, within reason: this much is set aside at the start.
std::size_t room_for(double bytes, std::size_t bytes_each, std::size_t most) {
    return std::min(static_cast<std::size_t>(bytes) / bytes_each + 65536, most);
}

}  // namespace

// Untouched memory costs nothing, and growing would hold two copies for a moment.
Batch::Batch(const IndexSettings& settings, std::uint64_t memory_bytes)
    : level_(settings.postings),
      fields_(settings.schema.texts()),
      memory_bytes_(static_cast<double>(std::min(memory_bytes, max_batch_memory))),
      scanner_(settings.analyzer),
      table_(settings.analyzer,
             room_for(memory_bytes_ * term_share, 2 * (sorting_bytes_per_term + sizeof(std::uint32_t)), 1 << 22)) {
    tokens_.reserve(room_for(memory_bytes_ * token_share, bytes_per_token, 1 << 25));
    occurrences_.reserve(tokens_.capacity());
    clear();
}

void Batch::clear() {
    table_.clear();
    tokens_.clear();
    counts_.assign(std::size_t{table_.size()} * fields_, 0);
    texts_.clear();
    page_addresses_.clear();
    page_documents_.clear();
    totals_.clear();
    documents_ = 0;
}

/// The budget in which each kind of array would stay within its share.
double Batch::bytes_needed(std::size_t more_pieces) const {
    const std::size_t token_bytes = (tokens_.size() + more_pieces) * bytes_per_token;
    const std::size_t counters = std::size_t{table_.size()} * fields_;
    const std::size_t most_lists = std::min(counters, table_.size() + tokens_.size());
    const std::size_t term_bytes =
        table_.bytes(more_pieces) + counters * sizeof(std::uint32_t) + most_lists * sorting_bytes_per_term;
    const std::size_t document_bytes =
        totals_.size() * sizeof(FieldTotals) + texts_.size() * sizeof(Text) + page_addresses_.size() * bytes_per_page;
    return std::max({static_cast<double>(token_bytes) * (1 / token_share),
                     static_cast<double>(term_bytes) * (1 / term_share),
                     static_cast<double>(document_bytes) * (1 / document_share)});
}

bool Batch::has_addresses(std::size_t tokens, std::size_t texts) const {
    return ((page_addresses_.size() + fields_) << page_bits) + tokens + texts * field_gap < term_end;
}

bool Batch::add(const Content& content) {
    constexpr std::size_t window = PieceScanner::whole_bytes;
    if (documents_ == max_documents) return false;
    std::size_t bytes = content.fields.size() + fields_;
    for (const std::string_view text : content.fields) bytes += text.size();
    if (waiting_text_.size() + bytes > window) scan_waiting();
    if (waiting_.empty()) {
        // Each byte of a window may be a field, with a page of its own.
        const bool has_room = bytes_needed(window) <= memory_bytes_ && has_addresses(window << page_bits, 0);
        if (bytes > window / 2 || !has_room) return add_alone(content, bytes);
    }
    for (std::uint32_t field = 0; field < fields_; ++field) {
        const std::span<const std::string_view> texts = content.texts_of(field);
        for (const std::string_view text : texts) {
            waiting_text_.append(text);
            waiting_text_.push_back('\n');
            text_ends_.push_back(static_cast<std::uint32_t>(waiting_text_.size()));
        }
        if (texts.empty()) waiting_text_.push_back('\n');
        waiting_.push_back(static_cast<std::uint32_t>(texts.size()));
    }
    ++documents_;
    return true;
}

bool Batch::add_alone(const Content& content, std::size_t bytes) {
    const std::size_t first_token = tokens_.size();
    const auto undo = [&] {
        tokens_.resize(first_token);
        text_ends_.clear();
        (void)table_.take_long_tokens();
        return false;
    };
    if (documents_ > 0 && bytes_needed(0) > memory_bytes_) return false;
    std::size_t scanned = 0;
    for (const std::string_view text : content.fields) {
        std::string_view rest = text;
        const auto has_room = [&](std::size_t more_tokens, std::size_t unread) {
            const double needed = bytes_needed(more_tokens);
            if (needed <= memory_bytes_) return true;
            if (documents_ > 0) return false;
            // The rest may be denser than the start, and the table grows by doubling.
            const std::size_t read = std::max<std::size_t>(scanned + text.size() - rest.size() - unread, 1);
            const double share = static_cast<double>(read) / static_cast<double>(bytes);
            throw MemoryTooSmall("its terms do not fit in memory", static_cast<std::uint64_t>(2 * needed / share));
        };
        do {
            const PieceBatch pieces = scanner_.scan(rest);
            auto end = static_cast<std::uint32_t>(pieces.count);
            if (pieces.count == 1 && pieces.ends[0] > PieceScanner::whole_bytes) [[unlikely]] {
                if (!table_.append_long_piece({pieces.text, pieces.ends[0]}, tokens_, has_room)) return undo();
            } else {
                if (!has_room(pieces.count, 0)) return undo();
                table_.append_tokens(pieces, {&end, 1}, tokens_);
            }
        } while (!rest.empty());
        scanned += text.size();
        text_ends_.push_back(static_cast<std::uint32_t>(tokens_.size()));
    }
    if (!has_addresses(tokens_.size() - first_token, content.fields.size())) [[unlikely]] {
        if (documents_ > 0) return undo();
        throw Error("a document has some 20 million text fields or more; join them, or name others with --text-field");
    }
    for (std::uint32_t field = 0; field < fields_; ++field) {
        waiting_.push_back(static_cast<std::uint32_t>(content.texts_of(field).size()));
    }
    place_waiting(first_token);
    ++documents_;
    return true;
}

void Batch::scan_waiting() {
    if (waiting_.empty()) return;
    std::string_view text = waiting_text_.view();
    const PieceBatch pieces = scanner_.scan(text);
    std::uint32_t piece = 0;
    for (std::uint32_t& end : text_ends_) {
        // Bisects without a branch, since no two texts are alike in length.
        for (auto left = static_cast<std::uint32_t>(pieces.count) - piece + 1; left > 1; left -= left / 2) {
            piece += (pieces.begins[piece + left / 2 - 1] < end) * (left / 2);
        }
        end = piece;
    }
    const std::size_t first_token = tokens_.size();
    table_.append_tokens(pieces, text_ends_, tokens_);
    waiting_text_.clear();
    place_waiting(first_token);
}

void Batch::count_tokens(std::size_t first_token) {
    const std::size_t counted = counts_.size();
    counts_.resize(std::size_t{table_.size()} * fields_);
    std::fill(counts_.begin() + counted, counts_.end(), 0);
    std::uint32_t* const counts = counts_.data();
    if (fields_ == 1) {
#pragma GCC unroll 4
        for (const std::uint32_t token : std::span(tokens_).subspan(first_token)) ++counts[token];
        return;
    }
    const std::uint32_t fields = fields_;
    std::uint32_t* token = tokens_.data() + first_token;
    std::size_t texts_before = 0;
    std::uint32_t field = 0;
    for (const std::uint32_t texts : waiting_) {
        texts_before += texts;
        const std::uint32_t* const end = texts > 0 ? tokens_.data() + text_ends_[texts_before - 1] : token;
#pragma GCC unroll 4
        for (; token != end; ++token) ++counts[*token = *token * fields + field];
        field = field + 1 == fields ? 0 : field + 1;
    }
}

/// Counts the tokens of the waiting documents, and gives them their addresses.
void Batch::place_waiting(std::size_t first_token) {
    long_tokens_ += table_.take_long_tokens();
    count_tokens(first_token);

    const std::uint32_t* text_end = text_ends_.data();
    const std::uint32_t* token = tokens_.data() + first_token;
    auto document = static_cast<std::uint32_t>(totals_.size()) / fields_;
    std::uint32_t field = 0;
    for (const std::uint32_t texts : waiting_) {
        const std::uint32_t* const start = token;
        const auto first_address = static_cast<std::uint32_t>(page_addresses_.size() << page_bits);
        std::uint32_t address = first_address;
        for (std::uint32_t text = 0; text < texts; ++text) {
            const auto tokens = static_cast<std::uint32_t>(tokens_.data() + *text_end++ - token);
            if (tokens == 0) continue;
            if (address > first_address) address += field_gap;
            texts_.push_back({address, tokens});
            address += tokens;
            token += tokens;
        }
        const std::uint32_t gap = TermTable::gap * fields_ + field;
        const auto length =
            static_cast<std::uint32_t>(token - start - (counts_[gap] > 0 ? std::count(start, token, gap) : 0));
        while (page_addresses_.size() << page_bits < address) {
            page_addresses_.push_back(static_cast<std::int32_t>(first_address));
            page_documents_.push_back(document | std::uint32_t{encode_length(length)} << 24);
        }
        totals_.push_back({length * single_weight, length, length});
        if (++field < fields_) continue;
        field = 0;
        ++document;
    }
    waiting_.clear();
    text_ends_.clear();
}

/// Two passes take less time than one, since no write of the second waits for its place to be read. They take turns,
/// so that the places are still in the cache.
void Batch::scatter() {
    constexpr std::size_t lookahead = 96;
    constexpr std::size_t turn = 2048;
    std::fill_n(tokens_.room(lookahead), lookahead, 0);
    std::uint32_t* const tokens = tokens_.data();
    std::uint32_t* const next_places = counts_.data();
    std::uint32_t* const occurrences = occurrences_.data();
    std::size_t placed = 0;
    std::size_t written = 0;
    for (Text text : texts_) {
        while (text.tokens > 0) {
            const std::size_t count = std::min<std::size_t>(text.tokens, turn);
            if (written + count + lookahead > placed) {
                const std::size_t end = std::min(placed + turn + lookahead, tokens_.size());
#pragma GCC unroll 4
                for (std::size_t i = placed; i < end; ++i) {
                    __builtin_prefetch(&next_places[tokens[i + lookahead]], 1);
                    tokens[i] = next_places[tokens[i]]++;
                }
                placed = end;
            }
            const std::uint32_t* const place = tokens + written;
#pragma GCC unroll 4
            for (std::size_t i = 0; i < count; ++i) {
                __builtin_prefetch(&occurrences[place[i + lookahead]], 1);
                occurrences[place[i]] = text.first_address + static_cast<std::uint32_t>(i);
            }
            written += count;
            text = {text.first_address + static_cast<std::uint32_t>(count),
                    text.tokens - static_cast<std::uint32_t>(count)};
        }
    }
}

void Batch::sort(std::uint32_t ranges) {
    scan_waiting();
    const std::uint32_t groups = ranges * fields_;
    order_.sort(table_, groups, [&, fields = fields_](auto visit) {
        const auto terms = static_cast<std::uint32_t>(counts_.size() / fields);
        for (std::uint32_t field = 0; field < fields; ++field) {
            for (std::uint32_t term = TermTable::first_term; term < terms; ++term) {
                const std::uint32_t count = counts_[term * fields + field];
                if (count > 0) visit(term, range_of(table_.hash(term), ranges) * fields + field, count);
            }
        }
    });

    group_occurrences_.clear();
    std::uint32_t next = 1;
    for (std::uint32_t group = 0; group < groups; ++group) {
        group_occurrences_.push_back(next);
        std::uint32_t* const places = &counts_[group % fields_];
        for (const TermOrder::Term& term : order_.group(group)) {
            places[std::size_t{term.number} * fields_] = std::exchange(next, next + term.occurrences);
        }
    }
    for (std::uint32_t& gaps : std::span(counts_).subspan(std::size_t{TermTable::gap} * fields_, fields_)) {
        gaps = std::exchange(next, next + gaps);
    }
    occurrences_.clear();
    occurrences_.resize(tokens_.size() + 1);
    occurrences_[0] = term_end;
    scatter();
}

void Batch::count_repeats(const PostingValues& values, std::uint32_t field) {
    static const auto common_weights = [] {
        std::array<std::uint64_t, 1024> weights{};
        for (std::uint32_t i = 0; i < weights.size(); ++i) weights[i] = excess_weight(i + 1);
        return weights;
    }();
    FieldTotals* const of_field = totals_.data() + field;
    const std::size_t fields = fields_;
    for (std::size_t i = 0, count = values.repeated; i < count; ++i) {
        const std::uint32_t repeats = values.repeats[i];
        FieldTotals& totals = of_field[values.repeated_documents[i] * fields];
        totals.squared_weights +=
            repeats < common_weights.size() ? common_weights[repeats] : excess_weight(repeats + 1);
        totals.distinct_terms -= repeats;
    }
}

/// Writes the values of the terms whose occurrences lie between these places, and notes where each term starts.
void Batch::write_values(std::uint32_t begin, std::uint32_t end, std::uint32_t field, RunWriter& run) {
    const Pages pages{page_addresses_.data(), page_documents_.data()};
    PostingStarts starts;
    PostingValues values;
    values.term_postings = term_postings_.data();
    values.term_documents_before = term_documents_before_.data();
    for (std::uint32_t next = begin; next < end;) {
        const auto count = std::min<std::uint32_t>(end - next, occurrences_at_once - 1);
        find_positions(occurrences_.data(), next, count, pages, run.positions().stage(), starts);
        if (level_ == PostingsLevel::positions) run.positions().commit(count);
        next += count;
        if (next == end) starts.places[starts.count++] = end;

        char* const norms = run.lengths().tail().room(starts.count);
        values.gaps = run.gaps().stage();
        values.frequencies = run.frequencies().stage();
        values.norms = reinterpret_cast<std::uint8_t*>(norms);
        const std::size_t postings = find_postings(starts, pages, values);
        run.gaps().commit(postings);
        run.frequencies().commit(postings);
        run.lengths().tail().set_end(norms + postings);
        count_repeats(values, field);
    }
    term_postings_.back() = values.postings;
    term_documents_before_.back() = values.next_document;
}

void Batch::write_run(std::uint32_t range, RunWriter& run) {
    for (std::uint32_t field = 0; field < fields_; ++field) write_field(range, field, run);
}

void Batch::write_field(std::uint32_t range, std::uint32_t field, RunWriter& run) {
    const std::span<const TermOrder::Term> terms = order_.group(range * fields_ + field);
    const std::uint32_t begin = group_occurrences_[range * fields_ + field];
    std::uint32_t end = begin;
    for (const TermOrder::Term& term : terms) {
        end += term.occurrences;
        occurrences_[end - 1] |= term_end;
    }

    for (Buffer<std::uint32_t>* by_term : {&term_postings_, &term_documents_before_}) {
        by_term->clear();
        by_term->resize(terms.size() + 1);
    }
    write_values(begin, end, field, run);

    constexpr std::size_t lookahead = 12;
    for (std::size_t i = 0; i < terms.size(); ++i) {
        if (i + lookahead < terms.size()) table_.prefetch(terms[i + lookahead].number);
        run.add_entry(
            padded_key_of(field, table_.text(terms[i].number), key_),
            {term_postings_[i + 1] - term_postings_[i], terms[i].occurrences, 0, term_documents_before_[i + 1] - 1});
    }
}

DocumentStats Batch::stats(std::uint32_t document, std::uint32_t field) const {
    const FieldTotals& totals = totals_[std::size_t{document} * fields_ + field];
    return {totals.length, totals.distinct_terms, cosine_norm_of(totals.squared_weights)};
}

}  // namespace mpindex
