#include "cli/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <span>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

/// Decimal only: CLI11 would read 010 as eight, and wrap -1 around.
template <class Number>
Number number_from(const std::string& names, const std::string& text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) {
        throw CLI::ValidationError(fmt::format("{} takes {}, not \"{}\"", names,
                                               std::is_integral_v<Number> ? "a whole number" : "a number", text));
    }
    return number;
}

std::uint64_t size_from(const std::string& names, const std::string& text) {
    double amount = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), amount);
    const std::string unit = CLI::detail::to_lower(CLI::detail::trim_copy(end));
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
        const bool matches = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
        if (matches && error == std::errc() && amount >= 1 && amount < 1e18) return static_cast<std::uint64_t>(amount);
        amount *= 1024;
    }
    throw CLI::ValidationError(fmt::format("{} takes a size such as 256M or 4G, not \"{}\"", names, text));
}

template <class Take>
CLI::Option* add_text(CLI::App& app, const std::string& names, const std::string& help, Take take) {
    return app.add_option_function<std::string>(names, take, help);
}

std::string first_name(const std::string& names) {
    return names.substr(0, names.find(','));
}

/// Where a command takes free text, CLI11 would read the word -old as `-o ld`, and -hash as -h.
void refuse_dashed_text(const CLI::App& command, std::span<const char* const> words) {
    constexpr std::array free_texts{"QUERY", "TEXT", "TERM", "ID"};
    const auto* const text = std::ranges::find_if(
        free_texts, [&](const char* name) { return command.get_option_no_throw(name) != nullptr; });
    if (text == free_texts.end()) return;
    for (std::size_t i = 0; i < words.size() && std::string_view(words[i]) != "--"; ++i) {
        const std::string word = words[i];
        if (word.size() < 2 || word[0] != '-') continue;
        const bool is_k = word.starts_with("-k") && word.find_first_not_of("0123456789", 2) == std::string::npos;
        if (const CLI::Option* const option = command.get_option_no_throw(word)) {
            if (option->get_items_expected_min() > 0) ++i;
        } else if (word[1] != '-' && !(is_k && command.get_option_no_throw("-k") != nullptr)) {
            throw UsageError(
                fmt::format("{} has no option '{}'; if that is meant as text, put -- before the {}, after any options",
                            command.get_name(), printable(word), CLI::detail::to_lower(*text)));
        }
    }
}

}  // namespace

Arguments::Argument& Arguments::Argument::required() {
    app_.get_option(name_)->required();
    return *this;
}

Arguments::Argument& Arguments::Argument::one_of(const std::vector<std::string>& choices) {
    app_.get_option(name_)->transform(CLI::IsMember(choices, CLI::ignore_case))->type_name("");
    return *this;
}

Arguments::Argument& Arguments::Argument::named(const std::string& value) {
    app_.get_option(name_)->type_name(value);
    return *this;
}

Arguments::Argument& Arguments::Argument::with_commas() {
    app_.get_option(name_)->delimiter(',');
    return *this;
}

Arguments::Argument Arguments::add(const std::string& names, std::string& value, const std::string& help) {
    app_.add_option(names, value, help)->default_str(value);
    return {app_, first_name(names)};
}

Arguments::Argument Arguments::add(const std::string& names, std::uint64_t& value, const std::string& help) {
    add_text(app_, names, help,
             [&value, names](const std::string& text) { value = number_from<std::uint64_t>(names, text); })
        ->type_name("N")
        ->default_str(value > 0 && value < SIZE_MAX ? std::to_string(value) : "");
    return {app_, first_name(names)};
}

Arguments::Argument Arguments::add(const std::string& names, double& value, const std::string& help) {
    add_text(app_, names, help, [&value, names](const std::string& text) { value = number_from<double>(names, text); })
        ->type_name("X")
        ->default_str(fmt::format("{}", value));
    return {app_, first_name(names)};
}

Arguments::Argument Arguments::add(const std::string& names, std::optional<bool>& value, const std::string& help) {
    add_text(app_, names, help, [&value](const std::string& text) { value = text == "yes"; });
    return Argument(app_, first_name(names)).one_of({"yes", "no"});
}

Arguments::Argument Arguments::add(const std::string& names, std::vector<std::string>& values,
                                   const std::string& help) {
    // Not CLI11's own vector, which would take the glob "[ab]" for a list.
    CLI::Option* const option = app_.add_option(
        names, [&values](const CLI::results_t& words) { return values = words, true; }, help);
    option->type_name("TEXT")->take_all()->expected(1, CLI::detail::expected_max_vector_size);
    option->allow_extra_args(option->get_positional());
    if (!option->get_positional()) option->expected(1);
    return {app_, first_name(names)};
}

Arguments::Argument Arguments::size(const std::string& names, std::uint64_t& bytes, const std::string& help) {
    add_text(app_, names, help, [&bytes, names](const std::string& text) {
        bytes = size_from(names, text);
    })->type_name("SIZE");
    return {app_, first_name(names)};
}

void Arguments::flag(const std::string& names, bool& value, const std::string& help) {
    app_.add_flag_callback(
        names, [&value] { value = true; }, help);
}

void Arguments::footer(const std::string& text) {
    app_.footer(text);
}

Request parse_command_line(int count, const char* const* words) {
    CLI::App app("Builds an inverted index, alone or under mpirun, and searches it.", "mpindex");
    app.set_version_flag("--version", "mpindex " MPINDEX_VERSION);
    app.footer("Run `mpindex COMMAND --help` for a command's options.");
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.get_formatter()->column_width(34);
    std::unique_ptr<Command> chosen;
    const std::string name = count > 1 ? words[1] : "";
    for (const CommandEntry& entry : commands) {
        CLI::App* const subcommand = app.add_subcommand(entry.name, entry.summary)->group("Commands")->footer("");
        if (name != entry.name) continue;
        chosen = entry.make();
        Arguments arguments(*subcommand);
        chosen->declare(arguments);
        refuse_dashed_text(*subcommand, {words + 2, words + count});
    }
    app.require_subcommand(0, 1);
    if (!chosen && !name.starts_with('-')) {
        throw UsageError(name.empty() ? "name a command\n\n" + app.help()
                                      : fmt::format("there is no command \"{}\"; `mpindex --help` lists them", name));
    }
    try {
        app.parse(count, words);
    } catch (const CLI::CallForHelp&) {
        return {nullptr, app.help()};
    } catch (const CLI::CallForVersion& version) {
        return {nullptr, fmt::format("{}\n", version.what())};
    } catch (const CLI::ParseError& error) {
        throw UsageError(fmt::format("{}; see `mpindex {}--help`", error.what(), chosen ? name + ' ' : ""));
    }
    if (!chosen) throw UsageError("the command must come first; `mpindex --help` lists the commands");
    return {std::move(chosen), {}};
}

}  // namespace mpindex
