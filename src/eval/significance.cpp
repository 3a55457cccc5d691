#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

#include "mpindex/compare.hpp"

namespace mpindex {

std::optional<double> paired_t_test(std::span<const double> one, std::span<const double> other) {
    if (one.size() != other.size()) throw UsageError("a paired test needs two lists of the same size");
    if (one.size() < 2) return std::nullopt;
    const auto pairs = static_cast<double>(one.size());
    double sum = 0;
    for (std::size_t i = 0; i < one.size(); ++i) sum += one[i] - other[i];
    const double mean = sum / pairs;
    if (!std::isfinite(mean)) throw UsageError("a paired test needs finite values");
    double squares = 0;
    for (std::size_t i = 0; i < one.size(); ++i) squares += std::pow(one[i] - other[i] - mean, 2);
    if (squares == 0) return mean == 0 ? 1 : 0;
    const double t = mean / std::sqrt(squares / (pairs - 1) / pairs);
    return 2 * boost::math::cdf(boost::math::students_t(pairs - 1), -std::abs(t));
}

std::vector<double> holm_corrected(std::span<const double> p_values) {
    std::vector<std::size_t> order(p_values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
    std::vector<double> corrected(p_values.size());
    auto tests_left = static_cast<double>(p_values.size());
    double highest = 0;
    for (const std::size_t i : order) corrected[i] = highest = std::clamp(tests_left-- * p_values[i], highest, 1.0);
    return corrected;
}

}  // namespace mpindex
