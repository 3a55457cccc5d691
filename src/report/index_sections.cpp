#include <algorithm>

#include "base/text.hpp"
#include "report/quantities.hpp"
#include "report/sections.hpp"

namespace mpindex::report {
namespace {

struct Part {
    const char* name;
    const char* contents;
    std::vector<Section> sections;
    const char* unit = nullptr;
    std::uint64_t units = 0;
    std::uint64_t bytes = 0;
};

/// Largest first. They add up to the segments' sizes.
std::vector<Part> parts_of(const IndexReader& index, std::uint64_t term_count) {
    const Counts totals = index.manifest().totals();
    using enum Section;
    std::vector<Part> parts{
        {"Positions", "where each term stands in a document", {positions}, "token", totals.tokens},
        {"Postings", "the documents of each term", {postings}, "posting", totals.postings},
        {"Skip entries", "to jump ahead in long lists", {skips}, "posting", totals.postings},
        {"Dictionary", "terms, with the lists of the rarest", {terms, term_index}, "term", term_count},
        {"Stored text", "compressed", {stored}, "document", totals.documents},
        {"Documents",
         "ids, sources and lengths",
         {documents, document_index, document_spans, span_ranges, norms},
         "document",
         totals.documents},
        {"Columns", "keywords, numbers and dates", {keywords, numbers, number_bounds}, "document", totals.documents},
        {"Id look-up", "from an id to its document", {ids, id_blocks, id_index}, "document", totals.documents},
        {"Skipped records", "places and causes", {skipped}, "skip", totals.skips()}};
    Part rest{"Framing", "checksums and footers"};
    for (const SliceReader& slice : index.slices()) {
        rest.bytes += slice.info().bytes();
        for (const SegmentFile& segment : slice.segments()) {
            for (Part& part : parts) {
                for (const Section section : part.sections) part.bytes += segment.size(section);
            }
        }
    }
    for (const Part& part : parts) rest.bytes -= part.bytes;
    parts.push_back(rest);
    std::ranges::stable_sort(parts, std::greater{}, &Part::bytes);
    return parts;
}

std::string cost_of(const Part& part) {
    if (part.units == 0) return {};
    const double bytes = static_cast<double>(part.bytes) / static_cast<double>(part.units);
    return bytes < 4 ? fmt::format("{:.1f} bits a {}", bytes * 8, part.unit)
                     : fmt::format("{:.1f} bytes a {}", bytes, part.unit);
}

}  // namespace

Html show_fields(const Schema& schema, const Counts& totals) {
    Html rows;
    for (std::uint32_t field = 0; field < schema.fields().size(); ++field) {
        rows += html("\n<tr><td class=\"text\">{}<td class=\"text\">{}", verbatim(schema[field].name),
                     name_of(schema[field].kind));
        if (field >= schema.texts()) {
            rows += html("<td><td><td>");
            continue;
        }
        const FieldCounts counts = totals.of_field(field);
        rows += html("<td>{}<td>{}<td>{}", with_commas(counts.documents), with_commas(counts.tokens),
                     with_commas(counts.postings));
    }
    return html("{}<p class=\"note\">{}</p>\n",
                table(html(R"(<th class="text">Field<th class="text">Kind<th>Documents<th>Tokens<th>Postings)"), rows),
                schema.has_weights()
                    ? "On this page a weight counts as that many tokens, or occurrences, of its term."
                    : "A term counts once for each text field that has it, and a length covers all text fields.");
}

Html show_bytes(const IndexReader& index, const Survey& survey) {
    const std::vector<Part> parts = parts_of(index, survey.terms);
    std::uint64_t total = 0;
    for (const Part& part : parts) total += part.bytes;
    Html rows;
    for (const Part& part : parts) {
        if (part.bytes == 0) continue;
        rows += html("\n<tr><td class=\"text\">{} <small>{}</small><td>{}<td>{}<td class=\"bars\">{}<td>{}", part.name,
                     part.contents, human_bytes(part.bytes), share_of(part.bytes, total),
                     bar(static_cast<double>(part.bytes), static_cast<double>(parts[0].bytes)), cost_of(part));
    }
    return table(html(R"(<th class="text">Part<th>Size<th>Share<td><th>Cost)"), rows);
}

Html show_skipped(const Survey& survey, const Counts& totals) {
    const std::uint64_t skipped = totals.skipped_records();
    Html out = skipped == 0
                   ? html("<p>No record was skipped.</p>\n")
                   : html("<p>{} of {} ({}) gave no document. The index’s <code>{}</code> lists them all.</p>\n",
                          with_commas(skipped), counted(totals.documents + skipped, "record"),
                          share_of(skipped, totals.documents + skipped), skipped_name);
    if (const std::uint64_t files = totals.skipped_files(); files > 0) {
        out += html("<p>Left out in whole or in part: {}.</p>\n", counted(files, "file"));
    }
    for (const auto& [reason, count] : totals.skipped) {
        const auto examples = survey.first_skipped.find(reason);
        if (examples == survey.first_skipped.end()) continue;
        Html rows;
        for (const SkipExample& example : examples->second) {
            rows += html("\n<tr><td class=\"text\">{}<td class=\"text\">{}<td class=\"text\">{}",
                         verbatim(example.source), example.place, verbatim(example.cause));
        }
        const std::size_t shown = examples->second.size();
        out += html("<h3>{} <small>{}{}</small></h3>{}", reason, with_commas(count),
                    shown < count ? fmt::format(", the first {} shown", shown) : "",
                    table(html(R"(<th class="text">File<th class="text">Place<th class="text">Cause)"), rows));
    }
    for (const auto& [what, count] : totals.tallies)
        out += html("<p class=\"note\">Also counted: {} ({}).</p>\n", what, with_commas(count));
    return out;
}

}  // namespace mpindex::report
