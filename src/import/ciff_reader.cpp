// CIFF is proto3 messages, each after its size. The protobuf library would hold a whole list, of up to 2 GB, in memory.

#include "import/ciff_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "input/limits.hpp"
#include "input/stream/bad_input.hpp"

namespace mpindex {
namespace {

enum Wire : std::uint8_t { wire_varint = 0, wire_fixed64 = 1, wire_sized = 2, wire_fixed32 = 5 };

constexpr std::uint64_t number_key(unsigned field) {
    return field << 3 | wire_varint;
}
constexpr std::uint64_t sized_key(unsigned field) {
    return field << 3 | wire_sized;
}

/// More than any term or id, and than any description that this program writes.
constexpr std::size_t most_text_bytes = 2 * max_id_bytes;

}  // namespace

CiffReader::CiffReader(SourcePtr source, std::string name) : source_(std::move(source)), name_(std::move(name)) {
    read_header();
}

void CiffReader::fail(std::string_view cause) const {
    const std::string place =
        part_ == Part::header      ? "the header"
        : part_ == Part::end       ? "after the last document"
        : part_ == Part::documents ? fmt::format("document {}", with_commas(messages_))
        : term_.empty() || valid_utf8_bytes(term_) < term_.size()
            ? fmt::format("list {}", with_commas(messages_))
            : fmt::format("list {} (\"{}\")", with_commas(messages_), printable(whole_characters(term_, 40)));
    throw Error(fmt::format("{}, {}, byte {}: {}", printable(name_), place, with_commas(position()), cause));
}

void CiffReader::fail_damaged(std::string_view cause) const {
    fail(fmt::format("{}; {}", cause,
                     part_ == Part::header ? "the file is not CIFF, or is damaged" : "the file is damaged"));
}

bool CiffReader::refill() {
    source_->consume(std::exchange(taken_, 0));
    try {
        window_ = source_->peek(1);
    } catch (const BadInput& bad) {
        fail(bad.what());
    }
    return !window_.empty();
}

inline std::uint8_t CiffReader::read_byte() {
    if (taken_ == window_.size() && !refill()) [[unlikely]] {
        fail(part_ == Part::header ? "the file ends here; it is truncated, or is not CIFF" : "the file is truncated");
    }
    return static_cast<std::uint8_t>(window_[taken_++]);
}

inline std::uint64_t CiffReader::read_number() {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const std::uint64_t byte = read_byte();
        number |= (byte & 0x7F) << shift;
        if (byte < 0x80) return number;
    }
    fail_damaged("a number has more than ten bytes");
}

inline std::uint32_t CiffReader::read_count(std::string_view what) {
    const std::uint64_t number = read_number();
    if (number > INT32_MAX) fail_damaged(fmt::format("{} is negative or too large", what));
    return static_cast<std::uint32_t>(number);
}

inline bool CiffReader::has_more_before(std::uint64_t end) const {
    if (position() > end) fail_damaged("a field runs past the end of its message");
    return position() < end;
}

void CiffReader::skip_bytes(std::uint64_t count) {
    if (position() + count > message_end_) fail_damaged("a field runs past the end of its message");
    for (; count > 0; --count) (void)read_byte();
}

void CiffReader::read_text(std::string& text, std::size_t most_bytes) {
    const std::size_t size = read_count("a field's size");
    if (position() + size > message_end_) fail_damaged("a field runs past the end of its message");
    text.resize(std::min(size, most_bytes));
    for (char& letter : text) letter = static_cast<char>(read_byte());
    skip_bytes(size - text.size());
    if (size > most_bytes) text.resize(whole_characters(text, most_bytes - 1).size());
}

/// A later version of the format may add fields.
void CiffReader::skip_field(std::uint64_t key) {
    switch (key < 8 ? UINT8_MAX : key & 7) {
        case wire_varint:
            (void)read_number();
            return;
        case wire_fixed64:
            return skip_bytes(8);
        case wire_sized:
            return skip_bytes(read_count("a field's size"));
        case wire_fixed32:
            return skip_bytes(4);
        default:
            fail_damaged("a field is of no known type");
    }
}

void CiffReader::begin_message() {
    ++messages_;
    const std::uint32_t size = read_count("a message's size");
    message_end_ = position() + size;
}

void CiffReader::read_header() {
    std::uint64_t version = 0;
    std::uint32_t all_lists = 0;
    std::uint32_t all_documents = 0;
    for (begin_message(); has_more_before(message_end_);) {
        switch (const std::uint64_t key = read_number()) {
            case number_key(1):
                version = read_number();
                break;
            case number_key(2):
                header_.lists = read_count("the number of lists");
                break;
            case number_key(3):
                header_.documents = read_count("the number of documents");
                break;
            case number_key(4):
                all_lists = read_count("the total of lists");
                break;
            case number_key(5):
                all_documents = read_count("the total of documents");
                break;
            case sized_key(8):
                read_text(header_.description, most_text_bytes);
                break;
            default:
                skip_field(key);
        }
    }
    if (version != 1)
        fail(fmt::format("the version is {}, not 1; the file is not CIFF, or is of a later kind", version));
    if (all_lists > header_.lists || all_documents > header_.documents) {
        fail(
            fmt::format("the file holds only {} of its index's {} and {} of its {}, which would give other scores; "
                        "export the whole index",
                        with_commas(header_.lists), counted(all_lists, "list"), with_commas(header_.documents),
                        counted(all_documents, "document")));
    }
    part_ = Part::lists;
    messages_ = 0;
}

bool CiffReader::next_list() {
    if (messages_ == header_.lists) {
        part_ = Part::documents;
        messages_ = 0;
        return false;
    }
    term_.clear();
    stated_ = found_ = {};
    last_document_ = 0;
    begin_message();
    has_posting_ = find_posting();
    return true;
}

bool CiffReader::find_posting() {
    while (has_more_before(message_end_)) {
        switch (const std::uint64_t key = read_number()) {
            case sized_key(4):
                return true;
            case sized_key(1):
                if (found_.documents > 0) fail_damaged("the term comes after its postings");
                read_text(term_, most_text_bytes);
                if (valid_utf8_bytes(term_) < term_.size()) fail_damaged("the term is not UTF-8");
                break;
            case number_key(2):
                stated_.documents = read_number();
                break;
            case number_key(3):
                stated_.occurrences = read_number();
                break;
            default:
                skip_field(key);
        }
    }
    end_list();
    return false;
}

void CiffReader::end_list() {
    if (stated_.documents != found_.documents)
        fail_damaged(
            fmt::format("the list has {}, but its df is {}", counted(found_.documents, "posting"), stated_.documents));
    // Not every writer fills it in.
    if (stated_.occurrences != 0 && stated_.occurrences != found_.occurrences)
        fail_damaged(
            fmt::format("the frequencies add up to {}, but the cf is {}", found_.occurrences, stated_.occurrences));
}

inline CiffPosting CiffReader::read_posting() {
    const std::uint32_t size = read_count("a posting's size");
    std::uint32_t gap = 0;
    std::uint32_t frequency = 0;
    for (const std::uint64_t end = position() + size; has_more_before(end);) {
        const std::uint64_t key = read_number();
        if (key == number_key(1)) {
            gap = read_count("a gap between documents");
        } else if (key == number_key(2)) {
            frequency = read_count("a frequency");
        } else {
            skip_field(key);
        }
    }
    if (gap == 0 && found_.documents > 0) fail_damaged("a document stands twice in the list");
    last_document_ += gap;
    if (last_document_ >= header_.documents) {
        fail_damaged(fmt::format("a posting is for docid {}, but there are {}", last_document_,
                                 counted(header_.documents, "document")));
    }
    ++found_.documents;
    found_.occurrences += frequency;
    return {static_cast<std::uint32_t>(last_document_), frequency};
}

std::span<CiffPosting> CiffReader::read_postings(std::span<CiffPosting> space) {
    std::size_t count = 0;
    for (; has_posting_ && count < space.size(); has_posting_ = find_posting()) space[count++] = read_posting();
    return space.first(count);
}

std::optional<CiffDocument> CiffReader::next_document() {
    if (messages_ == header_.documents) {
        part_ = Part::end;
        if (taken_ < window_.size() || refill())
            fail("more follows; the file is damaged, or is several that were joined");
        return std::nullopt;
    }
    std::uint32_t number = 0;
    std::uint32_t length = 0;
    id_.clear();
    for (begin_message(); has_more_before(message_end_);) {
        switch (const std::uint64_t key = read_number()) {
            case number_key(1):
                number = read_count("the docid");
                break;
            case sized_key(2):
                read_text(id_, most_text_bytes);
                break;
            case number_key(3):
                length = read_count("the length");
                break;
            default:
                skip_field(key);
        }
    }
    if (number != messages_ - 1)
        fail(fmt::format("the docid is {} where {} is due; documents must be numbered in order from 0", number,
                         messages_ - 1));
    if (id_.empty()) fail("the document has no id");
    if (id_.size() > max_id_bytes) fail(fmt::format("the id has more than {} bytes", with_commas(max_id_bytes)));
    if (valid_utf8_bytes(id_) < id_.size()) fail_damaged("the id is not UTF-8");
    return CiffDocument{id_, length};
}

}  // namespace mpindex
