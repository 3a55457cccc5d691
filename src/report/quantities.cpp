#include "report/quantities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace mpindex::report {

std::string duration(double seconds) {
    if (seconds < 0.9995) return fmt::format("{:.0f}\u00A0ms", seconds * 1000);
    if (seconds < 120) return fmt::format("{:.1f}\u00A0s", seconds);
    return seconds < 7200 ? fmt::format("{:.1f}\u00A0min", seconds / 60) : fmt::format("{:.1f}\u00A0h", seconds / 3600);
}

std::string percent(double part, double whole) {
    if (part <= 0 || whole <= 0) return "0%";
    const double share = 100 * part / whole;
    return share < 0.1 ? "<0.1%" : fmt::format("{:.{}f}%", share, share < 9.95 ? 1 : 0);
}

std::string share_of(std::uint64_t part, std::uint64_t whole) {
    return percent(static_cast<double>(part), static_cast<double>(whole));
}

std::string abbreviated(double number) {
    constexpr std::array suffixes{"", "k", "M", "G", "T", "P", "E"};
    std::size_t suffix = 0;
    for (; number >= 999.5 && suffix + 1 < suffixes.size(); ++suffix) number /= 1000;
    return fmt::format("{:.3g}{}", number, suffixes[suffix]);
}

std::string byte_rate(double bytes, double seconds) {
    return human_bytes(static_cast<std::uint64_t>(std::min(bytes / seconds, 1e19))) + "/s";
}

}  // namespace mpindex::report
