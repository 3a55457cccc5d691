#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "base/text.hpp"
#include "eval/cells.hpp"
#include "eval/measure_aliases.hpp"
#include "eval/measures.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

constexpr std::string_view official_measures =
    "runid num_q num_ret num_rel num_rel_ret map gm_map Rprec bpref recip_rank iprec_at_recall P";
constexpr std::string_view set_measures =
    "runid num_q num_ret num_rel num_rel_ret utility set_P set_relative_P set_recall set_map set_F";

ChosenMeasure with_parameter(const Measure& measure, std::string_view text, bool is_default) {
    using enum Measure::Parameters;
    const Measure::Parameters kind = measure.parameters;
    const double value =
        parse_number(kind == persistence && text.starts_with("p=") ? text.substr(2) : text).value_or(-1);
    const bool is_rank = kind == ranks || kind == one_rank;
    if (value < 0 || value > 1e15 || (is_rank && (value < 1 || value != std::floor(value))) ||
        (kind == persistence && value >= 1)) {
        throw UsageError(fmt::format("-m {0}: '{1}' does not fit this measure; an example is -m {0}.{2}", measure.name,
                                     printable(text), measure.defaults));
    }
    const std::string suffix = kind == ranks       ? fmt::format("_{:.0f}", value)
                               : kind == fractions ? fmt::format("_{:.2f}", value)
                               : is_default        ? ""
                                                   : fmt::format("_{}", text);
    return {&measure, value, std::string(measure.name) + suffix, is_default};
}

void choose_measure(const Measure& measure, std::string_view parameters, std::vector<ChosenMeasure>& chosen) {
    if (measure.parameters == Measure::Parameters::none) {
        if (!parameters.empty()) {
            throw UsageError(fmt::format("-m {} takes no parameter; to stop at a rank, use -M", measure.name));
        }
        chosen.push_back({&measure, 0, std::string(measure.name)});
    }
    for (std::string_view rest = parameters.empty() ? measure.defaults : parameters; !rest.empty();) {
        chosen.push_back(with_parameter(measure, ascii::take_until(rest, ','), parameters.empty()));
    }
}

/// False if trec_eval has no such name.
bool choose_request(std::string_view request, std::vector<ChosenMeasure>& chosen) {
    if (request == "all_trec") {
        for (const Measure& measure : all_measures()) choose_measure(measure, "", chosen);
        return true;
    }
    if (request == "official" || request == "set") {
        for (std::string_view rest = request == "set" ? set_measures : official_measures; !rest.empty();) {
            choose_request(ascii::take_until(rest, ' '), chosen);
        }
        return true;
    }
    for (const Measure& measure : all_measures()) {
        if (!ascii::starts(request, measure.name)) continue;
        // The printed form, P_30, is taken too.
        const std::string_view rest = request.substr(measure.name.size());
        if (rest.empty() || rest[0] == '.' || (rest.size() > 1 && rest[0] == '_' && ascii::is_digit(rest[1]))) {
            choose_measure(measure, rest.substr(rest.empty() ? 0 : 1), chosen);
            return true;
        }
    }
    return false;
}

[[noreturn]] void refuse_measure(std::string_view request) {
    std::string names;
    for (const Measure& measure : all_measures()) names += fmt::format(", {}", measure.name);
    throw UsageError(
        fmt::format("unknown measure '{}'; choose from official, set, all_trec{}; or, as in nDCG@10, from {}",
                    printable(request), names, measure_alias_names()));
}

}  // namespace

std::vector<ChosenMeasure> choose_measures(std::span<const std::string> requests) {
    std::vector<ChosenMeasure> chosen;
    if (requests.empty()) choose_request("official", chosen);
    std::vector<ChosenMeasure> aliased;
    for (const std::string& request : requests) {
        if (choose_request(request, chosen)) continue;
        const std::optional<ChosenMeasure> alias = aliased_measure(request);
        if (!alias) refuse_measure(request);
        if (!std::ranges::contains(aliased, request, &ChosenMeasure::label)) aliased.push_back(*alias);
    }
    // Parameters that were given replace a measure's defaults, as in -m all_trec -m P.7.
    std::set<const Measure*> given;
    for (const ChosenMeasure& each : chosen) {
        if (!each.is_default) given.insert(each.measure);
    }
    std::erase_if(chosen, [&](const ChosenMeasure& each) { return each.is_default && given.contains(each.measure); });
    const auto key = [](const ChosenMeasure& each) { return std::tie(each.measure, each.parameter, each.label); };
    std::ranges::sort(chosen, {}, key);
    const auto same = [&](const ChosenMeasure& a, const ChosenMeasure& b) { return key(a) == key(b); };
    chosen.erase(std::unique(chosen.begin(), chosen.end(), same), chosen.end());
    chosen.insert(chosen.end(), aliased.begin(), aliased.end());
    return chosen;
}

}  // namespace mpindex
