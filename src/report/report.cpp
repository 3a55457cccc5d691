#include "report/report.hpp"

#include <boost/filesystem/operations.hpp>
#include <functional>
#include <numeric>
#include <set>

#include "base/text.hpp"
#include "mpindex/output.hpp"
#include "mpindex/report.hpp"
#include "report/quantities.hpp"
#include "report/sections.hpp"
#include "report/style.hpp"

namespace mpindex {
namespace report {
namespace {

Html headline(std::string_view name, std::string_view value, std::string_view remark) {
    return html("<div><dt>{}<dd>{}<small>{}</small></div>\n", name, value, remark);
}

Html describe_settings(const IndexSettings& settings) {
    const char* const stored = settings.store_records ? " · stored records" : settings.store ? " · stored text" : "";
    if (settings.schema.has_weights()) return html("<p>Terms with weights, as the input gave them{}</p>\n", stored);
    const AnalyzerSettings& analyzer = settings.analyzer;
    return html("<p>Analyzer {} · stemmer {} · {} · postings with {}{}</p>\n", analyzer.name, analyzer.stemmer,
                counted(analyzer.stopwords.size(), "stop word"), name_of(settings.postings), stored);
}

/// Version 0.1.0 logged absolute paths, which a page that is passed around must not show.
std::string without_folders(const std::string& input) {
    if (!input.starts_with('/')) return input;
    fs::path path = fs::path(input).lexically_normal();
    if (path.filename() == "." || path.filename().empty()) path = path.parent_path();
    return path.filename().string();
}

Html describe_command(const BuildLog& log) {
    std::set<std::string_view> hosts;
    for (const RankLog& rank : log.ranks) hosts.insert(rank.host);
    Html inputs;
    for (const std::string& input : log.inputs)
        inputs += html("{}{}", inputs.markup.empty() ? " from " : ", ", verbatim(without_folders(input)));
    return html("<p>Last written by <code>mpindex {}</code>{} with {} on {}{}</p>\n", log.command, inputs,
                counted(log.ranks.size(), "rank"), counted(hosts.size(), "host"),
                log.slices_kept > 0 ? ", keeping " + counted(log.slices_kept, "slice") + " of an earlier run" : "");
}

Html headlines(const Manifest& manifest, const Counts& totals, const Survey& survey,
               const std::optional<Profile>& profile) {
    const auto sum = [&](auto of_slice) {
        return std::transform_reduce(manifest.slices.begin(), manifest.slices.end(), std::uint64_t{0}, std::plus{},
                                     of_slice);
    };
    const std::uint64_t deleted = sum(std::mem_fn(&SliceInfo::deleted));
    const std::uint64_t bytes = sum(std::mem_fn(&SliceInfo::bytes));
    const std::uint64_t segments = sum([](const SliceInfo& slice) { return slice.segments.size(); });
    Html out =
        headline("Documents", with_commas(totals.documents), counted(totals.skipped_records(), "record") + " skipped");
    out += headline("Tokens", with_commas(totals.tokens), counted(totals.postings, "posting"));
    out += headline("Terms", with_commas(survey.terms), "distinct");
    out += headline("Index", human_bytes(bytes),
                    counted(segments, "segment") + " in " + counted(manifest.slices.size(), "slice"));
    if (profile) {
        out += headline("Time", duration(profile->seconds),
                        duration(profile->sum(&RankLog::cpu_seconds)) + " on processors");
        if (const std::uint64_t text = profile->sum(&RankLog::text_bytes); text > 0) {
            out += headline("Speed", byte_rate(static_cast<double>(text), profile->seconds),
                            "over " + human_bytes(text) + " of text");
        }
    }
    out = html("<dl>\n{}</dl>\n", out);
    if (deleted > 0) {
        out += html("<p class=\"note\">Until <code>mpindex compact</code> is run, the sizes in bytes include {}.</p>\n",
                    counted(deleted, "deleted document"));
    }
    return out;
}

Html page_of(const IndexReader& index, const std::optional<Profile>& profile, const Watch& watch) {
    const Survey survey = survey_index(index, watch);
    const Counts totals = index.live_totals();

    Html links;
    Html sections;
    const auto add = [&](std::string_view id, std::string_view heading, const Html& body) {
        links += html("<a href=\"#{}\">{}</a>\n", id, heading);
        sections += section(id, heading, body);
    };
    if (profile) {
        add("limits", "What limited the build", show_findings(*profile));
        add("timeline", "Timeline", show_timeline(*profile));
        add("ranks", "Ranks", show_ranks(*profile));
    } else {
        add("limits", "The build",
            html("<p>There are no timings to show: <code>{}</code> is missing or damaged. The index does not depend on "
                 "it.</p>\n",
                 build_log_name));
    }
    const Schema& schema = index.settings().schema;
    if (schema != Schema()) add("fields", "Fields", show_fields(schema, totals));
    if (!index.slices().empty()) add("bytes", "Where the bytes go", show_bytes(index, survey));
    if (survey.terms > 0) {
        Html laws = show_laws(survey);
        if (index.settings().postings == PostingsLevel::docs) {
            laws +=
                html("<p class=\"note\">The index keeps no frequencies, so a term counts once in each document.</p>\n");
        }
        // The laws are those of running text.
        if (!schema.has_weights()) add("laws", "Vocabulary", laws);
        add("terms", "Commonest terms", show_terms(survey, totals));
        add("lengths", "Document lengths", show_lengths(survey, totals));
    }
    add("skipped", "Skipped records", show_skipped(survey, index.manifest().totals()));

    const std::string name = fs::canonical(index.folder()).filename().string();
    return html(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0} · mpindex report</title>
<style>{1}</style>
<header>
<small>mpindex report</small>
<h1><bdi>{0}</bdi></h1>
{2}{3}</header>
{4}<nav>
{5}</nav>
<main>
{6}</main>
</html>
)",
                name, Html{std::string(style_sheet)}, profile ? describe_command(profile->log) : Html{},
                describe_settings(index.settings()), headlines(index.manifest(), totals, survey, profile), links,
                sections);
}

}  // namespace
}  // namespace report

std::string report_page(const fs::path& index, const Watch& watch) {
    const IndexReader reader(index);
    const std::optional<BuildLog> log = read_build_log(index);
    return trapped(
        [&] { return report::page_of(reader, log ? report::profile_of(*log) : std::nullopt, watch).markup; });
}

void write_report(const std::string& index, const std::string& output, const Watch& watch) {
    Output out(output, index);
    out.write(report_page(index, watch));
    out.finish();
}

}  // namespace mpindex
