#include "cli/job_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "mpindex/summary.hpp"

namespace mpindex {
namespace {

std::string duration_text(double seconds) {
    const auto whole = static_cast<std::uint64_t>(std::round(seconds));
    if (seconds < 9.995) return fmt::format("{:.2f} s", seconds);
    if (whole < 100) return fmt::format("{} s", whole);
    return whole < 3600 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                        : fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string speed_text(std::uint64_t bytes, double seconds) {
    const double speed = static_cast<double>(bytes) / 1e6 / seconds;
    return fmt::format("{:.{}f} MB/s", speed, speed < 10 ? 1 : 0);
}

/// Whole lines, further and further apart, read well on a terminal and in a log: a launcher hides which it is.
class ProgressPrinter {
public:
    void operator()(const Progress& progress) {
        if (progress.stage != "reading" || progress.seconds < next_seconds_) return;
        if (std::exchange(text_bytes_, progress.text_bytes) == progress.text_bytes) return;
        next_seconds_ = progress.seconds + std::clamp(progress.seconds / 4, 2.0, 60.0);
        std::string line =
            fmt::format("{}, {} of text, {}", counted(progress.documents, "document"), human_bytes(progress.text_bytes),
                        speed_text(progress.text_bytes, progress.seconds));
        if (progress.bytes_total > 0 && progress.bytes_done > 0) {
            const double share = static_cast<double>(progress.bytes_done) / static_cast<double>(progress.bytes_total);
            line = fmt::format("{:3.0f}%  {}, about {} left", 100 * share, line,
                               duration_text(progress.seconds * (1 - share) / share));
        }
        fmt::print(stderr, "{}\n", line);
    }

private:
    double next_seconds_ = 2;
    std::uint64_t text_bytes_ = 0;
};

}  // namespace

void print_progress(JobOptions& options) {
    options.on_progress = ProgressPrinter();
    options.on_note = [](const std::string& note) { fmt::print(stderr, "{}\n", note); };
}

void print_job_summary(const std::string& index, const JobSummary& summary, const Communicator& ranks) {
    if (!ranks.is_master()) return;
    std::string text = describe_reading(index, summary);
    if (summary.documents_deleted > 0) {
        text += fmt::format("{} {}\n", summary.documents_added > 0 ? "replaced" : "removed",
                            counted(summary.documents_deleted, "document"));
    }
    text += fmt::format("{}{}: {} in {}, {}", index, summary.unchanged ? " is up to date" : "",
                        counted(summary.documents, "document"), counted(summary.slices, "slice"),
                        human_bytes(summary.bytes));
    if (!summary.unchanged) {
        text += fmt::format("; took {} on {}", duration_text(summary.seconds),
                            ranks.size() > 1 ? counted(static_cast<std::uint64_t>(ranks.size()), "rank")
                                             : counted(summary.threads, "thread"));
    }
    if (summary.text_bytes >= 1000000) text += fmt::format(", {}", speed_text(summary.text_bytes, summary.seconds));
    fmt::print(stderr, "{}\n", text);
}

}  // namespace mpindex
