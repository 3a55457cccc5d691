#pragma once

#include "report/html.hpp"
#include "report/profile.hpp"
#include "report/survey.hpp"

namespace mpindex::report {

// The parts of the page, without their headings.

[[nodiscard]] Html show_findings(const Profile& profile);
[[nodiscard]] Html show_timeline(const Profile& profile);
[[nodiscard]] Html show_ranks(const Profile& profile);

[[nodiscard]] Html show_fields(const Schema& schema, const Counts& totals);
[[nodiscard]] Html show_bytes(const IndexReader& index, const Survey& survey);
[[nodiscard]] Html show_skipped(const Survey& survey, const Counts& totals);

[[nodiscard]] Html show_laws(const Survey& survey);
[[nodiscard]] Html show_terms(const Survey& survey, const Counts& totals);
[[nodiscard]] Html show_lengths(const Survey& survey, const Counts& totals);

}  // namespace mpindex::report
