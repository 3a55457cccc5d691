#include "report/power_law.hpp"

#include <algorithm>
#include <cmath>

namespace mpindex::report {

Point PowerLaw::at(double x) const {
    return {x, factor * std::pow(x, exponent)};
}

std::optional<PowerLaw> fit_power_law(std::span<const Point> points) {
    if (points.size() < 5 || points.back().x < 10 * points.front().x) return std::nullopt;
    Point mean;
    for (const Point& point : points) {
        mean.x += std::log(point.x) / static_cast<double>(points.size());
        mean.y += std::log(point.y) / static_cast<double>(points.size());
    }
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (const Point& point : points) {
        const double x = std::log(point.x) - mean.x;
        const double y = std::log(point.y) - mean.y;
        xx += x * x;
        xy += x * y;
        yy += y * y;
    }
    const bool is_flat = yy < 1e-12;
    const double slope = is_flat ? 0 : xy / xx;
    return PowerLaw{std::exp(mean.y - slope * mean.x), slope, is_flat ? 1 : slope * xy / yy, points.front().x,
                    points.back().x};
}

std::optional<PowerLaw> fit_zipf(std::span<const Point> frequency_by_rank) {
    const auto rare = std::ranges::find_if(frequency_by_rank, [](const Point& point) { return point.y < 10; });
    return fit_power_law({frequency_by_rank.begin(), rare});
}

std::optional<PowerLaw> fit_heaps(std::span<const Point> terms_by_tokens) {
    if (terms_by_tokens.empty()) return std::nullopt;
    const double least_tokens = std::max(1e3, terms_by_tokens.back().x / 1e4);
    return fit_power_law(
        {std::ranges::lower_bound(terms_by_tokens, least_tokens, {}, &Point::x), terms_by_tokens.end()});
}

}  // namespace mpindex::report
