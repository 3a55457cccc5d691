#include <fmt/format.h>

#include <array>
#include <cmath>
#include <memory>
#include <system_error>
#include <vector>

#include "base/buffer.hpp"
#include "base/column_value.hpp"
#include "base/parse_whole.hpp"
#include "base/text.hpp"
#include "input/arrow_interface.hpp"
#include "input/stream/ascii.hpp"
#include "mpindex/error.hpp"
#include "mpindex/records.hpp"

namespace mpindex {
namespace {

/// Owns one of the interface's structures.
template <class T>
struct Released : T {
    Released() : T() {}
    Released(const Released&) = delete;
    Released& operator=(const Released&) = delete;
    ~Released() { reset(); }

    void reset() {
        if (this->release != nullptr) this->release(this);
    }
};

/// One value of an array. `at` includes the array's offset.
struct ArrowCell {
    const ArrowArray& array;
    std::int64_t at;

    ArrowCell(const ArrowArray& of, std::int64_t row) : array(of), at(of.offset + row) {}

    [[nodiscard]] const char* buffer(std::int64_t number) const {
        return static_cast<const char*>(array.buffers[number]);
    }
    template <class T>
    [[nodiscard]] T value(std::int64_t later = 0, int in_buffer = 1) const {
        return load<T>(buffer(in_buffer) + (at + later) * std::int64_t{sizeof(T)});
    }
    [[nodiscard]] bool bit(int in_buffer) const { return ((buffer(in_buffer)[at / 8] >> (at % 8)) & 1) != 0; }
    [[nodiscard]] bool is_null() const { return array.null_count != 0 && buffer(0) != nullptr && !bit(0); }
    [[nodiscard]] ArrowCell child(std::int64_t number, std::int64_t row) const {
        return {*array.children[number], row};
    }
};

using PutCell = std::function<void(const ArrowCell&, RecordWriter&)>;
using ReadInteger = std::int64_t (*)(const ArrowCell&);
using ReadText = std::function<std::string_view(const ArrowCell&)>;
using ReadRows = std::function<std::pair<std::int64_t, std::int64_t>(const ArrowCell&)>;

template <class T>
std::int64_t integer_in(const ArrowCell& cell) {
    return static_cast<std::int64_t>(cell.value<T>());
}

ReadInteger integer_reader(std::string_view format) {
    constexpr std::string_view letters = "cCsSiIlL";
    constexpr std::array<ReadInteger, letters.size()> readers{
        integer_in<std::int8_t>,  integer_in<std::uint8_t>,  integer_in<std::int16_t>, integer_in<std::uint16_t>,
        integer_in<std::int32_t>, integer_in<std::uint32_t>, integer_in<std::int64_t>, integer_in<std::uint64_t>};
    return format.size() == 1 && letters.contains(format) ? readers.at(letters.find(format)) : nullptr;
}

template <class Offset>
std::pair<std::int64_t, std::int64_t> between_offsets(const ArrowCell& cell) {
    return {cell.value<Offset>(), cell.value<Offset>(1)};
}

template <class Offset>
std::pair<std::int64_t, std::int64_t> offset_and_size(const ArrowCell& cell) {
    return {cell.value<Offset>(), cell.value<Offset>() + cell.value<Offset>(0, 2)};
}

template <class Offset>
std::string_view text_between_offsets(const ArrowCell& cell) {
    const auto [begin, end] = between_offsets<Offset>(cell);
    return {cell.buffer(2) + begin, cell.buffer(2) + end};
}

/// A view has 16 bytes: a size, and then a short text itself, or its first bytes, its buffer and its offset there.
std::string_view text_in_view(const ArrowCell& cell) {
    const char* const view = cell.buffer(1) + 16 * cell.at;
    const auto size = load<std::uint32_t>(view);
    if (size <= 12) return {view + 4, size};
    return {cell.buffer(2 + load<std::int32_t>(view + 8)) + load<std::int32_t>(view + 12), size};
}

ReadText text_reader(const ArrowSchema& type) {
    const std::string_view format = type.format;
    if (type.dictionary != nullptr) {
        const ReadText entry = text_reader(*type.dictionary);
        const ReadInteger number = integer_reader(format);
        if (!entry || number == nullptr) return nullptr;
        return [=](const ArrowCell& cell) { return entry({*cell.array.dictionary, number(cell)}); };
    }
    if (format == "u" || format == "z") return text_between_offsets<std::int32_t>;
    if (format == "U" || format == "Z") return text_between_offsets<std::int64_t>;
    if (format == "vu" || format == "vz") return text_in_view;
    return nullptr;
}

ReadRows rows_reader(std::string_view format) {
    if (format == "+l") return between_offsets<std::int32_t>;
    if (format == "+L") return between_offsets<std::int64_t>;
    if (format == "+vl") return offset_and_size<std::int32_t>;
    if (format == "+vL") return offset_and_size<std::int64_t>;
    std::int64_t rows = 0;
    if (!format.starts_with("+w:") || !parse_whole(format.substr(3), rows)) return nullptr;
    return [rows](const ArrowCell& cell) { return std::pair(cell.at * rows, (cell.at + 1) * rows); };
}

PutCell time_writer(std::string_view format) {
    const bool is_date = format.starts_with("td");
    if (format.size() < 3 || !(is_date || format.starts_with("ts"))) return nullptr;
    const char letter = format[2];
    const std::int64_t unit = letter == 'D'   ? std::int64_t{86'400'000'000}
                              : letter == 's' ? 1'000'000
                              : letter == 'm' ? 1000
                              : letter == 'u' ? 1
                                              : -1000;
    const ReadInteger count = integer_reader(letter == 'D' ? "i" : "l");
    return [=](const ArrowCell& cell, RecordWriter& writer) {
        const std::optional<std::string> time = time_text(count(cell), unit);
        time ? writer.text(*time) : writer.integer(count(cell));
    };
}

/// The format is d:PRECISION,SCALE, and then perhaps ,BITS.
PutCell decimal_writer(std::string_view format) {
    if (!ascii::take_until(format, ',').starts_with("d:")) return nullptr;
    int places = 0;
    int bits = 128;
    if (!parse_whole(ascii::take_until(format, ','), places) || !(format.empty() || parse_whole(format, bits)) ||
        bits > 128)
        return nullptr;
    return [places, bits](const ArrowCell& cell, RecordWriter& writer) {
        __extension__ using Wide = __int128;
        const Wide value = bits == 128  ? cell.value<Wide>()
                           : bits == 64 ? cell.value<std::int64_t>()
                                        : cell.value<std::int32_t>();
        if (places <= 0) return writer.json(places == 0 ? fmt::to_string(value) : fmt::format("{}e{}", value, -places));
        std::string digits = fmt::format("{:0{}}", value, places + (value < 0 ? 2 : 1));
        writer.json(digits.insert(digits.size() - static_cast<std::size_t>(places), 1, '.'));
    };
}

/// In its own shortest form, and not in that of the double that it equals.
void put_float(const ArrowCell& cell, RecordWriter& writer) {
    const auto value = cell.value<float>();
    std::isfinite(value) ? writer.json(fmt::to_string(value)) : writer.null();
}

PutCell number_writer(std::string_view format) {
    if (format == "b") return [](const ArrowCell& cell, RecordWriter& writer) { writer.boolean(cell.bit(1)); };
    if (format == "f") return put_float;
    if (format == "g") return [](const ArrowCell& cell, RecordWriter& writer) { writer.number(cell.value<double>()); };
    if (format == "L") {
        return [](const ArrowCell& cell, RecordWriter& writer) {
            writer.json(fmt::to_string(cell.value<std::uint64_t>()));
        };
    }
    // A time of day or a duration is the count of its unit.
    if (format == "tts" || format == "ttm") format = "i";
    if (format.starts_with("tt") || format.starts_with("tD")) format = "l";
    const ReadInteger integer = integer_reader(format);
    if (integer == nullptr) return decimal_writer(format);
    return [=](const ArrowCell& cell, RecordWriter& writer) { writer.integer(integer(cell)); };
}

PutCell cell_writer(const ArrowSchema& type, const std::string& column);

PutCell struct_writer(const ArrowSchema& type, const std::string& column) {
    std::vector<std::pair<std::string, PutCell>> members;
    for (const ArrowSchema* member : std::span(type.children, static_cast<std::size_t>(type.n_children))) {
        const std::string name = member->name != nullptr ? member->name : "";
        members.emplace_back(name, cell_writer(*member, column.empty() ? name : column + '.' + name));
    }
    return [members = std::move(members)](const ArrowCell& cell, RecordWriter& writer) {
        writer.begin_object();
        for (std::int64_t number = 0; const auto& [name, put] : members) {
            writer.key(name);
            put(cell.child(number++, cell.at), writer);
        }
        writer.end_object();
    };
}

/// A map is a list of entries, each a key and a value.
PutCell map_writer(const ArrowSchema& type, const std::string& column) {
    const ArrowSchema& key = *type.children[0]->children[0];
    const ReadText text = text_reader(key);
    const ReadInteger integer = key.dictionary == nullptr ? integer_reader(key.format) : nullptr;
    if (!text && integer == nullptr) return nullptr;
    return [=, put = cell_writer(*type.children[0]->children[1], column)](const ArrowCell& cell, RecordWriter& writer) {
        writer.begin_object();
        for (auto [row, end] = between_offsets<std::int32_t>(cell); row < end; ++row) {
            const ArrowCell entry = cell.child(0, row);
            const ArrowCell name = entry.child(0, entry.at);
            text ? writer.key(text(name)) : writer.key(fmt::to_string(integer(name)));
            put(entry.child(1, entry.at), writer);
        }
        writer.end_object();
    };
}

/// For a value that is not null. Nothing if its type has no form in JSON.
PutCell value_writer(const ArrowSchema& type, const std::string& column) {
    const std::string_view format = type.format;
    if (const ReadInteger number = integer_reader(format); number != nullptr && type.dictionary != nullptr) {
        return [=, put = cell_writer(*type.dictionary, column)](const ArrowCell& cell, RecordWriter& writer) {
            put({*cell.array.dictionary, number(cell)}, writer);
        };
    }
    if (const ReadText text = text_reader(type))
        return [=](const ArrowCell& cell, RecordWriter& writer) { writer.text(text(cell)); };
    if (format == "+s") return struct_writer(type, column);
    if (format == "+m") return map_writer(type, column);
    if (const ReadRows rows = rows_reader(format)) {
        return [=, put = cell_writer(*type.children[0], column)](const ArrowCell& cell, RecordWriter& writer) {
            writer.begin_array();
            for (auto [row, end] = rows(cell); row < end; ++row) put(cell.child(0, row), writer);
            writer.end_array();
        };
    }
    const PutCell time = time_writer(format);
    return time ? time : number_writer(format);
}

PutCell cell_writer(const ArrowSchema& type, const std::string& column) {
    if (std::string_view(type.format) == "n") return [](const ArrowCell&, RecordWriter& writer) { writer.null(); };
    PutCell put = value_writer(type, column);
    if (!put) {
        throw UsageError(
            fmt::format("the column \"{}\" has a type that cannot be read (Arrow's \"{}\"); leave it out, "
                        "or cast it to text or a number",
                        printable(column), printable(type.format)));
    }
    return [put = std::move(put)](const ArrowCell& cell, RecordWriter& writer) {
        cell.is_null() ? writer.null() : put(cell, writer);
    };
}

class ArrowRows {
public:
    explicit ArrowRows(ArrowArrayStream& stream) {
        static_cast<ArrowArrayStream&>(stream_) = stream;
        stream.release = nullptr;
        Released<ArrowSchema> schema;
        check(stream_.get_schema(&stream_, &schema));
        if (std::string_view(schema.format) != "+s")
            throw UsageError("the Arrow stream holds one column, and not a table; give one with named columns");
        put_row_ = cell_writer(schema, "");
    }

    bool write(RecordWriter& writer) {
        while (!writer.is_full()) {
            if (row_ < batch_.length) {
                put_row_({batch_, row_++}, writer);
                continue;
            }
            batch_.reset();
            batch_.length = row_ = 0;
            check(stream_.get_next(&stream_, &batch_));
            if (batch_.release != nullptr) continue;
            batch_.length = 0;
            return false;
        }
        return true;
    }

private:
    void check(int status) {
        if (status == 0) return;
        const char* const cause = stream_.get_last_error(&stream_);
        throw Error(fmt::format("the Arrow stream failed: {}",
                                cause != nullptr ? cause : std::generic_category().message(status)));
    }

    Released<ArrowArrayStream> stream_;
    PutCell put_row_;
    Released<ArrowArray> batch_;
    std::int64_t row_ = 0;
};

}  // namespace

RecordSource arrow_records(ArrowArrayStream* stream) {
    if (stream == nullptr || stream->release == nullptr) throw UsageError("the Arrow stream has been read already");
    return [rows = std::make_shared<ArrowRows>(*stream)](RecordWriter& writer) { return rows->write(writer); };
}

}  // namespace mpindex
