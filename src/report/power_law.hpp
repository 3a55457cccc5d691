#pragma once

#include <optional>
#include <span>

#include "report/point.hpp"

namespace mpindex::report {

/// y = factor * x ^ exponent, as fitted between `first_x` and `last_x`.
struct PowerLaw {
    double factor = 0;
    double exponent = 0;
    double r_squared = 0;  ///< of the logarithms
    double first_x = 0;
    double last_x = 0;

    [[nodiscard]] Point at(double x) const;
};

/// Least squares on the logarithms of positive points in order of x. Nothing unless five or more span a factor of ten.
[[nodiscard]] std::optional<PowerLaw> fit_power_law(std::span<const Point> points);

/// Fits frequency against rank, without the rare terms, whose counts are mostly chance and rounding.
[[nodiscard]] std::optional<PowerLaw> fit_zipf(std::span<const Point> frequency_by_rank);

/// Fits terms against tokens, without the start, which only describes the first few documents.
[[nodiscard]] std::optional<PowerLaw> fit_heaps(std::span<const Point> terms_by_tokens);

}  // namespace mpindex::report
