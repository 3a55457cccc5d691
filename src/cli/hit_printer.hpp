#pragma once

#include <span>
#include <string>

#include "cli/command.hpp"
#include "mpindex/index.hpp"

namespace mpindex {

/// The arguments that say what `search` prints, and that text. Any number of threads may use it.
class HitPrinter {
public:
    void declare(Arguments& arguments);

    /// Throws Error if the index cannot give what is asked for.
    void check(const Index& index) const;

    [[nodiscard]] bool is_json() const { return json_; }

    /// `query` is the one that found the hits, with any feedback. A query that is not from a file has no `qid`.
    [[nodiscard]] std::string answer(const Index& index, const Query& query, const SearchOptions& options,
                                     std::span<const Hit> hits, const std::string* qid = nullptr) const;

    /// What stands for a query that could not be answered.
    [[nodiscard]] std::string refusal(const std::string& qid, const std::string& cause) const;

private:
    bool snippets_ = false;
    bool explain_ = false;
    bool json_ = false;
    bool no_text_ = false;
};

}  // namespace mpindex
