// Encodes and decodes every list of an index with each code, checks that it comes back, and prints sizes and speeds.

#include "codec/front_coding.hpp"
#include "codes/codes.hpp"
#include "index/index_reader.hpp"
#include "index/postings_cursor.hpp"
#include "study.hpp"

namespace mpindex::bench {
namespace {

struct Score {
    double bytes = 0;
    double tail_bytes = 0;
    double encode_seconds = 0;
    double decode_seconds = 0;
};

/// One kind of number, a segment's lists at a time.
class Stream {
public:
    explicit Stream(const char* name) : name_(name) {}

    void add(std::uint32_t value) { values_.push_back(value); }
    void end_list() { ends_.push_back(values_.size()); }

    void try_codes() {
        Bytes encoded(values_.size() * 9);
        Buffer<std::uint32_t> decoded;
        std::ranges::fill(encoded, 0);
        for (std::size_t i = 0; i < codes.size(); ++i) {
            const Code& code = codes[i];
            Score& score = scores_[i];
            decoded.assign(values_.size(), UINT32_MAX);
            char* out = encoded.data();
            const char* in = out;
            score.encode_seconds +=
                cpu_seconds([&] { each_list(values_, [&](List list) { out = code.encode(list, out); }); });
            score.decode_seconds +=
                cpu_seconds([&] { each_list(decoded, [&](List list) { in = code.decode(in, list); }); });
            if (in != out || !std::ranges::equal(decoded, values_)) {
                throw Error(fmt::format("{} does not give back the {}", code.name, name_));
            }
            score.bytes += static_cast<double>(out - encoded.data());
            out = encoded.data();
            each_list(values_, [&](List list) { out = code.encode(list.last(list.size() % block_size), out); });
            score.tail_bytes += static_cast<double>(out - encoded.data());
        }
        count_ += static_cast<double>(values_.size());
        each_list(values_, [&](List list) { tail_count_ += static_cast<double>(list.size() % block_size); });
        values_.clear();
        ends_.clear();
    }

    void print_rows() const {
        for (std::size_t i = 0; i < codes.size() && count_ > 0; ++i) {
            const auto& [bytes, tail_bytes, encode_seconds, decode_seconds] = scores_[i];
            const std::string label =
                fmt::format("{:.1f} M {}, {:.0f}% in tails", count_ / 1e6, name_, 100 * tail_count_ / count_);
            fmt::print("| {} | {} | {:.2f} | {:.2f} | {:.2f} | {:.1f} | {:.0f} | {:.0f} |\n", i == 0 ? label : "",
                       codes[i].name, 8 * bytes / count_,
                       8 * (bytes - tail_bytes) / std::max(count_ - tail_count_, 1.0),
                       8 * tail_bytes / std::max(tail_count_, 1.0), bytes / 1e6, count_ / encode_seconds / 1e6,
                       count_ / decode_seconds / 1e6);
        }
    }

private:
    using List = std::span<std::uint32_t>;

    template <class Visit>
    void each_list(List values, Visit visit) const {
        std::size_t begin = 0;
        for (const std::size_t end : ends_) {
            visit(values.subspan(begin, end - begin));
            begin = end;
        }
    }

    const char* name_;
    Buffer<std::uint32_t> values_;
    std::vector<std::size_t> ends_;
    std::array<Score, codes.size()> scores_;
    double count_ = 0;
    double tail_count_ = 0;
};

class Survey {
public:
    void add(const SegmentFile& segment, PostingsLevel level) {
        FrontCoder coder;
        Bytes coded;
        std::size_t terms = 0;
        for (TermCursor cursor(segment, level); cursor.next(); ++terms) {
            if (terms % terms_per_block == 0) coder.restart();
            coder.append(coded, cursor.term());
            text_bytes_ += cursor.term().size();
            add_lists(cursor.info());
        }
        terms_ += terms;
        front_coded_bytes_ += coded.size() + segment.size(Section::term_index);
        dictionary_bytes_ += segment.size(Section::terms) + segment.size(Section::term_index);
        for (Stream* stream : {&gaps_, &frequencies_, &positions_}) stream->try_codes();
    }

    void print() const {
        fmt::print(
            "| Numbers | Code | Bits each | in blocks | in tails | MB | Encode M/s | Decode M/s |\n"
            "| --- | --- | --: | --: | --: | --: | --: | --: |\n");
        for (const Stream* stream : {&gaps_, &frequencies_, &positions_}) stream->print_rows();
        fmt::print("\nEach code gave back every list of all {} terms.\n\n", terms_);
        fmt::print("| Dictionary | Bytes a term | MB |\n| --- | --: | --: |\n");
        const auto row = [&](const char* name, std::uint64_t bytes) {
            const auto size = static_cast<double>(bytes);
            fmt::print("| {} | {:.2f} | {:.1f} |\n", name, size / static_cast<double>(terms_), size / 1e6);
        };
        row("plain strings, each with an end byte", text_bytes_ + terms_);
        row("plain strings, each with a 4-byte offset for look-up", text_bytes_ + 4 * terms_);
        row("front-coded blocks with their index (mpindex)", front_coded_bytes_);
        row("the same with counts, pointers and the shortest lists, as stored", dictionary_bytes_);
    }

private:
    /// The numbers as the index codes them: gaps and frequencies less one, positions as differences.
    void add_lists(const TermInfo& term) {
        PostingsCursor cursor(term);
        std::uint32_t next_document = 0;
        for (std::uint32_t block = 0; block < cursor.blocks(); ++block) {
            cursor.load_block(block);
            for (std::uint32_t i = 0; i < cursor.documents().size(); ++i) {
                gaps_.add(cursor.documents()[i] - std::exchange(next_document, cursor.documents()[i] + 1));
                if (term.level != PostingsLevel::docs) frequencies_.add(cursor.frequencies()[i] - 1);
                if (term.level != PostingsLevel::positions) continue;
                std::uint32_t previous = 0;
                for (const std::uint32_t position : cursor.positions(i))
                    positions_.add(position - std::exchange(previous, position));
            }
        }
        for (Stream* stream : {&gaps_, &frequencies_, &positions_}) stream->end_list();
    }

    Stream gaps_{"gaps"};
    Stream frequencies_{"frequencies"};
    Stream positions_{"positions"};
    std::uint64_t terms_ = 0;
    std::uint64_t text_bytes_ = 0;
    std::uint64_t front_coded_bytes_ = 0;
    std::uint64_t dictionary_bytes_ = 0;
};

void compare_codes(const Arguments& arguments, const Communicator& /*ranks*/) {
    if (arguments.size() != 1) throw UsageError("usage: bench_codes INDEX");
    const IndexReader index(arguments[0]);
    Survey survey;
    for (const SliceReader& slice : index.slices()) {
        for (const SegmentFile& segment : slice.segments()) survey.add(segment, index.settings().postings);
    }
    survey.print();
}

}  // namespace
}  // namespace mpindex::bench

int main(int count, char** words) {
    return mpindex::bench::run_main(count, words, mpindex::bench::compare_codes);
}
