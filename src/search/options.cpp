#include "mpindex/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <string>

#include "base/parse_whole.hpp"
#include "base/text.hpp"
#include "search/model.hpp"

namespace mpindex {

std::uint64_t read_size(std::string_view option, std::string_view text) {
    double amount = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), amount);
    std::string unit;
    for (const char c : std::string_view(end, text.data() + text.size())) {
        if (c != ' ' && c != '\t') unit += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
        const bool matches = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
        if (matches && error == std::errc() && amount >= 1 && amount < 1e18) return static_cast<std::uint64_t>(amount);
        amount *= 1024;
    }
    throw UsageError(fmt::format("{} takes a size such as 256M or 4G, not \"{}\"", option, printable(text)));
}

void read_max_errors(std::string_view text, AddOptions& options) {
    const bool is_share = text.ends_with('%');
    const std::string_view number = text.substr(0, text.size() - (is_share ? 1 : 0));
    const bool is_number =
        is_share ? parse_whole(number, options.max_error_percent) : parse_whole(number, options.max_errors);
    if (!is_number || !(options.max_error_percent >= 0 && options.max_error_percent <= 100)) {
        throw UsageError(
            fmt::format("--max-errors takes a count such as 100 or a share such as 0.5%, not \"{}\"", printable(text)));
    }
}

Syntax syntax_of(const SyntaxFlags& flags) {
    if (flags.plain && flags.phrase) throw UsageError("give either --plain or --phrase, not both");
    if (flags.exact && (flags.plain || flags.phrase || flags.pretokenized)) {
        throw UsageError("--exact takes a string as it is; leave out --plain, --phrase and --pretokenized");
    }
    if (flags.exact) return Syntax::exact;
    return flags.phrase ? Syntax::phrase : flags.plain ? Syntax::plain : Syntax::full;
}

void check_search_options(const Index& index, const SearchOptions& options) {
    if (options.k == 0) throw UsageError("-k must be at least 1");
    const Ranking ranking = index.ranking(options.ranking);
    check_ranking(ranking);
    for (const ModelParameter& parameter : model_parameters()) {
        if (ranking.*parameter.value != Ranking().*parameter.value &&
            !std::ranges::contains(parameters_of(ranking.model), parameter.name, &ModelParameter::name)) {
            throw UsageError(
                fmt::format("the model {} has no --{}; choose another with --model", ranking.model, parameter.name));
        }
    }
}

}  // namespace mpindex
