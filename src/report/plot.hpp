#pragma once

#include <functional>
#include <span>
#include <vector>

#include "report/html.hpp"
#include "report/point.hpp"

namespace mpindex::report {

/// The widths, in pixels, of a drawing across the page and of one in a column.
inline constexpr double full_width = 1040;
inline constexpr double half_width = 500;

struct Axis {
    struct Tick {
        double value = 0;
        std::string label;
    };

    double low = 0;
    double high = 1;
    std::vector<Tick> ticks;
    std::string title;
    bool is_logarithmic = false;

    /// From 0 to `high`, with at most about `ticks` round whole numbers.
    [[nodiscard]] static Axis linear(double high, int ticks, const std::function<std::string(double)>& label,
                                     std::string title = {});
    [[nodiscard]] static Axis time(double seconds, int ticks);
    /// Starts at a power of ten. `low` is at least 1.
    [[nodiscard]] static Axis logarithmic(double low, double high, std::string title);

    /// 0 at `low` and 1 at `high`.
    [[nodiscard]] double fraction(double value) const;
};

struct Frame {
    double left = 0;
    double top = 0;
    double width = 0;
    double height = 0;

    [[nodiscard]] double bottom() const { return top + height; }
};

/// Draws values in a frame of an SVG image. Labels fall outside the frame.
struct Plot {
    Frame frame;
    Axis across;
    Axis up;

    [[nodiscard]] double x(double value) const { return frame.left + frame.width * across.fraction(value); }
    [[nodiscard]] double y(double value) const { return frame.bottom() - frame.height * up.fraction(value); }

    [[nodiscard]] Html axes() const;
    [[nodiscard]] Html line(std::span<const Point> points, std::string_view style) const;
    /// The area under steps that each start at a point; the last ends with the axis.
    [[nodiscard]] Html steps(std::span<const Point> points, std::string_view colour) const;
};

/// A label that ends at `right`, centred on `middle`.
[[nodiscard]] Html label_before(double right, double middle, std::string_view text);

/// `description` is for those who cannot see it.
[[nodiscard]] Html drawing(double width, double height, std::string_view description, const Html& body);

}  // namespace mpindex::report
