#include "mpindex/summary.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "index/manifest.hpp"
#include "index/skipped_record.hpp"

namespace mpindex {

std::string describe_reading(const std::string& index, const JobSummary& summary) {
    std::uint64_t skipped = 0;
    std::uint64_t files = 0;
    for (const auto& [reason, count] : summary.skipped) (is_about_a_file(reason) ? files : skipped) += count;
    std::string text;
    if (summary.documents_added > 0 || summary.text_bytes > 0) {
        text = fmt::format("read {}: indexed {}, skipped {}\n", counted(summary.documents_added + skipped, "record"),
                           with_commas(summary.documents_added), with_commas(skipped));
    }
    const auto add_line = [&](std::string_view what, std::uint64_t count) {
        if (count > 0) text += fmt::format("  {}: {}\n", what, with_commas(count));
    };
    const auto add_skips = [&](bool of_files) {
        for (const auto& [reason, count] : summary.skipped) {
            if (is_about_a_file(reason) == of_files) add_line(of_files ? reason : "skipped as " + reason, count);
        }
    };
    for (const std::string& line : summary.mapping) text += fmt::format("  {}\n", line);
    add_skips(false);
    add_line("documents without terms", summary.documents_without_terms);
    for (const auto& [what, count] : summary.tallies) add_line(what, count);
    if (files > 0) text += fmt::format("left out {}\n", counted(files, "file"));
    add_skips(true);
    if (skipped + files > 0) {
        text += fmt::format("  each skip is listed in {}\n", (fs::path(index) / skipped_name).string());
    }
    return text;
}

}  // namespace mpindex
