#pragma once

namespace mpindex::report {

struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
};

}  // namespace mpindex::report
