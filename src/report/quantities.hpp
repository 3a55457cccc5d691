#pragma once

#include <cstdint>
#include <string>

namespace mpindex::report {

/// "12 ms", "3.1 s", "4.5 min" or "2.0 h".
[[nodiscard]] std::string duration(double seconds);

/// "42%" or "4.2%"; a part that is there never reads as none of the whole.
[[nodiscard]] std::string percent(double part, double whole);
[[nodiscard]] std::string share_of(std::uint64_t part, std::uint64_t whole);

/// Three digits, such as "950", "1.5k" or "91.7M".
[[nodiscard]] std::string abbreviated(double number);

/// Such as "213.2 MB/s".
[[nodiscard]] std::string byte_rate(double bytes, double seconds);

}  // namespace mpindex::report
