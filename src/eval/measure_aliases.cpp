#include "eval/measure_aliases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "eval/cells.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

struct MeasureAlias {
    std::string_view name;
    std::string_view whole;  ///< trec_eval's measure without an @, if there is one
    std::string_view cut;    ///< and with one
};

constexpr auto measure_aliases = std::to_array<MeasureAlias>({
    {"AP", "map", "map_cut"},
    {"MAP", "map", "map_cut"},
    {"nDCG", "ndcg", "ndcg_cut"},
    {"RR", "recip_rank", "recip_rank"},
    {"MRR", "recip_rank", "recip_rank"},
    {"P", "", "P"},
    {"Precision", "", "P"},
    {"R", "", "recall"},
    {"Recall", "", "recall"},
    {"Success", "", "success"},
    {"IPrec", "", "iprec_at_recall"},
    {"Rprec", "Rprec", ""},
    {"Bpref", "bpref", ""},
    {"infAP", "infAP", ""},
    {"SetP", "set_P", ""},
    {"SetRelP", "set_relative_P", ""},
    {"SetR", "set_recall", ""},
    {"SetF", "set_F", ""},
    {"SetAP", "set_map", ""},
    {"NumQ", "num_q", ""},
    {"NumRet", "num_ret", ""},
    {"NumRel", "num_rel", ""},
    {"NumRelRet", "num_rel_ret", ""},
});

[[noreturn]] void refuse_alias(std::string_view request, std::string_view cause) {
    throw UsageError(fmt::format("-m {}: {}", printable(request), cause));
}

bool is_whole_within(double number, double lowest, double highest) {
    return number >= lowest && number <= highest && number == std::floor(number);
}

void take_alias_settings(std::string_view request, std::string_view settings, ChosenMeasure& chosen) {
    while (!settings.empty()) {
        std::string_view value = ascii::take_until(settings, ',');
        const std::string_view key = ascii::trim(ascii::take_until(value, '='));
        value = ascii::trim(value);
        if (const double grade = parse_number(value).value_or(-1); key == "rel" && is_whole_within(grade, 0, 1e9)) {
            chosen.relevance_level = static_cast<int>(grade);
        } else if (key == "judged_only" && ascii::is_one_of(value, {"true", "false"})) {
            chosen.judged_only = ascii::same(value, "true");
        } else {
            refuse_alias(request, "the brackets take rel=GRADE and judged_only=True");
        }
    }
}

}  // namespace

std::optional<ChosenMeasure> aliased_measure(std::string_view request) {
    const std::string_view name = request.substr(0, request.find_first_of("(@"));
    const auto* const alias =
        std::ranges::find_if(measure_aliases, [&](const MeasureAlias& each) { return ascii::same(each.name, name); });
    if (alias == measure_aliases.end()) return std::nullopt;

    ChosenMeasure chosen{nullptr, 0, std::string(request)};
    std::string_view rest = request.substr(name.size());
    if (rest.starts_with('(') && rest.contains(')')) {
        take_alias_settings(request, ascii::take_until(rest, ')').substr(1), chosen);
    }
    if (!rest.empty() && rest[0] != '@') refuse_alias(request, "write a measure as in AP, nDCG@10 or P(rel=2)@10");
    std::string_view target = rest.empty() ? alias->whole : alias->cut;
    if (target.empty())
        refuse_alias(request, rest.empty() ? "an @ and a number must follow" : "this measure takes no @");
    if (chosen.relevance_level && target == "num_ret") target = "num_rel_ret";
    if (chosen.relevance_level && alias->name == "nDCG")
        refuse_alias(request, "nDCG counts every grade, and has no rel");

    chosen.measure = &*std::ranges::find(all_measures(), target, &Measure::name);
    chosen.parameter = parse_number(rest.empty() ? chosen.measure->defaults : rest.substr(1)).value_or(-1);
    if (rest.empty()) return chosen;
    if (chosen.measure->parameters == Measure::Parameters::fractions) {
        if (chosen.parameter < 0 || chosen.parameter > 1)
            refuse_alias(request, "a recall from 0 to 1 must follow the @");
    } else if (rest.contains(',') || !is_whole_within(chosen.parameter, 1, 1e15)) {
        refuse_alias(request, "one rank must follow the @");
    }
    return chosen;
}

std::string measure_alias_names() {
    std::string names;
    for (const MeasureAlias& alias : measure_aliases) names.append(names.empty() ? "" : ", ").append(alias.name);
    return names;
}

}  // namespace mpindex
