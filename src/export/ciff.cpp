// CIFF is a Header, a PostingsList per term and a DocRecord per document: proto3 messages, each after its size.

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "codec/varint.hpp"
#include "export/formats.hpp"
#include "output/result_file.hpp"

namespace mpindex {
namespace {

enum class WireType : std::uint8_t { varint = 0, fixed64 = 1, sized = 2 };

constexpr char field_key(int field, WireType type) {
    return static_cast<char>(field << 3 | static_cast<int>(type));
}

/// Builds a message, leaving out zeros as proto3 does.
class ProtoMessage {
public:
    ProtoMessage& number(int field, std::uint64_t value) {
        if (value == 0) return *this;
        bytes_.push_back(field_key(field, WireType::varint));
        append_varint(bytes_, value);
        return *this;
    }

    ProtoMessage& real(int field, double value) {
        if (value == 0) return *this;
        bytes_.push_back(field_key(field, WireType::fixed64));
        bytes_.append(bytes_of(value));
        return *this;
    }

    ProtoMessage& text(int field, std::string_view value) {
        bytes_.push_back(field_key(field, WireType::sized));
        append_string(bytes_, value);
        return *this;
    }

    /// Writes it, and starts the next. The caller then writes `more_bytes` of further fields.
    void write(ResultFile& file, std::uint64_t more_bytes = 0) {
        require_fits("CIFF", "bytes in one list of postings", bytes_.size() + more_bytes, INT32_MAX);
        file.set_end(put_varint(file.room(max_varint_bytes), bytes_.size() + more_bytes));
        file.write(bytes_.view());
        bytes_.clear();
    }

private:
    Bytes bytes_;
};

/// Encodes one term's Posting fields, a block after another.
class PostingEncoder {
public:
    static constexpr std::size_t max_block_bytes = block_size * 14 + 4;

    char* encode(const LiveIndex::Block& block, char* out) {
        const std::uint32_t* frequency = block.frequencies;
        for (const std::uint32_t entry : block.documents) {
            const std::uint64_t gap = block.base + entry - std::exchange(previous_, block.base + entry);
            char* const start = out;
            out += 2;
            if (gap != 0) {
                *out = field_key(1, WireType::varint);
                out = put_mixed_varint(out + 1, gap);
            }
            *out = field_key(2, WireType::varint);
            out = put_varint(out + 1, *frequency++);
            start[0] = field_key(4, WireType::sized);
            start[1] = static_cast<char>(out - start - 2);
        }
        return out;
    }

private:
    std::uint64_t previous_ = 0;
};

/// A list's size comes before it, so a list too long to keep is encoded twice.
void write_postings_list(const LiveIndex& index, const LiveIndex::Term& term, ProtoMessage& head, Bytes& kept,
                         ResultFile& file) {
    constexpr std::uint64_t most_postings_kept = 1 << 16;
    const bool keep = term.documents <= most_postings_kept;
    std::uint64_t bytes = 0;
    kept.clear();
    index.for_each_block(term, [&, encoder = PostingEncoder()](const LiveIndex::Block& block) mutable {
        char* const start = kept.room(PostingEncoder::max_block_bytes);
        const char* const end = encoder.encode(block, start);
        bytes += static_cast<std::uint64_t>(end - start);
        if (keep) kept.set_end(end);
    });
    head.text(1, term.text).number(2, term.documents).number(3, term.occurrences).write(file, bytes);
    if (keep) return file.write(kept.view());
    index.for_each_block(term, [&, encoder = PostingEncoder()](const LiveIndex::Block& block) mutable {
        file.set_end(encoder.encode(block, file.room(PostingEncoder::max_block_bytes)));
    });
}

/// An id may come from the name of a file, which can be any bytes.
void require_utf8_id(std::string_view id) {
    if (valid_utf8_bytes(id) == id.size()) return;
    throw Error(
        fmt::format("CIFF holds only UTF-8, and the id '{}' is not; change the id in the input, or export --to hadoop",
                    printable(id)));
}

/// `import` reads this back.
std::string description_of(const LiveIndex& index) {
    const AnalyzerSettings& analyzer = index.settings().analyzer;
    std::string text = fmt::format("Exported by mpindex. Analyzer: {}; stemmer: {}; stop words: {}.", analyzer.name,
                                   analyzer.stemmer, analyzer.stopwords.size());
    if (index.field() == Schema()[0]) return text;
    return text +
           fmt::format(" {}: {}.", index.field().kind == FieldKind::weights ? "Weights" : "Field", index.field().name);
}

/// Counts the terms or ids that are longer than Terrier's importer takes.
class TerrierLimit {
public:
    TerrierLimit(std::string_view noun, std::size_t limit, std::string_view unit)
        : noun_(noun), limit_(limit), unit_(unit) {}

    void check(std::string_view text, std::size_t length) {
        if (length > limit_ && count_++ == 0) first_ = whole_characters(text, 40);
    }

    void add_notice(std::vector<std::string>& notices) const {
        if (count_ == 0) return;
        notices.push_back(fmt::format("the export has {} of more than {} {}, Terrier's limit; the first starts '{}'",
                                      counted(count_, noun_), limit_, unit_, printable(first_)));
    }

private:
    std::string_view noun_;
    std::size_t limit_;
    std::string_view unit_;
    std::uint64_t count_ = 0;
    std::string first_;
};

}  // namespace

ExportSummary write_ciff(const LiveIndex& index, const fs::path& output) {
    require_fits("CIFF", "documents", index.documents(), INT32_MAX);
    ResultFile file(output, index.folder());
    std::uint64_t tokens = 0;
    TerrierLimit long_terms("term", 60, "bytes");
    TerrierLimit long_ids("id", 100, "characters");
    index.for_each_document([&](std::string_view id, std::uint32_t length) {
        require_utf8_id(id);
        long_ids.check(id, id.size() - static_cast<std::size_t>(std::ranges::count_if(id, is_continuation_byte)));
        require_fits("CIFF", "tokens in one document", length, INT32_MAX);
        tokens += length;
    });
    ExportSummary summary{index.documents(), index.count_terms()};
    require_fits("CIFF", "terms", summary.terms, INT32_MAX);

    ProtoMessage message;
    message.number(1, 1).number(2, summary.terms).number(3, summary.documents);
    message.number(4, summary.terms).number(5, summary.documents).number(6, tokens);
    message.real(7, tokens == 0 ? 0 : static_cast<double>(tokens) / static_cast<double>(summary.documents));
    message.text(8, description_of(index));
    message.write(file);

    Bytes kept;
    index.for_each_term([&](const LiveIndex::Term& term) {
        write_postings_list(index, term, message, kept, file);
        long_terms.check(term.text, term.text.size());
        summary.postings += term.documents;
    });
    std::uint64_t document = 0;
    index.for_each_document([&](std::string_view id, std::uint32_t length) {
        message.number(1, document++).text(2, id).number(3, length).write(file);
    });
    file.finish();
    long_terms.add_notice(summary.notices);
    long_ids.add_notice(summary.notices);
    return summary;
}

}  // namespace mpindex
