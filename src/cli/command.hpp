#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace mpindex {

class Communicator;

/// Declares a command's arguments. It stands before CLI11 so that only one file has to compile that.
/// A name without a dash is positional; an option's names are written as "-o,--output". A value keeps its default
/// unless it is given.
class Arguments {
public:
    /// The argument just declared.
    class Argument {
    public:
        Argument(CLI::App& app, std::string name) : app_(app), name_(std::move(name)) {}

        Argument& required();
        /// Refuses "", which is what an unset variable of the shell gives, where it would pass for no argument.
        Argument& not_empty();
        Argument& one_of(const std::vector<std::string>& choices);
        /// What the help calls the value, such as "FILE".
        Argument& named(const std::string& value);
        /// What the help calls the default, where the value does not show it.
        Argument& by_default(const std::string& text);
        /// Lets one word hold several values, with commas between them.
        Argument& with_commas();
        /// Lists it in the first section of the help, whatever heading it was declared under.
        Argument& usual();

    private:
        CLI::App& app_;
        std::string name_;
    };

    explicit Arguments(CLI::App& app) : app_(app) {}

    Argument add(const std::string& names, std::string& value, const std::string& help);
    Argument add(const std::string& names, std::uint64_t& value, const std::string& help);
    Argument add(const std::string& names, std::uint32_t& value, const std::string& help);
    Argument add(const std::string& names, float& value, const std::string& help);
    /// Positional, it takes all the remaining words; an option takes one each time it is given.
    Argument add(const std::string& names, std::vector<std::string>& values, const std::string& help);
    /// Takes a size such as "64M" or "4G", in powers of 1,024.
    Argument size(const std::string& names, std::uint64_t& bytes, const std::string& help);
    Argument flag(const std::string& names, bool& value, const std::string& help);

    /// Takes one of the words, and sets `value` to what it stands for.
    template <class Value>
    Argument choice(const std::string& names, Value& value, const std::vector<std::pair<std::string, Value>>& meanings,
                    const std::string& help) {
        std::vector<std::string> words;
        std::string current;
        for (const auto& [word, meaning] : meanings) {
            words.push_back(word);
            if (meaning == value) current = word;
        }
        const auto take = [&value, meanings](const std::string& given) {
            for (const auto& [word, meaning] : meanings) {
                if (word == given) value = meaning;
            }
        };
        return add_parsed(names, take, help).one_of(words).by_default(current);
    }

    /// Starts or continues a section of the help, for the options that follow.
    void heading(const std::string& title);
    /// Text for the end of the help, such as examples.
    void footer(const std::string& text);

    [[nodiscard]] std::string help() const;

private:
    Argument add_parsed(const std::string& names, const std::function<void(const std::string&)>& take,
                        const std::string& help);

    CLI::App& app_;
    std::string footer_;
};

/// A command of the program. It fails by throwing: UsageError exits with 2, anything else with 1.
class Command {
public:
    virtual ~Command() = default;

    virtual void declare(Arguments& arguments) = 0;

    /// Whether all the ranks that a launcher started run it, with these arguments. If not, one runs it, without MPI.
    [[nodiscard]] virtual bool is_shared() const { return false; }

    /// Whether the ranks share it where they can be joined. Where they cannot, and it is not `is_shared`, each runs it.
    [[nodiscard]] virtual bool can_share() const { return is_shared(); }

    /// Only the master may print. An error on any rank stops all, and is printed once.
    virtual void run(const Communicator& ranks) = 0;
};

}  // namespace mpindex
