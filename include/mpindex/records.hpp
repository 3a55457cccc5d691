#pragma once

// Records that a program holds or makes, as the input of a build or an addition.

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

/// Of Arrow's C stream interface.
struct ArrowArrayStream;

namespace mpindex {

/// Takes records, value by value. They are read as the same objects would be in a file of JSON Lines. Each outermost
/// value is one record, and is a bad one unless it is an object.
class RecordWriter {
public:
    void begin_object();
    /// Comes before each value of an object.
    void key(std::string_view name);
    void end_object();
    void begin_array();
    void end_array();

    /// Bytes that are not UTF-8 are treated as they are in a file.
    void text(std::string_view value);
    void integer(std::int64_t value);
    /// NaN and the infinities count as null.
    void number(double value);
    void boolean(bool value);
    void null();
    /// Any value that is JSON already, such as a whole record or a very long number.
    void json(std::string_view value);

    /// Whether it holds enough, or has waited long enough, that the source should return.
    [[nodiscard]] bool is_full() const;

    /// What was written. Throws UsageError if a record is unfinished.
    [[nodiscard]] std::string_view lines() const;
    void clear();

private:
    void begin(char bracket);
    void end(char bracket);
    void end_value();
    void quote(std::string_view value);

    std::string lines_;
    std::size_t depth_ = 0;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Writes the next records, one or as many as fill the writer, and returns whether more may follow. It is called on the
/// thread that called the library, a few megabytes ahead of the job. What it throws reaches the caller as itself.
using RecordSource = std::function<bool(RecordWriter&)>;

/// A record for each row. It takes the stream over, and releases it when the last copy of the source is gone.
/// Throws UsageError unless the stream is one of record batches.
[[nodiscard]] RecordSource arrow_records(ArrowArrayStream* stream);

}  // namespace mpindex
