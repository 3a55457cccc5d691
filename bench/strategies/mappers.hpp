#pragma once

// The map sides of the three classic strategies. All get their terms from the product's table of analysed pieces, so
// that they differ in how they invert, not in how they analyse.

#include "codec/varint.hpp"
#include "invert/blob.hpp"
#include "invert/radix_sort.hpp"
#include "invert/term_table.hpp"
#include "strategies/shuffle.hpp"

namespace mpindex::bench {

struct MapContext {
    const TermTable& terms;
    Shuffle& shuffle;
    fs::path scratch;

    void emit(std::uint32_t term, std::string_view value) const {
        shuffle.emit(terms.text(term), terms.hash(term), value);
    }
};

class Mapper {
public:
    explicit Mapper(MapContext context) : context_(std::move(context)) {}
    virtual ~Mapper() = default;

    virtual void map(std::uint32_t document, std::span<const std::uint32_t> tokens) = 0;

    /// What follows the last document, and counts as reducing.
    virtual void finish() {}

    /// The size of the map's output, once all is emitted.
    [[nodiscard]] virtual std::uint64_t output_bytes() const { return context_.shuffle.bytes_emitted(); }

protected:
    /// Calls `visit` with each distinct term and its count.
    template <class Visit>
    void combine(std::span<const std::uint32_t> tokens, Visit visit) {
        counts_.resize(context_.terms.size());
        distinct_.resize(tokens.size());
        std::size_t found = 0;
        for (const std::uint32_t term : tokens) {
            distinct_[found] = term;
            found += counts_[term]++ == 0;
        }
        for (const std::uint32_t term : std::span(distinct_).first(found)) visit(term, std::exchange(counts_[term], 0));
    }

    MapContext context_;
    Bytes value_;

private:
    std::vector<std::uint32_t> counts_;
    Buffer<std::uint32_t> distinct_;
};

/// Dean and Ghemawat: (term, document) for every token.
class PerToken : public Mapper {
public:
    using Mapper::Mapper;

    void map(std::uint32_t document, std::span<const std::uint32_t> tokens) override {
        value_.clear();
        append_varint(value_, document);
        for (const std::uint32_t term : tokens) context_.emit(term, value_.view());
    }
};

/// A combiner sums each document first: (term, document:count).
class PerTerm : public Mapper {
public:
    using Mapper::Mapper;

    void map(std::uint32_t document, std::span<const std::uint32_t> tokens) override {
        combine(tokens, [&](std::uint32_t term, std::uint32_t count) {
            value_.clear();
            append_varint(value_, document);
            if (count > 1) append_varint(value_, count);
            context_.emit(term, value_.view());
        });
    }
};

/// Blocked sort-based indexing. Each rank sorts blocks of (term-id, document, count) into a scratch file, merges them
/// into its own whole lists, and sends those to the reducers.
class BlockedSort : public Mapper {
public:
    using Mapper::Mapper;

    void map(std::uint32_t document, std::span<const std::uint32_t> tokens) override {
        combine(tokens, [&](std::uint32_t term, std::uint32_t count) { block_.push_back({term, document, count}); });
        if (block_.size() >= block_postings) write_block();
    }

    /// Term-ids are dense, so the merge needs no heap.
    void finish() override {
        write_block();
        for (std::uint32_t term = TermTable::first_term; term < context_.terms.size(); ++term) {
            value_.clear();
            std::uint32_t previous = 0;
            for (BlobReader& block : blocks_) {
                while (!block.done() && load<Posting>(block.need(sizeof(Posting))).term == term) {
                    const auto posting = load<Posting>(block.take(sizeof(Posting)).data());
                    append_varint(value_, posting.document - std::exchange(previous, posting.document));
                    append_varint(value_, posting.count);
                }
            }
            if (!value_.empty()) context_.emit(term, value_.view());
        }
    }

    [[nodiscard]] std::uint64_t output_bytes() const override { return written_; }

private:
    struct Posting {
        std::uint32_t term;
        std::uint32_t document;
        std::uint32_t count;
    };
    static constexpr std::size_t block_postings = 1 << 20;

    void write_block() {
        radix_sort<4>(std::span(block_), sort_space_, [](const Posting& posting) { return posting.term; });
        const std::size_t bytes = block_.size() * sizeof(Posting);
        file_->write({reinterpret_cast<const char*>(block_.data()), bytes});
        blocks_.emplace_back(Blob{nullptr, file_, written_, bytes}, std::size_t{64} << 10);
        written_ += bytes;
        block_.clear();
    }

    Buffer<Posting> block_;
    Buffer<Posting> sort_space_;
    std::shared_ptr<File> file_ = std::make_shared<File>(File::scratch(context_.scratch));
    std::uint64_t written_ = 0;
    std::vector<BlobReader> blocks_;
};

}  // namespace mpindex::bench
