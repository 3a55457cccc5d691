#include "cli/hit_printer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/score_text.hpp"
#include "base/text.hpp"
#include "cli/json_text.hpp"
#include "mpindex/scoring.hpp"

namespace mpindex {
namespace {

/// As a query would have it. An index without named fields has none to show.
std::string part_text(const Index& index, const QueryPart& part) {
    const bool has_field = !part.field.empty() && index.settings().schema != Schema();
    return fmt::format("{}{}{}", has_field ? part.field + ':' : "", printable(part.text),
                       part.weight == 1 ? "" : fmt::format("^{:.4g}", part.weight));
}

/// For deep rankings, formatting would otherwise take as long as searching.
void append_hit_row(std::string& text, std::string_view lead, std::size_t rank, const Hit& hit) {
    const bool is_plain = std::ranges::all_of(hit.id, [](char c) { return c >= ' ' && c <= '~'; });
    const std::string escaped = is_plain ? std::string() : printable(hit.id);
    const std::string_view id = is_plain ? hit.id : escaped;
    constexpr std::size_t max_digits = 20;
    const std::size_t start = text.size();
    text.resize_and_overwrite(start + lead.size() + max_digits + id.size() + max_score_bytes + 3,
                              [&](char* first, std::size_t) {
                                  char* out = std::ranges::copy(lead, first + start).out;
                                  out = std::to_chars(out, out + max_digits, rank).ptr;
                                  *out++ = '\t';
                                  out = std::ranges::copy(id, out).out;
                                  *out++ = '\t';
                                  out = put_score(out, hit.score);
                                  *out++ = '\n';
                                  return out - first;
                              });
}

JsonAnswer part_json(const QueryPart& part) {
    JsonAnswer object{{"term", part.text}, {"weight", score_json(part.weight)}};
    if (!part.field.empty()) object["field"] = part.field;
    return object;
}

JsonAnswer explanation_json(const std::vector<ScorePart>& parts) {
    JsonAnswer list = JsonAnswer::array();
    for (const ScorePart& part : parts) list.emplace_back(part_json(part))["score"] = score_json(part.score);
    return list;
}

}  // namespace

void HitPrinter::declare(Arguments& arguments) {
    arguments.heading("Output");
    arguments.flag("--snippets", snippets_, "Add a line of each document's text, with [matches] marked").usual();
    arguments.flag("--json", json_, "Print one line of JSON for each query");
    arguments.flag("--no-text", no_text_, "With --json, leave out the stored text");
    arguments.flag("--explain", explain_, "Show each score term by term, and the query that feedback made");
}

void HitPrinter::check(const Index& index) const {
    if (no_text_ && !json_) throw UsageError("--no-text needs --json");
    if (snippets_ && !index.settings().store) {
        throw Error(fmt::format("{} holds no text for --snippets; build it with --store", index.folder()));
    }
}

std::string HitPrinter::answer(const Index& index, const Query& query, const SearchOptions& options,
                               std::span<const Hit> hits, const std::string* qid) const {
    const auto snippet = [&](const Hit& hit) { return index.snippet(hit.document, query, "[", "]", options.scope); };
    const auto parts = [&](const Hit& hit) { return explain(index, query, hit.document, options); };
    const std::vector<QueryPart> expanded =
        explain_ && query.expansion ? query_parts(index, query) : std::vector<QueryPart>();
    if (json_) {
        JsonAnswer object;
        if (qid != nullptr) object["qid"] = *qid;
        for (const QueryPart& part : expanded) object["expanded"].push_back(part_json(part));
        JsonAnswer& list = object["hits"] = hits_json(index, hits, !no_text_);
        for (std::size_t i = 0; i < hits.size(); ++i) {
            if (snippets_) list[i]["snippet"] = snippet(hits[i]);
            if (explain_) list[i]["explanation"] = explanation_json(parts(hits[i]));
        }
        return json_line(object);
    }

    const std::string lead = qid != nullptr ? printable(*qid) + '\t' : "";
    std::string text;
    for (const QueryPart& part : expanded) text += (text.empty() ? lead + "expanded\t" : " ") + part_text(index, part);
    if (!text.empty()) text += '\n';
    for (std::size_t rank = 0; const Hit& hit : hits) {
        append_hit_row(text, lead, ++rank, hit);
        if (snippets_) text.insert(text.size() - 1, '\t' + snippet(hit));
        if (!explain_) continue;
        for (const ScorePart& part : parts(hit))
            text += fmt::format("{}\t{}\t{:.6f}\n", lead, part_text(index, part), part.score);
    }
    return text;
}

std::string HitPrinter::refusal(const std::string& qid, const std::string& cause) const {
    return json_ ? json_line({{"qid", qid}, {"error", cause}}) : "";
}

}  // namespace mpindex
