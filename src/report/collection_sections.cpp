#include <algorithm>
#include <bit>
#include <cmath>

#include "base/text.hpp"
#include "report/plot.hpp"
#include "report/power_law.hpp"
#include "report/quantities.hpp"
#include "report/sections.hpp"

namespace mpindex::report {
namespace {

constexpr Frame column_frame{48, 28, half_width - 64, 240};
constexpr double column_height = 312;

struct LawWords {
    const char* name;
    const char* x;
    const char* y;
};

/// Three digits, which is all that a fit can vouch for.
std::string significant(double number) {
    std::string digits = fmt::format("{:.3g}", number);
    return number < 999.5 || number > 1e18 ? digits : with_commas(static_cast<std::uint64_t>(std::stod(digits)));
}

Html law_figure(const LawWords& words, std::span<const Point> points, const std::optional<PowerLaw>& law) {
    std::vector<Point> fitted;
    Html formula =
        html("<p class=\"law\">Too little text for a fit</p><p class=\"note\">The plot shows what was counted.</p>");
    if (law) {
        fitted = {law->at(law->first_x), law->at(law->last_x)};
        formula = html("<p class=\"law\">{} ≈ <b>{}</b> × {}<sup><b>{}{:.3f}</b></sup></p><p class=\"note\">{}{}</p>",
                       words.y, significant(law->factor), words.x, law->exponent < 0 ? "−" : "",
                       std::abs(law->exponent), key("ink", "counted"),
                       key("fit", fmt::format("fitted from {} to {}, R² = {:.3f}", abbreviated(law->first_x),
                                              abbreviated(law->last_x), law->r_squared)));
    }
    double low = std::min(points.front().y, points.back().y);
    double high = std::max(points.front().y, points.back().y);
    for (const Point& end : fitted) {
        low = std::clamp(end.y, 1.0, low);
        high = std::max(high, end.y);
    }
    const Plot plot{column_frame, Axis::logarithmic(points.front().x, points.back().x, words.x),
                    Axis::logarithmic(low, high, words.y)};
    Html body = html("{}{}", plot.axes(), plot.line(points, "line ink"));
    if (law) body += plot.line(fitted, "line fit");
    return html("<figure><h3>{}</h3>{}{}</figure>\n", words.name, formula,
                drawing(half_width, column_height, words.name, body));
}

/// The least value that at least this share of the `count` values do not exceed.
std::uint64_t quantile(const Spectrum& spectrum, std::uint64_t count, std::uint64_t percentage) {
    std::uint64_t seen = 0;
    for (const auto& [value, times] : spectrum) {
        seen += times;
        if (seen * 100 >= count * percentage) return value;
    }
    return 0;
}

Html length_histogram(const Spectrum& lengths) {
    struct Bin {
        std::uint64_t begin;
        std::uint64_t end;
        std::uint64_t documents = 0;
    };
    // Whole numbers can fill bins of equal ratio evenly only if those are octaves.
    std::vector<Bin> bins;
    for (auto each = lengths.upper_bound(0); each != lengths.end(); ++each) {
        const std::uint64_t begin = std::bit_floor(each->first);
        if (bins.empty() || bins.back().begin != begin) bins.push_back({begin, 2 * begin});
        bins.back().documents += each->second;
    }
    const Plot plot{
        column_frame,
        Axis::logarithmic(static_cast<double>(bins.front().begin), static_cast<double>(bins.back().end), "tokens"),
        Axis::linear(static_cast<double>(std::ranges::max(bins, {}, &Bin::documents).documents), 6, abbreviated,
                     "documents")};
    Html body = plot.axes();
    for (const Bin& bin : bins) {
        const double left = plot.x(static_cast<double>(bin.begin));
        const double height = std::max(1.0, plot.y(0) - plot.y(static_cast<double>(bin.documents)));
        body += html(
            "<rect class=\"ink\" x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\"><title>{} to {} tokens: "
            "{}</title></rect>\n",
            left + 1, plot.y(0) - height, plot.x(static_cast<double>(bin.end)) - left - 2, height,
            with_commas(bin.begin), with_commas(bin.end - 1), counted(bin.documents, "document"));
    }
    return drawing(half_width, column_height, "Documents by length", body);
}

}  // namespace

Html show_laws(const Survey& survey) {
    const auto& [least, rarest] = *survey.frequencies.begin();
    return html(
        "<p>Of {}, {} occur only once.</p><div class=\"columns\">{}{}</div>\n"
        "<p class=\"note\">Heaps’ curve counts the terms seen so far, in the order of the input. Where one kind of "
        "text follows another it bends, and its constants say little about further text.</p>\n",
        counted(survey.terms, "term"), share_of(least == 1 ? rarest : 0, survey.terms),
        law_figure({"Zipf’s law", "rank", "occurrences"}, survey.frequency_by_rank, fit_zipf(survey.frequency_by_rank)),
        law_figure({"Heaps’ law", "tokens", "terms"}, survey.terms_by_tokens, fit_heaps(survey.terms_by_tokens)));
}

Html show_terms(const Survey& survey, const Counts& totals) {
    const std::vector<CommonTerm>& terms = survey.commonest;
    std::array<Html, 2> halves;
    std::uint64_t occurrences = 0;
    for (std::size_t i = 0; i < terms.size(); ++i) {
        occurrences += terms[i].occurrences;
        halves[2 * i / terms.size()] +=
            html("\n<tr><td><small>{}</small><td class=\"text\">{}<td>{}<td class=\"bars short\">{}<td>{}", i + 1,
                 verbatim(terms[i].term), with_commas(terms[i].occurrences),
                 bar(static_cast<double>(terms[i].occurrences), static_cast<double>(terms[0].occurrences)),
                 share_of(terms[i].documents, totals.documents));
    }
    std::uint64_t all_occurrences = 0;
    for (const auto& [frequency, count] : survey.frequencies) all_occurrences += frequency * count;
    const Html headings = html(R"(<td><th class="text">Term<th>Occurrences<td><th>In documents)");
    return html("<p>These make up {} of all occurrences.</p><div class=\"columns\">{}{}</div>\n",
                share_of(occurrences, all_occurrences), table(headings, halves[0]),
                terms.size() > 1 ? table(headings, halves[1]) : Html{});
}

Html show_lengths(const Survey& survey, const Counts& totals) {
    const auto length_at = [&](std::uint64_t percentage) {
        return with_commas(quantile(survey.lengths, totals.documents, percentage));
    };
    Html rows;
    for (const auto& [name, length] : survey.longest) {
        rows += html("\n<tr><td class=\"text\">{}<td>{}", verbatim(name.id), with_commas(length));
    }
    return html(
        "<p>In tokens, the median is {} and the mean {:.1f}; 90% have at most {}, and 99% at most {}.{}</p>"
        "<div class=\"columns\">{}{}</div>\n",
        length_at(50), static_cast<double>(totals.tokens) / static_cast<double>(totals.documents), length_at(90),
        length_at(99),
        totals.empty_documents > 0
            ? fmt::format(" The plot leaves out {} without terms.", counted(totals.empty_documents, "document"))
            : "",
        length_histogram(survey.lengths), table(html(R"(<th class="text">Longest documents<th>Tokens)"), rows));
}

}  // namespace mpindex::report
