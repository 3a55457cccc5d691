#pragma once

#include <map>
#include <string>
#include <vector>

#include "input/grain.hpp"
#include "input/plan.hpp"

namespace mpindex::test {

using Strings = std::vector<std::string>;

struct ReadSettings {
    InputOptions options;
    std::uint64_t grain_bytes = default_grain_bytes;
    std::uint64_t memory_limit = std::uint64_t{1} << 30;
    fs::path output;
    bool stores_records = false;
};

/// All that reached the sink, numbered as the pipeline numbers it.
struct Reading {
    Strings ids;
    Strings documents;  ///< `id=text|text / next field keyword:value term^weight`, with single spaces
    Strings records;
    Strings places;  ///< `source record line`, of each document
    Strings skips;   ///< `source record line: reason: cause`, with `error` or `note` in front
    std::map<std::string, std::uint64_t> tallies;
    std::map<std::string, std::uint64_t> key_tallies;
    std::size_t grains = 0;

    [[nodiscard]] std::string all_documents() const;  ///< joined by `; `
    [[nodiscard]] std::string all_skips() const;
};

[[nodiscard]] Reading read_plan(const InputPlan& plan, const ReadSettings& settings = {});
[[nodiscard]] Reading read_input(const std::vector<fs::path>& arguments, const ReadSettings& settings = {});

[[nodiscard]] std::string squeeze(std::string_view text);

}  // namespace mpindex::test
