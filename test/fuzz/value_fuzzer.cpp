// Reads arbitrary bytes as a date and as a number. Besides crashing, it fails if a value does not read back from the
// text that is printed for it, or if the C library takes the bytes for another value.

#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <string>

#include "base/column_value.hpp"

using namespace mpindex;

namespace {

constexpr std::int64_t microseconds = 1'000'000;

void check_date(const std::string& text, const Period& period) {
    static const Period years{parse_date("0000").value().first, parse_date("9999").value().last};
    if (period.first > period.last) std::abort();
    // A zone can carry a time out of the years that have four digits.
    if (period.first >= years.first && period.first <= years.last &&
        parse_date(column_text(FieldKind::date, period.first)).value().first != period.first) {
        std::abort();
    }
    std::tm time{};
    const char* const end = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S%z", &time);
    if (end == nullptr || *end != '\0' || time.tm_sec == 60) return;
    const std::int64_t zone = time.tm_gmtoff;
    if ((timegm(&time) - zone) * microseconds != period.first) std::abort();
}

void check_number(const std::string& text, std::int64_t value) {
    if (column_value(std::strtod(text.c_str(), nullptr)) != value) std::abort();
    if (parse_column_number(column_text(FieldKind::number, value)) != value) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    if (const std::optional<Period> period = parse_date(bytes)) check_date(std::string(bytes), *period);
    if (const std::optional<std::int64_t> value = parse_column_number(bytes)) check_number(std::string(bytes), *value);
    return 0;
}
