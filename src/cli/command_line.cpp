#include "cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <span>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "mpindex/error.hpp"
#include "mpindex/options.hpp"

namespace mpindex {
namespace {

/// No argument can hold this byte.
constexpr char shield = '\0';

/// CLI11 reads "[a,b]" as a list, "{}" and "%%" as marks of its own, and takes the next word for a value that is empty
/// or all commas. Behind a shield, it leaves them as they are.
std::string shielded(const std::string& word) {
    const std::size_t start = word.starts_with("--") ? word.find('=') + 1 : 0;
    const std::string value = word.substr(start);
    const bool is_special =
        value.starts_with('[') || value == "{}" || value == "%%" || value.find_first_not_of(',') == std::string::npos;
    return is_special ? word.substr(0, start) + shield + value : word;
}

std::string as_typed(std::string word) {
    std::erase(word, shield);
    return word;
}

/// Decimal only: CLI11 would read 010 as eight, and wrap -1 around.
template <class Number>
Number number_from(const std::string& names, const std::string& text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc::result_out_of_range) {
        throw CLI::ValidationError(fmt::format("{} {} is out of range", names, printable(text)));
    }
    if (error != std::errc() || end != text.data() + text.size()) {
        throw CLI::ValidationError(fmt::format("{} takes {}, not \"{}\"", names,
                                               std::is_integral_v<Number> ? "a whole number, 0 or more" : "a number",
                                               printable(text)));
    }
    return number;
}

std::uint64_t size_from(const std::string& names, const std::string& text) {
    try {
        return read_size(names, text);
    } catch (const UsageError& error) {
        throw CLI::ValidationError(error.what());
    }
}

std::string first_name(const std::string& names) {
    return names.substr(0, names.find(','));
}

class HelpFormatter : public CLI::Formatter {
public:
    HelpFormatter() {
        column_width(help_column);
        label("Positionals", "Arguments");
    }

    std::string make_option_opts(const CLI::Option* option) const override {
        return option->get_positional() || option->get_items_expected_max() == 0 ? "" : ' ' + option->get_type_name();
    }

    std::string make_option_desc(const CLI::Option* option) const override {
        const std::string& text = option->get_description();
        if (option->get_positional() || option->get_items_expected_max() == 0) return text;
        const std::string usual = option->get_default_str();
        if (!option->get_required() && usual.empty()) return text;
        const std::string remark = option->get_required() ? "(required)" : fmt::format("(default: {})", usual);
        return text + (help_column + text.size() + remark.size() < help_width ? ' ' : '\n') + remark;
    }

private:
    static constexpr std::size_t help_column = 28;
    static constexpr std::size_t help_width = 100;
};

std::string overview() {
    std::string text =
        "Builds an inverted index, on one machine or a cluster, and searches it.\n"
        "Usage: mpindex COMMAND [ARGUMENT...]\n";
    for (const CommandEntry& entry : commands) {
        if (!entry.heading.empty()) text += fmt::format("\n{}:\n", entry.heading);
        text += fmt::format("  {:<10}{}\n", entry.name, entry.summary);
    }
    return text +
           "\nTo start:\n  mpindex build corpus/ -o index\n  mpindex search index 'red AND fox'\n\n"
           "`mpindex COMMAND --help` gives a command's options, and `mpindex --version` the version.\n";
}

const CommandEntry& command_named(std::string_view name) {
    const auto* const entry = std::ranges::find(commands, name, &CommandEntry::name);
    if (entry != commands.end()) return *entry;
    if (name.starts_with('-')) throw UsageError("the command must come first; `mpindex --help` lists the commands");
    throw UsageError(fmt::format("there is no command '{}'; `mpindex --help` lists them", printable(name)));
}

/// Parses the words after the command's name. Returns what is wrong with them, if anything, in plainer words than
/// CLI11.
std::string fault_in_parsing(CLI::App& command, std::span<const char* const> words) {
    std::vector<std::string> reversed;
    std::transform(words.rbegin(), words.rend(), std::back_inserter(reversed), shielded);
    try {
        command.parse(std::move(reversed));
        return {};
    } catch (const CLI::Success&) {
        throw;
    } catch (const CLI::ExtrasError&) {
        std::vector<std::string> extras = command.remaining();
        if (extras.size() > 1 && extras[0] == "--") extras.erase(extras.begin());
        const std::string word = printable(as_typed(extras.at(0)));
        return word.size() > 1 && word[0] == '-' ? fmt::format("there is no option '{}'", word)
                                                 : fmt::format("'{}' is one argument too many", word);
    } catch (const CLI::ArgumentMismatch&) {
        for (const CLI::Option* const option : command.get_options()) {
            if (option->count() > 1 && option->get_multi_option_policy() == CLI::MultiOptionPolicy::Throw &&
                option->get_items_expected_max() == 1) {
                return fmt::format("give {} only once", option->get_name());
            }
        }
        return fmt::format("a value must follow {}", printable(words.back()));
    } catch (const CLI::ParseError& error) {
        return error.what();
    }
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
            throw UsageError(fmt::format(
                "there is no option '{}'; if that is meant as text, put -- before the {}, after any options",
                printable(word), CLI::detail::to_lower(*text)));
        }
    }
}

}  // namespace

Arguments::Argument& Arguments::Argument::required() {
    app_.get_option(name_)->required();
    return *this;
}

Arguments::Argument& Arguments::Argument::not_empty() {
    app_.get_option(name_)->each([name = name_](const std::string& word) {
        if (as_typed(word).empty()) throw UsageError(fmt::format("the value of {} is empty", name));
    });
    return *this;
}

Arguments::Argument& Arguments::Argument::one_of(const std::vector<std::string>& choices) {
    const auto as_listed = [choices, name = name_](std::string& word) {
        const auto choice = std::ranges::find(choices, CLI::detail::to_lower(word));
        if (choice == choices.end()) {
            throw UsageError(fmt::format("{} cannot be '{}'; choose from {}", name, printable(as_typed(word)),
                                         fmt::join(choices, ", ")));
        }
        word = *choice;
        return std::string();
    };
    app_.get_option(name_)
        ->transform(CLI::Validator(as_listed, ""))
        ->type_name(fmt::format("{}", fmt::join(choices, "|")));
    return *this;
}

Arguments::Argument& Arguments::Argument::named(const std::string& value) {
    app_.get_option(name_)->type_name(value);
    return *this;
}

Arguments::Argument& Arguments::Argument::by_default(const std::string& text) {
    app_.get_option(name_)->default_str(text);
    return *this;
}

Arguments::Argument& Arguments::Argument::with_commas() {
    app_.get_option(name_)->delimiter(',');
    return *this;
}

Arguments::Argument& Arguments::Argument::usual() {
    app_.get_option(name_)->group(app_.get_help_ptr()->get_group());
    return *this;
}

Arguments::Argument Arguments::add(const std::string& names, std::string& value, const std::string& help) {
    return add_parsed(names, [&value](const std::string& text) { value = text; }, help).by_default(value);
}

Arguments::Argument Arguments::add_parsed(const std::string& names, const std::function<void(const std::string&)>& take,
                                          const std::string& help) {
    app_.add_option_function<std::string>(names, [take](const std::string& word) { take(as_typed(word)); }, help);
    return {app_, first_name(names)};
}

Arguments::Argument Arguments::add(const std::string& names, std::uint64_t& value, const std::string& help) {
    const auto take = [&value, names](const std::string& text) {
        value = number_from<std::uint64_t>(first_name(names), text);
    };
    return add_parsed(names, take, help)
        .named("N")
        .by_default(value > 0 && value < SIZE_MAX ? std::to_string(value) : "");
}

Arguments::Argument Arguments::add(const std::string& names, std::uint32_t& value, const std::string& help) {
    const auto take = [&value, names](const std::string& text) { value = number_from<std::uint32_t>(names, text); };
    return add_parsed(names, take, help).named("N");
}

Arguments::Argument Arguments::add(const std::string& names, float& value, const std::string& help) {
    const auto take = [&value, names](const std::string& text) { value = number_from<float>(names, text); };
    return add_parsed(names, take, help).named("X").by_default(fmt::format("{}", value));
}

Arguments::Argument Arguments::add(const std::string& names, std::vector<std::string>& values,
                                   const std::string& help) {
    const auto take = [&values](const CLI::results_t& words) {
        values.clear();
        std::ranges::transform(words, std::back_inserter(values), as_typed);
        return true;
    };
    CLI::Option* const option = app_.add_option(names, take, help);
    option->type_name("TEXT")->take_all()->expected(1, CLI::detail::expected_max_vector_size);
    option->allow_extra_args(option->get_positional());
    if (!option->get_positional()) option->expected(1);
    return {app_, first_name(names)};
}

Arguments::Argument Arguments::size(const std::string& names, std::uint64_t& bytes, const std::string& help) {
    const auto take = [&bytes, names](const std::string& text) { bytes = size_from(names, text); };
    return add_parsed(names, take, help).named("SIZE");
}

Arguments::Argument Arguments::flag(const std::string& names, bool& value, const std::string& help) {
    app_.add_flag_callback(names, [&value] { value = true; }, help);
    return {app_, first_name(names)};
}

void Arguments::heading(const std::string& title) {
    app_.option_defaults()->group(title);
}

void Arguments::footer(const std::string& text) {
    footer_ = text + '\n';
}

std::string Arguments::help() const {
    const std::string sections = CLI::detail::find_and_replace(app_.help(), "\n\n\n", "\n\n");
    // Newer versions of CLI11 would break a footer's lines anew, examples included.
    return CLI::detail::trim_copy(sections) + (footer_.empty() ? "\n" : "\n\n") + footer_;
}

Request parse_command_line(int count, const char* const* words) {
    if (count < 2) throw UsageError("name a command\n\n" + CLI::detail::trim_copy(overview()));
    const std::string_view first = words[1];
    if (first == "--version") return {nullptr, "mpindex " MPINDEX_VERSION "\n"};
    const bool wants_help = first == "help" || first == "--help" || first == "-h";
    if (wants_help && count == 2) return {nullptr, overview()};

    // Not a subcommand of CLI11's, which would hand the words after -- or ++ back to its parent.
    const CommandEntry& entry = command_named(words[wants_help ? 2 : 1]);
    CLI::App app(std::string(entry.summary), fmt::format("mpindex {}", entry.name));
    app.formatter(std::make_shared<HelpFormatter>());
    std::unique_ptr<Command> command = entry.make();
    Arguments arguments(app);
    command->declare(arguments);
    if (wants_help) return {nullptr, arguments.help()};

    const std::span rest(words + 2, words + count);
    refuse_dashed_text(app, rest);
    try {
        const std::string fault = fault_in_parsing(app, rest);
        if (!fault.empty()) throw UsageError(fmt::format("{}; see `{} --help`", fault, app.get_name()));
    } catch (const CLI::CallForHelp&) {
        return {nullptr, arguments.help()};
    }
    return {std::move(command), {}};
}

}  // namespace mpindex
