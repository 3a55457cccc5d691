#include "cli/hit_printer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/buffer.hpp"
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

/// Copies `text`, and returns its end. Sets `is_plain` to whether it is all printable ASCII.
char* put_checked(char* out, std::string_view text, bool& is_plain) {
    constexpr std::uint64_t each_byte = 0x0101010101010101;
    std::uint64_t odd = 0;
    const auto put_word = [&](std::size_t offset) {
        const auto word = load<std::uint64_t>(text.data() + offset);
        odd |= word | (word + each_byte) | (word - ' ' * each_byte);
        store(out + offset, word);
    };
    if (text.size() >= sizeof odd) {
        for (std::size_t offset = 0; offset + sizeof odd < text.size(); offset += sizeof odd) put_word(offset);
        put_word(text.size() - sizeof odd);
    } else {
        for (std::size_t i = 0; i < text.size(); ++i) {
            const auto byte = static_cast<unsigned char>(out[i] = text[i]);
            odd |= byte | (byte + 1U) | ((byte - ' ') & 0xFF);
        }
    }
    is_plain = (odd & 0x80 * each_byte) == 0;
    return out + text.size();
}

/// For deep rankings, formatting would otherwise take as long as searching.
void append_hit_rows(std::string& text, std::string_view lead, std::size_t rank, std::span<const Hit> hits) {
    constexpr std::size_t max_digits = 20;
    constexpr std::size_t max_escape_bytes = 4;
    std::array<char, 16> short_lead{};
    lead.copy(short_lead.data(), short_lead.size());
    std::size_t most = hits.size() * (lead.size() + max_digits + max_score_bytes + 3);
    for (const Hit& hit : hits) most += max_escape_bytes * hit.id.size();
    Bytes rows(most);
    char* out = rows.data();
    for (const Hit& hit : hits) {
        store(out, short_lead);
        if (lead.size() > short_lead.size()) lead.copy(out, lead.size());
        out += lead.size();
        out = std::to_chars(out, out + max_digits, rank++).ptr;
        *out++ = '\t';
        bool is_plain = true;
        char* const id_end = put_checked(out, hit.id, is_plain);
        out = is_plain ? id_end : std::ranges::copy(printable(hit.id), out).out;
        *out++ = '\t';
        out = put_score(out, hit.score);
        *out++ = '\n';
    }
    text.append(rows.data(), out);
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
    if (!snippets_ && !explain_) {
        append_hit_rows(text, lead, 1, hits);
        return text;
    }
    for (std::size_t rank = 0; const Hit& hit : hits) {
        append_hit_rows(text, lead, ++rank, {&hit, 1});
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
