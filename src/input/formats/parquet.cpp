#include "input/formats/parquet.hpp"

#ifndef MPINDEX_HAS_ARROW

namespace mpindex {
namespace {

[[noreturn]] void throw_no_arrow() {
    throw BadInput(reasons::wrong_format,
                   "this mpindex was built without Apache Arrow, which Parquet needs; run 'conda env create -f "
                   "environment.yml' in its source folder and build it in that environment (see docs/install.md)");
}

}  // namespace

std::vector<RowGroupSize> parquet_row_groups(const InputFile& /*file*/, const InputOptions& /*options*/) {
    throw_no_arrow();
}

ParquetRows open_parquet(const InputFile& /*file*/, const RowGroupRange& /*range*/, const Mapping& /*mapping*/,
                         Dialect& /*dialect*/, std::uint64_t& /*disk_bytes*/) {
    throw_no_arrow();
}

}  // namespace mpindex

#else

#include <arrow/io/file.h>
#include <arrow/memory_pool.h>
#include <fmt/format.h>
#include <parquet/api/reader.h>
#include <unistd.h>

#include <array>
#include <cmath>

#include "base/column_value.hpp"
#include "base/text.hpp"
#include "input/formats/parquet_row.hpp"
#include "input/key_names.hpp"
#include "input/key_options.hpp"
#include "input/limits.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

constexpr std::int64_t column_buffer_bytes = 256 << 10;

/// Runs calls into Arrow, whose exceptions say that the file is damaged.
template <class Call>
auto reading_parquet(Call call) {
    try {
        return call();
    } catch (const parquet::ParquetException& error) {
        throw BadInput(reasons::damaged,
                       fmt::format("the Parquet file is truncated or damaged ({})", printable(error.what())));
    }
}

/// The levels that the format puts between a list or a map and its elements, in its present layout and in its older
/// ones.
bool is_list_plumbing(const parquet::schema::Node& node) {
    const parquet::schema::Node* parent = node.parent();
    if (parent->logical_type()->is_list() || parent->logical_type()->is_map()) return node.is_repeated();
    const bool is_in_list = parent->parent() != nullptr && parent->parent()->logical_type()->is_list();
    return is_in_list && static_cast<const parquet::schema::GroupNode*>(parent)->field_count() == 1 &&
           parent->name() != "array" && !parent->name().ends_with("_tuple");
}

/// As in JSON: `a.b` for a member of a struct or of a list's structs, and `a` for the elements of a list.
std::string column_name(const parquet::ColumnDescriptor& column) {
    std::string name;
    for (const parquet::schema::Node* node = column.schema_node().get(); node->parent() != nullptr;
         node = node->parent()) {
        if (!is_list_plumbing(*node)) name = name.empty() ? node->name() : node->name() + '.' + name;
    }
    return name;
}

bool holds_integers(const parquet::ColumnDescriptor& about) {
    return (about.physical_type() == parquet::Type::INT32 || about.physical_type() == parquet::Type::INT64) &&
           (about.logical_type()->is_none() || about.logical_type()->is_int() || about.logical_type()->is_null());
}

/// Whether its values can be given as text: strings, numbers, truth values, dates and times.
bool is_readable(const parquet::ColumnDescriptor& about) {
    const parquet::LogicalType& logical = *about.logical_type();
    switch (about.physical_type()) {
        case parquet::Type::INT32:
        case parquet::Type::INT64:
            return holds_integers(about) || logical.is_date() || logical.is_timestamp();
        case parquet::Type::BYTE_ARRAY:
            return !logical.is_decimal();
        default:
            return about.physical_type() != parquet::Type::FIXED_LEN_BYTE_ARRAY;
    }
}

/// Of a date or a timestamp; 0 for any other column. Nanoseconds give -1,000: they are divided.
std::int64_t microseconds_in_a_unit(const parquet::LogicalType& logical) {
    if (logical.is_date()) return std::int64_t{86'400} * 1'000'000;
    if (!logical.is_timestamp()) return 0;
    const auto unit = static_cast<const parquet::TimestampLogicalType&>(logical).time_unit();
    return unit == parquet::LogicalType::TimeUnit::MILLIS   ? 1000
           : unit == parquet::LogicalType::TimeUnit::MICROS ? 1
                                                            : -1000;
}

/// An open file, and the columns to read from it.
class ParquetTable {
public:
    ParquetTable(const InputFile& input, const Mapping& mapping) : file_(File::open(input.path)), stamp_(input.stamp) {
        check_unchanged(file_, stamp_);
        PARQUET_ASSIGN_OR_THROW(std::shared_ptr<arrow::io::RandomAccessFile> bytes,
                                arrow::io::ReadableFile::Open(dup(file_.descriptor()), &pool));

        parquet::ReaderProperties properties(&pool);
        properties.enable_buffered_stream();
        properties.set_buffer_size(column_buffer_bytes);
        properties.set_page_checksum_verification(true);

        // A rank reads many units of one file in a row, and a footer can take longer to parse than a row group.
        static thread_local InputFile last_file;
        static thread_local std::shared_ptr<parquet::FileMetaData> last_footer;
        const bool is_last = last_file.path == input.path && last_file.stamp == input.stamp;
        reader = parquet::ParquetFileReader::Open(std::move(bytes), properties, is_last ? last_footer : nullptr);
        footer = last_footer = reader->metadata();
        last_file = input;

        for (int i = 0; i < footer->num_columns(); ++i) names.push_back(column_name(*footer->schema()->Column(i)));
        check_field_count(names.size());
        check_columns(names, mapping.options);
        for (int i = 0; i < footer->num_columns(); ++i) (must_read(i, mapping) ? chosen : unread).push_back(i);
    }

    void check_file() const { check_unchanged(file_, stamp_); }

    [[nodiscard]] RowGroupSize size_of(int group) const {
        const std::unique_ptr<parquet::RowGroupMetaData> about = footer->RowGroup(group);
        RowGroupSize size;
        for (const int column : chosen) {
            const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = about->ColumnChunk(column);
            size.disk_bytes += static_cast<std::uint64_t>(chunk->total_compressed_size());
            size.text_bytes += static_cast<std::uint64_t>(chunk->total_uncompressed_size());
        }
        return size;
    }

    arrow::ProxyMemoryPool pool{arrow::system_memory_pool()};
    std::unique_ptr<parquet::ParquetFileReader> reader;
    std::shared_ptr<parquet::FileMetaData> footer;
    std::vector<std::string> names;
    std::vector<int> chosen;
    std::vector<int> unread;

private:
    /// Besides those that are indexed, the columns that could put the mapping in doubt, until they have been weighed.
    [[nodiscard]] bool must_read(int column, const Mapping& mapping) const {
        const InputOptions& options = mapping.options;
        const KeyChoice& choice = mapping.choice_for(Format::parquet);
        const std::string& name = names[column];
        const parquet::ColumnDescriptor& about = *footer->schema()->Column(column);
        const bool is_of_weights = (name.ends_with(".key") || name.ends_with(".value")) &&
                                   is_among(name.substr(0, name.rfind('.')), keys_with_role(KeyRole::weights, options));
        const bool is_asked_for = mapping.stores_records || is_of_weights || is_named(name, options) ||
                                  is_named(std::to_string(column + 1), options);
        if (is_asked_for && !is_readable(about)) {
            throw BadInput(
                reasons::wrong_format,
                fmt::format("the column '{}' is of the type {}, which cannot be read{}", printable(name),
                            about.logical_type()->is_none() ? "fixed-size binary" : about.logical_type()->ToString(),
                            mapping.stores_records ? "; --store-records needs every column" : ""));
        }
        if (is_asked_for) return true;
        if (choice.is_decided && is_among(name, choice.left_out)) return false;
        const bool may_be_id = options.id_field.empty() && sounds_like_id(name);
        if (may_be_id && is_among(name, known_id_keys) && !is_readable(about)) {
            throw BadInput(reasons::bad_id,
                           fmt::format("the column '{}' holds neither strings nor numbers; name another "
                                       "with --id-field, or give --id-field none",
                                       printable(name)));
        }
        const bool may_be_text =
            !names_text(options) && (about.logical_type()->is_string() || is_among(name, known_text_keys));
        return (may_be_id || may_be_text) && is_readable(about);
    }

    File file_;
    FileStamp stamp_;
};

void append_cell(ParquetCell cell, std::string_view text, Bytes& row) {
    cell.size = static_cast<std::uint32_t>(text.size());
    row.append(bytes_of(cell));
    row.append(text);
}

class ColumnCursor {
public:
    virtual ~ColumnCursor() = default;

    /// Appends the next row's values: one, empty for a null, or a list's many.
    virtual void append_row(Bytes& row) = 0;
};

template <class Type>
class TypedCursor final : public ColumnCursor {
public:
    TypedCursor(const std::shared_ptr<parquet::ColumnReader>& reader, int column)
        : reader_(std::static_pointer_cast<parquet::TypedColumnReader<Type> >(reader)), about_(*reader->descr()) {
        const auto* integer = dynamic_cast<const parquet::IntLogicalType*>(about_.logical_type().get());
        cell_.column = static_cast<std::uint32_t>(column);
        cell_.in_list = about_.max_repetition_level() > 0 ? 1 : 0;
        is_unsigned_ = integer != nullptr && !integer->is_signed();
    }

    void append_row(Bytes& row) override {
        if (!has_level()) throw parquet::ParquetException("a column ends before its row group");
        do {
            const std::int16_t level = definitions_[next_level_++];
            if (level == about_.max_definition_level()) {
                append(values_[next_value_++], row);
            } else {
                append_value("", ValueType::null, row);
            }
        } while (about_.max_repetition_level() > 0 && has_level() && repetitions_[next_level_] > 0);
    }

private:
    static constexpr std::size_t batch = 256;
    using Value = typename Type::c_type;

    bool has_level() {
        if (next_level_ < levels_) return true;
        std::int64_t values = 0;
        levels_ = reader_->ReadBatch(batch, definitions_.data(), repetitions_.data(), values_.data(), &values);
        next_level_ = next_value_ = 0;
        return levels_ > 0;
    }

    void append(const Value& value, Bytes& row) const {
        if constexpr (std::is_same_v<Value, bool>) {
            append_value(value ? "true" : "false", ValueType::boolean, row);
        } else if constexpr (std::is_integral_v<Value>) {
            if (time_unit_ != 0) return append_time(value, time_unit_, row);
            const fmt::format_int text = is_unsigned_
                                             ? fmt::format_int(static_cast<std::make_unsigned_t<Value> >(value))
                                             : fmt::format_int(value);
            append_value({text.data(), text.size()}, ValueType::number, row);
        } else if constexpr (std::is_floating_point_v<Value>) {
            if (std::isnan(value)) return append_value("", ValueType::null, row);
            append_value(fmt::format("{}", value), std::isinf(value) ? ValueType::text : ValueType::number, row);
        } else if constexpr (std::is_same_v<Value, parquet::Int96>) {
            append_time(parquet::Int96GetMicroSeconds(value), 1, row);
        } else {
            append_value({reinterpret_cast<const char*>(value.ptr), value.len}, ValueType::text, row);
        }
    }

    /// One outside the years 0 to 9999 stays a number, which no --date takes.
    void append_time(std::int64_t count, std::int64_t unit, Bytes& row) const {
        const std::optional<std::string> time = time_text(count, unit);
        append_value(time.value_or(std::to_string(count)), time ? ValueType::text : ValueType::number, row);
    }

    void append_value(std::string_view text, ValueType type, Bytes& row) const {
        ParquetCell cell = cell_;
        cell.type = static_cast<std::uint32_t>(type);
        append_cell(cell, text, row);
    }

    std::shared_ptr<parquet::TypedColumnReader<Type> > reader_;
    const parquet::ColumnDescriptor& about_;
    ParquetCell cell_{};
    bool is_unsigned_ = false;
    std::int64_t time_unit_ = microseconds_in_a_unit(*about_.logical_type());
    std::array<std::int16_t, batch> definitions_{};  // stay 0 in a column without nulls
    std::array<std::int16_t, batch> repetitions_{};
    std::array<Value, batch> values_{};
    std::int64_t levels_ = 0;
    std::int64_t next_level_ = 0;
    std::int64_t next_value_ = 0;
};

std::unique_ptr<ColumnCursor> make_cursor(const std::shared_ptr<parquet::ColumnReader>& reader, int column) {
    switch (reader->type()) {
        case parquet::Type::BOOLEAN:
            return std::make_unique<TypedCursor<parquet::BooleanType> >(reader, column);
        case parquet::Type::INT32:
            return std::make_unique<TypedCursor<parquet::Int32Type> >(reader, column);
        case parquet::Type::INT64:
            return std::make_unique<TypedCursor<parquet::Int64Type> >(reader, column);
        case parquet::Type::INT96:
            return std::make_unique<TypedCursor<parquet::Int96Type> >(reader, column);
        case parquet::Type::FLOAT:
            return std::make_unique<TypedCursor<parquet::FloatType> >(reader, column);
        case parquet::Type::DOUBLE:
            return std::make_unique<TypedCursor<parquet::DoubleType> >(reader, column);
        default:
            return std::make_unique<TypedCursor<parquet::ByteArrayType> >(reader, column);
    }
}

class ParquetSource final : public BatchSource {
public:
    ParquetSource(const InputFile& file, const RowGroupRange& range, const Mapping& mapping, std::uint64_t& disk_bytes)
        : table(file, mapping),
          path_(file.path),
          next_group_(static_cast<int>(range.begin)),
          end_group_(static_cast<int>(std::min<std::uint64_t>(range.end, table.footer->num_row_groups()))),
          memory_limit_(range.memory_limit),
          disk_bytes_(disk_bytes) {}

    ParquetTable table;

private:
    bool make_batch(Bytes& batch) override {
        constexpr std::size_t batch_bytes = 64 << 10;
        return reading_parquet([&] {
            if (rows_left_ <= 0 && !open_group()) return false;
            for (; rows_left_ > 0 && batch.size() < batch_bytes; --rows_left_) {
                const std::size_t start = batch.size();
                batch.resize(start + sizeof(std::uint64_t));
                batch.append(std::exchange(unread_sizes_, {}).view());
                for (const auto& cursor : cursors_) cursor->append_row(batch);
                store<std::uint64_t>(&batch[start], batch.size() - start - sizeof(std::uint64_t));
                const std::uint64_t share = disk_bytes_left_ / static_cast<std::uint64_t>(rows_left_);
                disk_bytes_left_ -= share;
                disk_bytes_ += share;
            }
            check_memory();
            return true;
        });
    }

    bool open_group() {
        cursors_.clear();
        table.check_file();
        if (next_group_ >= end_group_) return false;
        disk_bytes_left_ = table.size_of(next_group_).disk_bytes;
        const std::shared_ptr<parquet::RowGroupReader> group = table.reader->RowGroup(next_group_++);
        rows_left_ = group->metadata()->num_rows();
        for (const int column : table.chosen) cursors_.push_back(make_cursor(group->Column(column), column));
        for (const int column : table.unread) {
            const std::int64_t bytes = group->metadata()->ColumnChunk(column)->total_uncompressed_size();
            append_cell({.column = static_cast<std::uint32_t>(column), .is_unread = 1}, bytes_of(bytes), unread_sizes_);
        }
        return true;
    }

    /// Only reading tells how large the pages are, but none is larger than its column in the row group.
    void check_memory() const {
        if (static_cast<std::uint64_t>(table.pool.bytes_allocated()) <= memory_limit_) return;
        auto needed = static_cast<std::uint64_t>(table.pool.bytes_allocated());
        for (int group = 0; group < table.footer->num_row_groups(); ++group) {
            const RowGroupSize size = table.size_of(group);
            needed = std::max(needed, 3 * size.text_bytes + table.chosen.size() * column_buffer_bytes);
        }
        throw MemoryTooSmall(fmt::format("{}: its Parquet pages do not fit in memory", printable(path_)), needed);
    }

    std::string path_;
    int next_group_;
    int end_group_;
    std::uint64_t memory_limit_;
    std::uint64_t& disk_bytes_;
    std::uint64_t disk_bytes_left_ = 0;
    std::int64_t rows_left_ = 0;
    Bytes unread_sizes_;  // they go with the group's first row
    std::vector<std::unique_ptr<ColumnCursor> > cursors_;
};

}  // namespace

std::vector<RowGroupSize> parquet_row_groups(const InputFile& file, const InputOptions& options) {
    return reading_parquet([&] {
        const ParquetTable table(file, {options});
        std::vector<RowGroupSize> sizes;
        for (int group = 0; group < table.footer->num_row_groups(); ++group) sizes.push_back(table.size_of(group));
        return sizes;
    });
}

ParquetRows open_parquet(const InputFile& file, const RowGroupRange& range, const Mapping& mapping, Dialect& dialect,
                         std::uint64_t& disk_bytes) {
    return reading_parquet([&] {
        auto source = std::make_unique<ParquetSource>(file, range, mapping, disk_bytes);
        dialect.header = source->table.names;
        ParquetRows opened;
        for (std::uint64_t group = 0; group < range.begin; ++group) {
            opened.rows_before += source->table.footer->RowGroup(static_cast<int>(group))->num_rows();
        }
        opened.rows = std::move(source);
        return opened;
    });
}

}  // namespace mpindex

#endif
