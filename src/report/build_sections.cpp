#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "report/diagnosis.hpp"
#include "report/plot.hpp"
#include "report/quantities.hpp"
#include "report/sections.hpp"

namespace mpindex::report {
namespace {

/// Up to this many ranks, each has a lane of its own and a row in plain sight.
constexpr std::size_t few_ranks = 16;

constexpr double lane_left = 64;
constexpr double lane_width = full_width - lane_left - 16;

/// From the bottom of a lane up. Waiting is what they leave of it.
constexpr std::array stacked_activities{Activity::read, Activity::parse, Activity::exchange, Activity::merge,
                                        Activity::write};

const char* colour_of(Activity activity) {
    return activity_names[static_cast<std::size_t>(activity)];
}

/// Sets the words that are options as code.
Html with_options(std::string_view advice) {
    const std::size_t begin = advice.find("--");
    if (begin == std::string_view::npos) return html("{}", advice);
    const std::size_t end = std::min(advice.find_first_of(" ,.", begin), advice.size());
    return html("{}<code>{}</code>{}", advice.substr(0, begin), advice.substr(begin, end - begin),
                with_options(advice.substr(end)));
}

Html backdrop(const Frame& frame) {
    return html(R"(<rect class="wait" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"/>)", frame.left, frame.top,
                frame.width, frame.height);
}

/// Each step's height is shared among the activities as its time was.
Html lane(const Profile& profile, const TimeUse& use, std::size_t ranks, const Plot& plot) {
    std::vector<Point> tops(use.steps.size());
    Html layers;
    for (const Activity activity : stacked_activities) {
        if (use[activity] <= 0) continue;
        for (std::size_t step = 0; step < tops.size(); ++step) {
            const double whole = (profile.start_of(step + 1) - profile.start_of(step)) * static_cast<double>(ranks);
            tops[step] = {profile.start_of(step),
                          std::min(1.0, tops[step].y + time_of(use.steps[step], activity) / whole)};
        }
        layers = html("{}{}", plot.steps(tops, colour_of(activity)), layers);
    }
    return html("<g class=\"lane\">{}{}</g>\n", backdrop(plot.frame), layers);
}

Html lanes_of_few(const Profile& profile) {
    constexpr double gap = 6;
    const auto ranks = static_cast<double>(profile.ranks.size());
    Plot plot{{lane_left, 0, lane_width, std::clamp(std::floor(320 / ranks), 20.0, 64.0)},
              Axis::time(profile.seconds, 10)};
    Html body;
    for (std::size_t rank = 0; rank < profile.ranks.size(); ++rank) {
        plot.frame.top = static_cast<double>(rank) * (plot.frame.height + gap);
        body += label_before(lane_left - 8, plot.y(0.5), fmt::format("rank {}", rank));
        body += lane(profile, profile.ranks[rank], 1, plot);
    }
    body += plot.axes();
    return drawing(full_width, plot.frame.bottom() + 26, "What each rank did over time", body);
}

Html lane_of_all(const Profile& profile) {
    const Plot plot{{lane_left, 8, lane_width, 140},
                    Axis::time(profile.seconds, 10),
                    {0, 1, {{0, "0"}, {0.5, "half"}, {1, "all ranks"}}}};
    return drawing(full_width, plot.frame.bottom() + 26, "The share of ranks at each activity over time",
                   html("{}{}", plot.axes(), lane(profile, profile.all, profile.ranks.size(), plot)));
}

/// A thin row for each rank from `first` on, in the colour of what it did most in each step.
Html rows_of_ranks(const Profile& profile, std::size_t first, std::size_t count, const Plot& plot) {
    std::array<std::string, activity_names.size()> paths;
    for (std::size_t row = 0; row < count; ++row) {
        const std::vector<ActivityTimes>& steps = profile.ranks[first + row].steps;
        const auto main_activity = [&](std::size_t step) {
            return static_cast<std::size_t>(std::ranges::max_element(steps[step]) - steps[step].begin());
        };
        for (std::size_t begin = 0, end = 0; begin < steps.size(); begin = end) {
            while (end < steps.size() && main_activity(end) == main_activity(begin)) ++end;
            paths[main_activity(begin)] += fmt::format("M{} {}h{}", begin, row, end - begin);
        }
    }
    Html rows;
    for (const Activity activity : stacked_activities) {
        const std::string& path = paths[static_cast<std::size_t>(activity)];
        if (!path.empty()) rows += html("<path class=\"{}\" d=\"{}\"/>\n", colour_of(activity), path);
    }
    const Frame& frame = plot.frame;
    const double row_height = frame.height / static_cast<double>(count);
    Html out =
        html(R"svg({}<g class="rows" transform="translate({:.1f} {:.1f}) scale({:.4f} {})">{}</g>)svg", backdrop(frame),
             frame.left, frame.top + row_height / 2, plot.x(profile.step_seconds) - frame.left, row_height, rows);
    const std::size_t rows_per_label = count > 64 ? 32 : 8;
    for (std::size_t row = 0; row < count; row += rows_per_label) {
        out += label_before(frame.left - 6, frame.top + (static_cast<double>(row) + 0.5) * row_height,
                            std::to_string(first + row));
    }
    return out += plot.axes();
}

/// Panels side by side, so that no rank gets less than a line of pixels.
Html panels_of_many(const Profile& profile) {
    constexpr std::size_t panel_ranks = 256;
    constexpr double gap = 44;
    const std::size_t ranks = profile.ranks.size();
    const std::size_t columns = std::min<std::size_t>((ranks + panel_ranks - 1) / panel_ranks, 4);
    const std::size_t row_height = std::clamp<std::size_t>(384 / std::min(ranks, panel_ranks), 1, 8);
    const double pitch = (lane_width + gap) / static_cast<double>(columns);
    Html body;
    double bottom = 0;
    for (std::size_t panel = 0; panel * panel_ranks < ranks; ++panel) {
        const std::size_t count = std::min(panel_ranks, ranks - panel * panel_ranks);
        const std::size_t top = 8 + panel / columns * (panel_ranks + 40);
        const Plot plot{{lane_left + static_cast<double>(panel % columns) * pitch, static_cast<double>(top),
                         pitch - gap, static_cast<double>(count * row_height)},
                        Axis::time(profile.seconds, columns == 1 ? 10 : 4)};
        body += rows_of_ranks(profile, panel * panel_ranks, count, plot);
        bottom = std::max(bottom, plot.frame.bottom());
    }
    return drawing(full_width, bottom + 26, "What each rank mostly did over time", body);
}

Html bytes_by_rank(const Profile& profile, std::uint64_t RankLog::* counter, std::string_view title, double most) {
    std::vector<Point> points;
    std::vector<std::uint64_t> sorted;
    for (const RankLog& rank : profile.log.ranks) {
        points.push_back({static_cast<double>(points.size()), static_cast<double>(rank.*counter)});
        sorted.push_back(rank.*counter);
    }
    std::ranges::sort(sorted);
    const Plot plot{
        {lane_left, 10, half_width - lane_left - 16, 130},
        Axis::linear(
            static_cast<double>(points.size()), 8, [](double rank) { return fmt::format("{:.0f}", rank); }, "rank"),
        Axis::linear(most, 5,
                     [](double bytes) { return human_bytes(static_cast<std::uint64_t>(std::min(bytes, 1e19))); })};
    return html(
        "<figure><h3>{}</h3><p class=\"note\">Least {}, median {}, most {} (rank {:.0f}).</p>{}</figure>\n", title,
        human_bytes(sorted.front()), human_bytes(sorted[sorted.size() / 2]), human_bytes(sorted.back()),
        std::ranges::max_element(points, {}, &Point::y)->x,
        drawing(half_width, 184, title, html("{}<g class=\"lane\">{}</g>", plot.axes(), plot.steps(points, "ink"))));
}

Html table_of_ranks(const Profile& profile, double most_bytes) {
    Html rows;
    for (std::size_t number = 0; number < profile.ranks.size(); ++number) {
        const RankLog& rank = profile.log.ranks[number];
        rows += html("\n<tr><td>{}<td class=\"text\">{}<td>{}<td>{}<td>{}", number, verbatim(rank.host),
                     percent(profile.seconds - profile.ranks[number][Activity::wait], profile.seconds),
                     human_bytes(rank.text_bytes), with_commas(rank.segments));
        for (const std::uint64_t bytes : {rank.bytes_sent, rank.bytes_received}) {
            rows += html(R"(<td>{}<td class="bars short">{})", human_bytes(bytes),
                         bar(static_cast<double>(bytes), most_bytes));
        }
        rows += html("<td>{}<td>{} <small>of {}</small>", human_bytes(rank.bytes_spilled),
                     human_bytes(rank.peak_memory), human_bytes(rank.memory));
    }
    return table(html(R"(<th>Rank<th class="text">Host<th>Busy<th>Parsed<th>Segments<th>Sent<td><th>Received<td>)"
                      "<th>Spilled<th>Peak memory"),
                 rows);
}

}  // namespace

Html show_findings(const Profile& profile) {
    Html out;
    for (const Finding& finding : diagnose(profile)) {
        const bool is_timed = finding.share > 0;
        out += html(
            "<div class=\"finding {}\"><div>{}</div><div><h3>{}</h3><p>{}</div><p><b>What to change</b>{}</div>\n",
            is_timed ? colour_of(finding.activity) : "wait",
            is_timed ? html("<strong>{}</strong><small>of ranks’ time</small>", percent(finding.share, 1)) : Html{},
            finding.title, finding.evidence, with_options(finding.advice));
    }
    return out;
}

Html show_timeline(const Profile& profile) {
    Html keys;
    for (std::size_t activity = 0; activity < activity_names.size(); ++activity) {
        keys +=
            key(activity_names[activity], fmt::format("{} {}", activity_names[activity],
                                                      percent(profile.all.total[activity], profile.rank_seconds())));
    }
    const Html drawings = profile.ranks.size() <= few_ranks
                              ? lanes_of_few(profile)
                              : html(
                                    "{}<h3>Rank by rank</h3><p class=\"note\">A line for each rank, coloured by what "
                                    "it did most in each {}.</p>{}",
                                    lane_of_all(profile), duration(profile.step_seconds), panels_of_many(profile));
    return html(
        "<p>{}</p>{}<p class=\"note\"><b>Read</b> includes decompression. <b>Parse</b> turns records into runs of "
        "postings, and <b>merge</b> runs into segments. <b>Exchange</b> and <b>write</b> count only the time that a "
        "rank was held up by other ranks or by the disk.</p>\n",
        keys, drawings);
}

Html show_ranks(const Profile& profile) {
    double most_bytes = 0;
    for (const RankLog& rank : profile.log.ranks) {
        most_bytes = std::max(most_bytes, static_cast<double>(std::max(rank.bytes_sent, rank.bytes_received)));
    }
    Html rows = table_of_ranks(profile, most_bytes);
    if (profile.ranks.size() <= few_ranks) return rows;
    return html("<div class=\"columns\">{}{}</div>\n<details><summary>All {} ranks as a table</summary>{}</details>\n",
                bytes_by_rank(profile, &RankLog::bytes_sent, "Bytes sent", most_bytes),
                bytes_by_rank(profile, &RankLog::bytes_received, "Bytes received", most_bytes),
                with_commas(profile.ranks.size()), rows);
}

}  // namespace mpindex::report
