#pragma once

#include <cstdint>
#include <string>

#include "mpindex/index.hpp"

namespace mpindex {

/// "mpindex: NOTICE", on standard error.
void print_notice(const std::string& notice);

/// Says so if the index was built with another release of ICU or Snowball.
void notice_analysis(const Index& index);

/// Says which field is meant, if none was named and the index has several of text.
void notice_default_field(const Index& index, const std::string& named);

/// Tells standard error how the queries of a file fared: each that failed, and the first few that have no terms.
class QueryNotices {
public:
    explicit QueryNotices(std::string path) : path_(std::move(path)) {}

    void add_termless(std::uint64_t line);
    void add_failure(std::uint64_t line, const std::string& cause);

    /// Says how many had no terms, and throws Error if any failed.
    void finish() const;

private:
    static constexpr std::uint64_t max_termless_named = 10;

    std::string path_;
    std::uint64_t termless_ = 0;
    std::uint64_t failures_ = 0;
};

}  // namespace mpindex
