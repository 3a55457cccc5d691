#include "base/column_value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <chrono>
#include <cmath>

namespace mpindex {
namespace {

namespace chrono = std::chrono;
using Instant = chrono::sys_time<chrono::microseconds>;

/// A negative double grows as its other bits fall. Applied twice, this changes nothing.
std::int64_t flip_if_negative(std::int64_t bits) {
    return bits < 0 ? bits ^ INT64_MAX : bits;
}

bool is_decimal_digit(char character) {
    return character >= '0' && character <= '9';
}

class DateReader {
public:
    explicit DateReader(std::string_view text) : rest_(text) {}

    std::optional<Period> read() {
        const chrono::year year(number(4, 9999));
        if (rest_.empty()) return period(year / 1 / 1, (year + chrono::years(1)) / 1 / 1);
        const bool has_dashes = take("-");
        const chrono::year_month month = year / number(2, 12);
        if (rest_.empty() && has_dashes && month.ok()) return period(month / 1, (month + chrono::months(1)) / 1);
        const bool is_uniform = take("-") == has_dashes;
        const chrono::year_month_day date = month / number(2, 31);
        if (!is_uniform || !date.ok()) return std::nullopt;
        Instant first = chrono::sys_days(date);
        if (take("T") || take("t") || take(" ")) {
            first += time_of_day();
            first -= zone();
        }
        return period(first, first + length_);
    }

private:
    bool take(std::string_view start) {
        if (!rest_.starts_with(start)) return false;
        rest_.remove_prefix(start.size());
        return true;
    }

    [[nodiscard]] bool on_digit() const { return !rest_.empty() && is_decimal_digit(rest_[0]); }
    bool takes_another_part() { return take(":") || on_digit(); }

    int number(int digits, int most) {
        int value = 0;
        for (; digits > 0 && on_digit(); --digits, rest_.remove_prefix(1)) value = value * 10 + (rest_[0] - '0');
        failed_ |= digits > 0 || value > most;
        return value;
    }

    /// Narrows the period to one of `unit`, and returns that many of them.
    chrono::microseconds count_of(chrono::microseconds unit, int count) {
        length_ = unit;
        return count * unit;
    }

    chrono::microseconds time_of_day() {
        chrono::microseconds time = count_of(chrono::hours(1), number(2, 24));
        if (takes_another_part()) {
            time += count_of(chrono::minutes(1), number(2, 59));
            // A leap second counts as the one before it.
            if (takes_another_part()) time += count_of(chrono::seconds(1), std::min(number(2, 60), 59));
        }
        if (length_ == chrono::seconds(1) && (take(".") || take(","))) {
            do {
                const int digit = number(1, 9);
                if (length_.count() > 1) time += count_of(length_ / 10, digit);
            } while (on_digit());
        }
        failed_ |= time > chrono::hours(24);
        return time;
    }

    chrono::minutes zone() {
        if (take("Z") || take("z") || take(" UTC")) return {};
        const int sign = take("+") || take(" +") ? 1 : take("-") || take(" -") ? -1 : 0;
        if (sign == 0) return {};
        const chrono::hours hours(number(2, 23));
        return sign * (hours + chrono::minutes(takes_another_part() ? number(2, 59) : 0));
    }

    [[nodiscard]] std::optional<Period> period(Instant first, Instant end) const {
        if (failed_ || !rest_.empty()) return std::nullopt;
        return Period{first.time_since_epoch().count(), end.time_since_epoch().count() - 1};
    }
    [[nodiscard]] std::optional<Period> period(chrono::year_month_day first, chrono::year_month_day end) const {
        return period(Instant(chrono::sys_days(first)), Instant(chrono::sys_days(end)));
    }

    std::string_view rest_;
    chrono::microseconds length_ = chrono::days(1);
    bool failed_ = false;
};

std::string date_text(Instant instant) {
    const auto day = chrono::floor<chrono::days>(instant);
    const chrono::year_month_day date(day);
    std::string text = fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                                   static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
    if (instant == day) return text;
    const chrono::hh_mm_ss time(instant - day);
    text += fmt::format("T{:02}:{:02}:{:02}.{:06}", time.hours().count(), time.minutes().count(),
                        time.seconds().count(), time.subseconds().count());
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text + 'Z';
}

}  // namespace

std::int64_t column_value(double number) {
    return number == 0 ? 0 : flip_if_negative(std::bit_cast<std::int64_t>(number));
}

std::optional<std::int64_t> parse_column_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
    if (std::abs(number) >= 0x1p53) {
        const std::string_view digits = text.substr(text.find_first_not_of("-0"));
        if (std::ranges::all_of(digits, is_decimal_digit) && digits != fmt::format("{:.0f}", std::abs(number))) {
            return std::nullopt;
        }
    }
    return column_value(number);
}

std::optional<Period> parse_date(std::string_view text) {
    return DateReader(text).read();
}

std::optional<std::string> time_text(std::int64_t count, std::int64_t unit) {
    static const Period years{parse_date("0000")->first, parse_date("9999")->last};
    std::int64_t time = 0;
    if (unit < 0) {
        time = count / -unit - (count % unit < 0 ? 1 : 0);
    } else if (__builtin_mul_overflow(count, unit, &time) || time < years.first || time > years.last) {
        return std::nullopt;
    }
    return column_text(FieldKind::date, time);
}

std::string column_text(FieldKind kind, std::int64_t value) {
    if (kind == FieldKind::date) return date_text(Instant(chrono::microseconds(value)));
    return fmt::format("{}", std::bit_cast<double>(flip_if_negative(value)));
}

}  // namespace mpindex
