#include "invert/value_batch.hpp"

#include "index/term_key.hpp"
#include "invert/cosine_norm.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

/// Keeps every count within 31 bits.
constexpr std::uint64_t max_value_memory = std::uint64_t{8} << 30;

/// Beyond this many postings, the sort's scattered writes cost more than another flush.
constexpr std::size_t usual_values = 1 << 23;

}  // namespace

ValueBatch::ValueBatch(const IndexSettings& settings, std::uint64_t memory_bytes, std::uint64_t parser_bytes)
    : first_keyword_(settings.schema.texts()),
      memory_bytes_(std::min(memory_bytes, max_value_memory)),
      parser_bytes_(parser_bytes),
      table_(settings.analyzer, std::min<std::size_t>(memory_bytes_ / 256, usual_values)) {
    values_.reserve(std::min<std::size_t>(memory_bytes_ / 2 / (sizeof(Value) + sizeof(Posting)), usual_values));
    clear();
}

void ValueBatch::clear() {
    table_.clear();
    terms_.assign(table_.size(), {});
    values_.clear();
    documents_.clear();
}

bool ValueBatch::has_room_for(const Content& content) const {
    const std::size_t more = content.keywords.size() + content.weights.size();
    std::size_t text_bytes = 0;
    for (const KeywordValue& each : content.keywords) text_bytes += each.value.size();
    for (const TermWeight& each : content.weights) text_bytes += each.term.size();
    // Terms and values have half each, since each keeps the memory of its fullest flush.
    const std::size_t term_bytes =
        table_.bytes(more) + 4 * text_bytes + (terms_.size() + more) * 2 * (sizeof(Term) + sizeof(TermOrder::Term));
    const std::size_t value_bytes =
        (values_.size() + more) * (sizeof(Value) + sizeof(Posting)) + 2 * documents_.size() * sizeof(Document);
    const std::uint64_t needed = 2 * std::max(term_bytes, value_bytes);
    if (!documents_.empty()) return needed <= memory_bytes_ && values_.size() + more <= usual_values;
    if (needed <= memory_bytes_) return true;
    throw MemoryTooSmall("its keywords or weights do not fit in memory",
                         (needed / 1024 + 1) * (parser_bytes_ * 1024 / memory_bytes_ + 1));
}

void ValueBatch::number_values(const Content& content) {
    key_.clear();
    bounds_.assign(1, 0);
    const auto append = [&](std::uint32_t field, std::string_view term) {
        key_.push_back(static_cast<char>(field));
        key_.append(term);
        bounds_.push_back(static_cast<std::uint32_t>(key_.size()));
    };
    for (const TermWeight& each : content.weights) append(0, each.term);
    for (const auto& [keyword, value] : content.keywords) append(first_keyword_ + keyword, value);
    numbers_.resize(bounds_.size() - 1);
    table_.number_terms(key_.data(), bounds_, numbers_.data());
    while (terms_.size() < table_.size()) terms_.push_back({});
}

ValueBatch::Value& ValueBatch::value_of(std::uint32_t number, std::size_t first_value) {
    Term& known = terms_[number];
    if (known.last_value <= first_value) {
        values_.push_back({number, 0});
        known = {known.documents + 1, static_cast<std::uint32_t>(values_.size())};
    }
    return values_[known.last_value - 1];
}

void ValueBatch::add(const Content& content) {
    const std::size_t first = values_.size();
    number_values(content);
    const std::uint32_t* number = numbers_.data();
    for (const TermWeight& each : content.weights) value_of(*number++, first).frequency += each.weight;
    DocumentStats stats;
    std::uint64_t squares = 0;
    for (const Value& value : std::span(values_).subspan(first)) {
        stats.length += value.frequency;
        ++stats.distinct_terms;
        squares += squared_weight(value.frequency);
    }
    stats.cosine_norm = cosine_norm_of(squares);
    while (number != numbers_.data() + numbers_.size()) value_of(*number++, first).frequency = 1;
    documents_.push_back({static_cast<std::uint32_t>(values_.size()), stats});
}

void ValueBatch::sort(std::uint32_t ranges) {
    ranges_.resize(terms_.size());
    for (std::uint32_t term = TermTable::first_term; term < terms_.size(); ++term) {
        ranges_[term] = static_cast<std::uint8_t>(range_of(hash_bytes(table_.text(term).substr(1)), ranges));
    }
    order_.sort(table_, ranges, [&](auto visit) {
        for (std::uint32_t term = TermTable::first_term; term < terms_.size(); ++term) {
            visit(term, ranges_[term], terms_[term].documents);
        }
    });
    std::uint32_t next = 0;
    for (std::uint32_t range = 0; range < ranges; ++range) {
        for (const TermOrder::Term& term : order_.group(range)) {
            terms_[term.number].documents = std::exchange(next, next + term.occurrences);
        }
    }

    constexpr std::size_t lookahead = 16;
    std::fill_n(values_.room(lookahead), lookahead, Value{});
    postings_.clear();
    postings_.reserve(values_.capacity());
    postings_.resize(values_.size());
    norms_.resize(documents_.size());
    const Value* value = values_.data();
    for (std::uint32_t document = 0; document < documents_.size(); ++document) {
        norms_[document] = encode_length(documents_[document].stats.length);
        for (const Value* const end = values_.data() + documents_[document].values_end; value != end; ++value) {
            __builtin_prefetch(&postings_[terms_[value[lookahead].term].documents], 1);
            postings_[terms_[value->term].documents++] = {document, value->frequency};
        }
    }
    written_ = 0;
}

void ValueBatch::write_run(std::uint32_t range, RunWriter& run) {
    for (const TermOrder::Term& term : order_.group(range)) {
        const std::string_view tagged_term = table_.text(term.number);
        const auto field = static_cast<std::uint32_t>(static_cast<unsigned char>(tagged_term[0]));
        run.add_list(padded_key_of(field, tagged_term.substr(1), key_), {&postings_[written_], term.occurrences},
                     field >= first_keyword_ ? nullptr : norms_.data());
        written_ += term.occurrences;
    }
}

}  // namespace mpindex
