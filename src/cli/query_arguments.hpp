#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "mpindex/feedback.hpp"
#include "mpindex/index.hpp"
#include "mpindex/lists.hpp"

namespace mpindex {

/// The arguments that say where `search`, `count` and `run` look.
class ScopeArguments {
public:
    void declare(Arguments& arguments);

    /// Throws UsageError for weights that are not NAME=NUMBER.
    [[nodiscard]] Scope scope() const;

private:
    std::string filter_;
    std::vector<std::string> weights_;
};

void declare_pretokenized(Arguments& arguments, bool& pretokenized);

void declare_threads(Arguments& arguments, unsigned& threads);

/// The arguments that say what `search` and `count` are asked.
struct QueryArguments {
    std::string index;
    std::vector<std::string> words;
    QueryFile file;
    bool plain = false;
    bool phrase = false;
    bool exact = false;
    bool pretokenized = false;
    ScopeArguments scope;
    unsigned threads = 0;

    /// The index, and the query or the file of them.
    void declare(Arguments& arguments);
    /// How a query is read, and where it looks.
    void declare_syntax(Arguments& arguments);

    /// Throws UsageError unless there is either a query or a file of them, in one syntax.
    void check() const;
    [[nodiscard]] Syntax syntax() const;
    [[nodiscard]] Query single() const;
    /// Whether a program may be waiting for the answer to each line.
    [[nodiscard]] bool is_conversation() const { return file.path == "-"; }

    /// Says so on standard error if the single query has no terms.
    void explain_no_match(const Index& opened) const;
};

void declare_topic_fields(Arguments& arguments, std::vector<std::string>& fields);

void declare_feedback(Arguments& arguments, Feedback& feedback);

/// The arguments that say how `search` and `run` rank.
class RankingArguments {
public:
    explicit RankingArguments(std::uint64_t k) : k_(k) {}

    void declare(Arguments& arguments);

    /// Throws UsageError for a value out of range, or a parameter that the model does not have.
    [[nodiscard]] SearchOptions options(const Index& index, Scope scope) const;

private:
    std::uint64_t k_;
    Ranking ranking_;
};

}  // namespace mpindex
