#include "strategies/shuffle.hpp"

#include "index/term_merger.hpp"
#include "index/term_writer.hpp"
#include "invert/radix_sort.hpp"

namespace mpindex::bench {
namespace {

/// Small enough to sort in the cache.
constexpr std::size_t run_bytes = std::size_t{1} << 20;

/// Ends every message.
struct RunLabel {
    static constexpr std::uint32_t end_of_map = UINT32_MAX;

    std::uint32_t range;
    std::uint32_t runs_before;
    std::uint32_t documents;
};

struct RecordCursor {
    const char* at;
    const char* end;
    std::uint32_t base;
    std::string_view key;
    std::string_view value;

    bool next() {
        if (at == end) return false;
        key = get_string(at);
        value = get_string(at);
        return true;
    }
    [[nodiscard]] std::string_view term() const { return key; }
};

/// Gathers one term's postings for the TermWriter.
class GatheredList {
public:
    void add(const RecordCursor& record) {
        std::uint32_t document = record.base;
        for (const char *at = record.value.data(), *end = at + record.value.size(); at < end; ++occurrences_) {
            document += get_varint32(at);
            const std::uint32_t more = at < end ? get_varint32(at) - 1 : 0;
            occurrences_ += more;
            if (document < next_document_) {
                frequencies_.back() += more + 1;
            } else {
                gaps_.push_back(document - std::exchange(next_document_, document + 1));
                frequencies_.push_back(more);
            }
        }
    }

    void write(std::string_view term, TermWriter& writer) {
        writer.add_part(term, {static_cast<std::uint32_t>(gaps_.size()), occurrences_, 0, next_document_ - 1}, *this);
        gaps_.clear();
        frequencies_.clear();
        occurrences_ = read_ = next_document_ = 0;
    }

    /// The classic jobs know no lengths; 0 keeps the skip entries' bounds true.
    void read_postings(std::size_t count, std::uint32_t* gaps, std::uint32_t* frequencies, std::uint8_t* lengths) {
        std::copy_n(&gaps_[read_], count, gaps);
        std::copy_n(&frequencies_[read_], count, frequencies);
        std::fill_n(lengths, count, 0);
        read_ += count;
    }
    void read_positions(std::size_t /*count*/, std::uint32_t* /*positions*/) {}

private:
    Buffer<std::uint32_t> gaps_;
    Buffer<std::uint32_t> frequencies_;
    std::uint64_t occurrences_ = 0;
    std::size_t read_ = 0;
    std::uint32_t next_document_ = 0;
};

}  // namespace

Shuffle::Shuffle(const Communicator& ranks, Exchange& exchange, std::uint32_t ranges)
    : exchange_(exchange), partitions_(ranges), runs_sent_(static_cast<std::size_t>(ranks.size())) {}

void Shuffle::emit(std::string_view term, std::uint64_t hash, std::string_view value) {
    const std::uint32_t range = range_of(hash, static_cast<std::uint32_t>(partitions_.size()));
    auto& [records, keys] = partitions_[range];
    const auto offset = static_cast<std::uint32_t>(records.size());
    char* at = records.room(2 * max_varint_bytes + term.size() + value.size());
    for (const std::string_view text : {term, value}) {
        at = put_varint(at, text.size());
        copy_padded(at, text.data(), text.size());
        at += text.size();
    }
    records.set_end(at);
    keys.push_back({0, offset, static_cast<std::uint32_t>(records.size()) - offset});
    if (records.size() >= run_bytes) spill(range);
}

/// A stable radix sort, seven bytes of the terms at a time, with a byte that tells how many are left.
void Shuffle::sort_keys(std::span<Key> keys, const char* records, std::size_t depth) {
    for (Key& key : keys) {
        const char* at = records + key.offset;
        const std::string_view rest = get_string(at).substr(depth);
        key.prefix = (sort_prefix(rest) & ~std::uint64_t{0xFF}) | std::min<std::size_t>(rest.size(), 8);
    }
    radix_sort<8>(keys, sort_space_, [](const Key& key) { return key.prefix; });
    for (auto tie = keys.begin(); tie != keys.end();) {
        const auto end = std::find_if(tie, keys.end(), [&](const Key& key) { return key.prefix != tie->prefix; });
        if (end - tie > 1 && (tie->prefix & 0xFF) == 8) sort_keys({tie, end}, records, depth + 7);
        tie = end;
    }
}

void Shuffle::spill(std::uint32_t range) {
    auto& [records, keys] = partitions_[range];
    sort_keys(keys, records.data(), 0);
    const std::size_t reducer = range % runs_sent_.size();
    Bytes run(records.size() + sizeof(RunLabel));
    char* at = run.data();
    for (const Key& key : keys) {
        copy_padded(at, &records[key.offset], key.bytes);
        at += key.bytes;
    }
    store(at, RunLabel{range, runs_sent_[reducer]++, 0});
    bytes_emitted_ += records.size();
    records.clear();
    keys.clear();
    exchange_.wait_for_room();
    exchange_.send(static_cast<int>(reducer), std::move(run));
}

void Shuffle::end_map(std::uint32_t documents) {
    for (std::uint32_t range = 0; range < partitions_.size(); ++range) spill(range);
    for (std::size_t rank = 0; rank < runs_sent_.size(); ++rank) {
        Bytes message;
        message.append(bytes_of(RunLabel{RunLabel::end_of_map, runs_sent_[rank], documents}));
        exchange_.send(static_cast<int>(rank), std::move(message));
    }
}

void Shuffle::receive(int from, Bytes message) {
    message.resize(message.size() - sizeof(RunLabel));
    const auto label = load<RunLabel>(message.end());
    exchange_.update([&] {
        if (label.range == RunLabel::end_of_map) {
            documents_[from] = label.documents;
            runs_announced_ += label.runs_before;
        } else {
            runs_[{label.range, from, label.runs_before}] = std::move(message);
        }
    });
}

void Shuffle::wait_for_mappers() {
    exchange_.wait_until([&] { return documents_.size() == runs_sent_.size() && runs_.size() == runs_announced_; });
}

SegmentInfo Shuffle::reduce(std::uint32_t range, const fs::path& path) {
    std::vector<RecordCursor> cursors;
    std::uint32_t base = 0;
    for (const auto& [mapper, documents] : documents_) {
        const auto end = runs_.lower_bound({range, mapper + 1, 0});
        for (auto run = runs_.lower_bound({range, mapper, 0}); run != end; ++run) {
            cursors.push_back({run->second.begin(), run->second.end(), base});
        }
        base += documents;
    }
    File file = File::create(path);
    SegmentWriter segment(file);
    TermWriter writer(segment, PostingsLevel::freqs, {path.parent_path()});
    GatheredList list;
    for (TermMerger<RecordCursor> merger(cursors); !merger.done();) {
        const std::string_view term = merger.top().key;
        for (; !merger.done() && merger.top().key == term; merger.pop()) list.add(merger.top());
        list.write(term, writer);
    }
    const SegmentInfo info = segment.finish(writer.finish());
    file.sync();
    return info;
}

}  // namespace mpindex::bench
