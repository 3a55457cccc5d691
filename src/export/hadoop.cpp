#include <boost/filesystem/operations.hpp>
#include <charconv>

#include "export/formats.hpp"
#include "export/mapped_scratch.hpp"
#include "output/result_file.hpp"

namespace mpindex {
namespace {

/// Escapes %, ; and control characters. It needs room for three times the text.
char* put_percent_escaped(char* out, std::string_view text) {
    const auto starts_high_control = [&](std::size_t at) {
        return text[at] == '\xC2' && at + 1 < text.size() && static_cast<unsigned char>(text[at + 1]) < 0xA0;
    };
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        if (byte < ' ' || byte == 0x7F || byte == '%' || byte == ';' || starts_high_control(at) ||
            (at > 0 && starts_high_control(at - 1))) {
            constexpr std::string_view digits = "0123456789ABCDEF";
            out = store(out, std::array{'%', digits[byte / 16], digits[byte % 16]});
        } else {
            *out++ = text[at];
        }
    }
    return out;
}

/// Each document's id as it is written: escaped, and with its colon.
class PostingLabels {
public:
    PostingLabels(const LiveIndex& index, const fs::path& folder) : text_file_(folder), offset_file_(folder) {
        Bytes label;
        offset_file_.append(bytes_of(std::uint64_t{0}));
        index.for_each_document([&](std::string_view id, std::uint32_t) {
            label.clear();
            label.set_end(store(put_percent_escaped(label.room(3 * id.size() + 1), id), ':'));
            longest_ = std::max(longest_, label.size());
            text_file_.append(label.view());
            offset_file_.append(bytes_of(text_file_.size()));
        });
        texts_ = text_file_.map();
        offsets_ = offset_file_.map();
    }

    [[nodiscard]] std::size_t longest() const { return longest_; }

    /// Padded.
    [[nodiscard]] std::string_view operator[](std::uint64_t document) const {
        const auto [begin, end] = load<std::array<std::uint64_t, 2>>(offsets_ + document * sizeof(std::uint64_t));
        return {texts_ + begin, texts_ + end};
    }

private:
    MappedScratch text_file_;
    MappedScratch offset_file_;
    const char* texts_ = nullptr;
    const char* offsets_ = nullptr;
    std::size_t longest_ = 0;
};

void write_labelled_block(const LiveIndex::Block& block, const PostingLabels& labels, ResultFile& file) {
    constexpr std::size_t max_digits = 10;
    const std::size_t count = block.documents.size();
    // Looking all up first lets their cache misses overlap.
    std::array<const char*, block_size> starts;
    std::array<std::size_t, block_size> sizes;
    for (std::size_t i = 0; i < count; ++i) {
        const std::string_view label = labels[block.base + block.documents[i]];
        __builtin_prefetch(label.data());
        starts[i] = label.data();
        sizes[i] = label.size();
    }
    char* out = file.room(count * (labels.longest() + max_digits + 1));
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t at = 0; at < sizes[i]; at += buffer_padding)
            std::memcpy(out + at, starts[i] + at, buffer_padding);
        out += sizes[i];
        out = store(std::to_chars(out, out + max_digits, block.frequencies[i]).ptr, ';');
    }
    file.set_end(out);
}

/// Beside the output, where there must be room, unless that is a stream.
fs::path scratch_folder_for(const fs::path& output) {
    if (output == "-" || (fs::exists(output) && !fs::is_regular_file(fs::symlink_status(output)))) {
        return fs::temp_directory_path();
    }
    return fs::absolute(output).parent_path();
}

}  // namespace

ExportSummary write_hadoop(const LiveIndex& index, const fs::path& output) {
    ResultFile file(output, index.folder());
    const PostingLabels labels(index, scratch_folder_for(output));
    ExportSummary summary{index.documents()};
    index.for_each_term([&](const LiveIndex::Term& term) {
        ++summary.terms;
        summary.postings += term.documents;
        file.set_end(store(put_percent_escaped(file.room(3 * term.text.size() + 1), term.text), '\t'));
        index.for_each_block(term, [&](const LiveIndex::Block& block) { write_labelled_block(block, labels, file); });
        file.set_end(store(file.room(1), '\n'));
    });
    file.finish();
    return summary;
}

}  // namespace mpindex
