#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "mpindex/compare.hpp"

namespace mpindex {
namespace {

constexpr double significance_level = 0.05;

using TableRow = std::vector<std::string>;

std::string markdown_text(std::string_view text) {
    std::string escaped;
    for (const char c : printable(text)) {
        if (std::string_view("\\`*_[]<>|&~$").contains(c)) escaped += '\\';
        escaped += c;
    }
    return escaped;
}

std::string latex_text(std::string_view text) {
    static const std::map<char, std::string_view> spelled{
        {'\\', "\\textbackslash{}"},
        {'~', "\\textasciitilde{}"},
        {'^', "\\textasciicircum{}"},
        {'<', "\\textless{}"},
        {'>', "\\textgreater{}"},
        {'|', "\\textbar{}"},
        {'[', "{[}"},
        {'*', "{*}"}};  // either would join the \\ that ends the row before
    std::string escaped;
    for (const char c : printable(text)) {
        if (const auto word = spelled.find(c); word != spelled.end()) {
            escaped += word->second;
        } else {
            if (std::string_view("#$%&_{}").contains(c)) escaped += '\\';
            escaped += c;
        }
    }
    return escaped;
}

std::string csv_text(std::string_view text) {
    std::string cell = table_cell(text);
    if (cell.find_first_of(",;\"") == std::string::npos) return cell;
    std::string quoted = "\"";
    for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

bool has_tests(const Comparison& comparison) {
    return comparison.runs.size() > 1 && comparison.topics > 1;
}

std::string csv_table(const Comparison& comparison) {
    const auto number = [](std::optional<double> value) { return value ? fmt::format("{}", *value) : std::string(); };
    std::string text = "run";
    for (const std::string& measure : comparison.measures) {
        text += ',' + csv_text(measure);
        if (has_tests(comparison)) text += ',' + csv_text(measure + " p") + ',' + csv_text(measure + " p Holm");
    }
    for (const ComparedRun& run : comparison.runs) {
        text += '\n' + csv_text(run.name);
        for (const ComparedValue& value : run.values) {
            text += ',' + number(value.mean);
            if (has_tests(comparison)) text += ',' + number(value.p) + ',' + number(value.corrected_p);
        }
    }
    return text + '\n';
}

/// How a table for people writes names, and what follows a significant mean.
struct TableStyle {
    std::string (*escaped)(std::string_view);
    std::string_view mark;
};

std::vector<TableRow> table_rows(const Comparison& comparison, const TableStyle& style) {
    std::vector<TableRow> rows{{"run"}};
    for (const std::string& measure : comparison.measures) {
        rows[0].push_back(style.escaped(measure));
        if (has_tests(comparison)) rows[0].emplace_back("p");
    }
    for (const ComparedRun& run : comparison.runs) {
        TableRow& row = rows.emplace_back(1, style.escaped(run.name));
        for (const ComparedValue& value : run.values) {
            const double p = value.corrected_p.value_or(1);
            row.push_back(fmt::format("{:.4f}{}", value.mean, p < significance_level ? style.mark : ""));
            if (!has_tests(comparison)) continue;
            row.push_back(!value.corrected_p ? "" : p < 0.0001 ? fmt::format("{:.1e}", p) : fmt::format("{:.4f}", p));
        }
    }
    return rows;
}

/// Empty if nothing was tested.
std::string table_legend(const Comparison& comparison, std::string_view before, std::string_view mark) {
    if (!has_tests(comparison)) return {};
    return fmt::format(
        "{}p is of a paired t-test against the first run on {}, with Holm's correction; {} is under {}.\n", before,
        counted(comparison.topics, "topic"), mark, significance_level);
}

std::string aligned_table(const Comparison& comparison) {
    const std::vector<TableRow> rows = table_rows(comparison, {printable, "*"});
    std::vector<std::size_t> widths(rows[0].size());
    for (const TableRow& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    std::string text;
    for (const TableRow& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("{:<{}}  ", row[i], widths[i]);
        text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
    }
    return text + table_legend(comparison, "\n", "*");
}

std::string markdown_table(const Comparison& comparison) {
    std::vector<TableRow> rows = table_rows(comparison, {markdown_text, "†"});
    rows.insert(rows.begin() + 1, TableRow(rows[0].size(), "---"));
    std::string text;
    for (const TableRow& row : rows) text += fmt::format("| {} |\n", fmt::join(row, " | "));
    return text + table_legend(comparison, "\n", "†");
}

std::string latex_table(const Comparison& comparison) {
    const std::vector<TableRow> rows = table_rows(comparison, {latex_text, "$^\\dagger$"});
    std::string text = fmt::format("\\begin{{tabular}}{{{}}}\n\\hline\n", std::string(rows[0].size(), 'l'));
    for (const TableRow& row : rows) {
        text += fmt::format("{} \\\\\n{}", fmt::join(row, " & "), &row == rows.data() ? "\\hline\n" : "");
    }
    return text + "\\hline\n\\end{tabular}\n" + table_legend(comparison, "% ", "a dagger");
}

}  // namespace

std::string format_comparison(const Comparison& comparison, TableFormat format) {
    const auto write = format == TableFormat::csv        ? csv_table
                       : format == TableFormat::markdown ? markdown_table
                       : format == TableFormat::latex    ? latex_table
                                                         : aligned_table;
    return write(comparison);
}

}  // namespace mpindex
