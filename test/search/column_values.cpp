#include <array>
#include <catch2/catch.hpp>
#include <cfloat>
#include <utility>

#include "base/column_value.hpp"
#include "base/content.hpp"

using namespace mpindex;

TEST_CASE("column values keep the order of numbers, and read back", "[column]") {
    std::int64_t previous = no_value;
    for (const double number : {-DBL_MAX, -1e16, -1.5, -1.0, -DBL_MIN, 0.0, DBL_MIN, 0.1, 1.0, 0x1p53, DBL_MAX}) {
        CAPTURE(number);
        const std::int64_t value = column_value(number);
        CHECK(value > std::exchange(previous, value));
        CHECK(parse_column_number(column_text(FieldKind::number, value)) == value);
    }
    for (const auto& [text, shown] : {std::pair{"-0", "0"},
                                      {"+3.50", "3.5"},
                                      {".5", "0.5"},
                                      {"1E3", "1000"},
                                      {"007", "7"},
                                      {"-09007199254740994", "-9007199254740994"}}) {
        CHECK(column_text(FieldKind::number, parse_column_number(text).value()) == shown);
    }
    for (const char* text : {"", "-", "+-1", "1,5", "1 ", "0x10", "nan", "inf", "1e999", "9007199254740993"}) {
        CAPTURE(text);
        CHECK_FALSE(parse_column_number(text));
    }
}

TEST_CASE("a date names all the time that its digits leave open", "[column]") {
    const std::vector<std::array<const char*, 3>> cases{
        {"2024", "2024-01-01", "2024-12-31T23:59:59.999999Z"},
        {"2024-02", "2024-02-01", "2024-02-29T23:59:59.999999Z"},
        {"1969-12", "1969-12-01", "1969-12-31T23:59:59.999999Z"},
        {"20240601", "2024-06-01", "2024-06-01T23:59:59.999999Z"},
        {"2024-06-01T10", "2024-06-01T10:00:00Z", "2024-06-01T10:59:59.999999Z"},
        {"2024-06-01 00:30+02:00", "2024-05-31T22:30:00Z", "2024-05-31T22:30:59.999999Z"},
        {"20240601T100020-0530", "2024-06-01T15:30:20Z", "2024-06-01T15:30:20.999999Z"},
        {"2024-06-01 10:00:00,25 UTC", "2024-06-01T10:00:00.25Z", "2024-06-01T10:00:00.259999Z"},
        {"0001-01-01T10:00:00.123456789Z", "0001-01-01T10:00:00.123456Z", "0001-01-01T10:00:00.123456Z"},
        {"2016-12-31T23:59:60Z", "2016-12-31T23:59:59Z", "2016-12-31T23:59:59.999999Z"},
        {"2024-06-30T24:00:00", "2024-07-01", "2024-07-01T00:00:00.999999Z"},
    };
    for (const auto& [text, first, last] : cases) {
        const std::optional<Period> period = parse_date(text);
        REQUIRE(period);
        CHECK(column_text(FieldKind::date, period->first) == first);
        CHECK(column_text(FieldKind::date, period->last) == last);
    }
    // As `date +%s -ud 2024-06-01T12:00` has it.
    CHECK(parse_date("2024-06-01T12:00")->first == 1'717'243'200'000'000);
    for (const char* text :
         {"", "24", "202406", "2024-6-1", "2024-00", "2024-13", "2023-02-29", "2024-0601", "01/06/2024", "1717243200",
          "2024-06-01T", "2024-06-01T24:01", "2024-06-01T10:60", "2024-06-01T10:00.5", "2024-06-01T10:00:00.",
          "2024-06-01T10:00+2", "2024-06-01 10:00 PM"}) {
        CAPTURE(text);
        CHECK_FALSE(parse_date(text));
    }
}
