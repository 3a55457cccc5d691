#pragma once

#include <string>
#include <vector>

#include "report/profile.hpp"

namespace mpindex::report {

/// Plain text. docs/report.md lists the rules.
struct Finding {
    std::string title;
    std::string evidence;
    std::string advice;
    double share = 0;  ///< of all ranks' time; 0 if the log does not tell what it cost
    Activity activity = Activity::wait;
};

/// What took the ranks' time, most first, and then what else is worth a change. Never empty.
[[nodiscard]] std::vector<Finding> diagnose(const Profile& profile);

}  // namespace mpindex::report
