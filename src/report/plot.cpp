#include "report/plot.hpp"

#include <algorithm>
#include <cmath>

#include "report/quantities.hpp"

namespace mpindex::report {
namespace {

/// The least of 1, 2 or 5 times a power of ten that reaches `value`.
double round_step(double value) {
    const double power = std::pow(10, std::floor(std::log10(value)));
    for (const double digit : {1, 2, 5}) {
        if (digit * power >= value) return digit * power;
    }
    return 10 * power;
}

Axis stepped_axis(double high, double step, const std::function<std::string(double)>& label) {
    Axis axis{0, high};
    for (int i = 0; i * step <= high; ++i) axis.ticks.push_back({i * step, label(i * step)});
    return axis;
}

}  // namespace

Axis Axis::linear(double high, int ticks, const std::function<std::string(double)>& label, std::string title) {
    Axis axis = stepped_axis(std::max(high, 1.0), round_step(std::max(high / ticks, 1.0)), label);
    axis.title = std::move(title);
    return axis;
}

Axis Axis::time(double seconds, int ticks) {
    using Unit = std::pair<double, const char*>;
    const Unit unit = seconds < 1      ? Unit{1e-3, "ms"}
                      : seconds < 300  ? Unit{1, "s"}
                      : seconds < 18e3 ? Unit{60, "min"}
                                       : Unit{3600, "h"};
    return stepped_axis(seconds, round_step(seconds / unit.first / ticks) * unit.first, [&](double value) {
        return value > 0 ? fmt::format("{:g} {}", value / unit.first, unit.second) : "0";
    });
}

Axis Axis::logarithmic(double low, double high, std::string title) {
    const auto first = static_cast<int>(std::log10(low));
    Axis axis{std::pow(10, first), std::max(high * 1.3, std::pow(10, first + 1)), {}, std::move(title), true};
    for (int power = first; std::pow(10, power) <= axis.high; ++power) {
        axis.ticks.push_back({std::pow(10, power), abbreviated(std::pow(10, power))});
    }
    return axis;
}

double Axis::fraction(double value) const {
    return is_logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

Html Plot::axes() const {
    Html out;
    for (const Axis::Tick& tick : up.ticks) {
        out += html(R"(<path class="grid" d="M{:.1f} {:.1f}h{:.1f}"/>)", frame.left, y(tick.value), frame.width);
        out += label_before(frame.left - 8, y(tick.value), tick.label);
    }
    const auto label_below = [&](double middle, double drop, std::string_view text) {
        out +=
            html(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="middle">{}</text>)", middle, frame.bottom() + drop, text);
    };
    for (const Axis::Tick& tick : across.ticks) {
        out += html(R"(<path class="tick" d="M{:.1f} {:.1f}v5"/>)", x(tick.value), frame.bottom());
        label_below(x(tick.value), 19, tick.label);
    }
    if (!across.title.empty()) label_below(frame.left + frame.width / 2, 38, across.title);
    if (!up.title.empty()) out += html(R"(<text y="{:.1f}">{}</text>)", frame.top - 14, up.title);
    return out;
}

Html Plot::line(std::span<const Point> points, std::string_view style) const {
    std::string path;
    for (const Point& point : points) path += fmt::format("{:.1f} {:.1f} ", x(point.x), y(point.y));
    // The closing stub makes a dot of a single point.
    return html("<path class=\"{}\" d=\"M{}h0\"/>\n", style, path);
}

Html Plot::steps(std::span<const Point> points, std::string_view colour) const {
    std::string path;
    double level = 0;
    for (const Point& point : points) {
        if (std::abs(y(point.y) - y(level)) < 0.1) continue;
        level = point.y;
        path += fmt::format("H{:.1f}V{:.1f}", x(point.x), y(level));
    }
    if (path.empty()) return {};
    return html("<path class=\"{}\" d=\"M{:.1f} {:.1f}{}H{:.1f}V{:.1f}Z\"/>\n", colour, frame.left, y(0), path,
                x(across.high), y(0));
}

Html label_before(double right, double middle, std::string_view text) {
    return html(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="end">{}</text>)", right, middle + 4, text);
}

Html drawing(double width, double height, std::string_view description, const Html& body) {
    return html(
        "<div class=\"scroll\"><svg class=\"{}\" viewBox=\"0 0 {:.0f} {:.0f}\" role=\"img\" "
        "aria-label=\"{}\">\n{}</svg></div>\n",
        width > half_width ? "full" : "half", width, height, description, body);
}

}  // namespace mpindex::report
