// Measures what a build costs, and predicts larger builds from that. docs/scaling.md explains the model.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <ranges>
#include <sstream>

#include "scaling/simulation.hpp"
#include "study.hpp"

namespace mpindex::bench {
namespace {

constexpr const char* usage = R"(usage: mpirun -np 2 bench_scaling calibrate COSTS CORPUS WORK_FOLDER
       bench_scaling costs|predict|explain|shards COSTS [NAME=VALUE...]
       bench_scaling compare COSTS CORES CORPUS BUILT_INDEX...)";

constexpr std::array sizes{std::pair{"100 GB", 1e11}, std::pair{"1 TB", 1e12}, std::pair{"10 TB", 1e13}};

void set_cost(Costs& costs, const std::string& setting) {
    const std::size_t equals = setting.find('=');
    const auto* const cost = std::ranges::find(cost_names, setting.substr(0, equals), &CostName::name);
    char* end = nullptr;
    const double value = std::strtod(setting.c_str() + equals + 1, &end);
    if (cost == cost_names.end() || *end != '\0' || !(value >= 0)) {
        throw UsageError(fmt::format("'{}' is not NAME=NUMBER with a name that `costs` lists", setting));
    }
    costs.*cost->member = value;
}

/// The ranges' shares, then NAME=VALUE for each other cost.
void write_costs(const Costs& costs, const fs::path& path) {
    std::string text = fmt::format("{:.4g}\n", fmt::join(costs.range_shares, " "));
    for (const CostName& cost : cost_names) text += fmt::format("{}={:.4g}\n", cost.name, costs.*cost.member);
    File::create(path).write(text);
}

Costs read_costs(const fs::path& path, std::span<const std::string> changes = {}) {
    Costs costs;
    std::istringstream text(read_file(path));
    for (double& share : costs.range_shares) text >> share;
    if (!text) throw Error(path.string() + " does not hold costs; make it with `calibrate`");
    for (std::string setting; text >> setting;) set_cost(costs, setting);
    for (const std::string& setting : changes) set_cost(costs, setting);
    if (costs.ranks_per_host < 1 || costs.network * costs.storage * costs.scratch * costs.file_size == 0) {
        throw UsageError("ranks_per_host, network, storage, scratch and file_size must be at least 1");
    }
    return costs;
}

void print_costs(const Costs& costs) {
    fmt::print("| Name | Value | Meaning |\n| --- | --: | --- |\n");
    for (const CostName& cost : cost_names)
        fmt::print("| `{}` | {:.3g} | {} |\n", cost.name, costs.*cost.member, cost.meaning);
    fmt::print("\nThe largest of the {} ranges is {:.1f} times the mean.\n", max_ranges,
               std::ranges::max(costs.range_shares) * max_ranges);
}

void print_cell(const Prediction& job, int ranks, double alone) {
    const double seconds = job.seconds();
    fmt::print(" {:.{}f} s, {:.0f}% |", seconds, seconds < 100 ? 1 : 0, 100 * alone / ranks / seconds);
}

void predict(const Costs& costs) {
    constexpr std::array rank_counts{8, 64, 256, 1024};
    fmt::print("| Input | {} ranks |\n| --- | --: | --: | --: | --: |\n", fmt::join(rank_counts, " ranks | "));
    for (const auto& [name, bytes] : sizes) {
        const Workload files = files_of(bytes, costs);
        const double alone = simulate(files, 1, costs).seconds();
        fmt::print("| {} |", name);
        for (const int ranks : rank_counts) print_cell(simulate(files, ranks, costs), ranks, alone);
        fmt::print("\n");
    }
}

/// Plain and compressed files side by side, with parcels that spill.
void predict_shards(const Costs& costs) {
    constexpr std::array rank_counts{64, 256, 1024};
    constexpr std::array packings{std::pair{"plain", Packing::plain}, std::pair{".zst", Packing::zstd},
                                  std::pair{".gz", Packing::gzip}};
    fmt::print("| Input | {} ranks | Spilled at {} |\n| --- | --: | --: | --: | --: |\n",
               fmt::join(rank_counts, " ranks | "), rank_counts.back());
    for (const auto& [name, bytes] : std::span(sizes).subspan(1)) {
        for (const auto& [kind, packing] : packings) {
            Workload files = files_of(bytes, costs, packing);
            files.spills = true;
            Prediction job = simulate(files, 1, costs);
            const double alone = job.seconds();
            fmt::print("| {}, {} |", name, kind);
            for (const int ranks : rank_counts) print_cell(job = simulate(files, ranks, costs), ranks, alone);
            fmt::print(" {:.0f}% |\n", 100 * job.spilled_bytes / job.parcel_bytes);
        }
    }
}

void explain(const Costs& costs) {
    constexpr int ranks = 1024;
    fmt::print(
        "| Input | Plan | Parse and merge | Messages | Held up | File system | Idle | Duplicates | Commit | Total | "
        "GB/s "
        "| Rank 0's messages | Publishing |\n| --- | --: | --: | --: | --: | --: | --: | --: | --: | --: | --: | --: | "
        "--: |\n");
    for (const auto& [name, bytes] : sizes) {
        const Prediction job = simulate(files_of(bytes, costs), ranks, costs);
        const double idle = job.pipeline - (job.work + job.messages + job.held_up + job.storage_waits) / ranks;
        const std::array columns{
            job.planning, job.work / ranks, job.messages / ranks, job.held_up / ranks, job.storage_waits / ranks,
            idle,         job.duplicates,   job.commit,           job.seconds(),       bytes / 1e9 / job.seconds()};
        fmt::print("| {} | {:.1f} | {:.0f}% | {:.0f}% |\n", name, fmt::join(columns, " | "),
                   100 * job.master / job.pipeline, 100 * job.publishing / job.pipeline);
    }
}

/// Real builds on one host, whose files are local and whose ranks may outnumber its cores.
void compare(Costs costs, double cores, const std::string& corpus, std::span<const std::string> indexes) {
    costs.ranks_per_host = 1e6;
    costs.storage = HUGE_VAL;
    costs.file_operation = 0;
    fmt::print(
        "| Ranks | CPU s | Model | Error | Wall s | Model | Error |\n| --: | --: | --: | --: | --: | --: | --: |\n");
    for (const std::string& index : indexes) {
        const BuildLog log = log_of(index);
        double cpu = 0;
        for (const RankLog& rank : log.ranks) cpu += rank.cpu_seconds;
        const auto ranks = static_cast<int>(log.ranks.size());
        const Prediction job =
            simulate({InputPlan({corpus}, {}, index).summaries() | std::ranges::to<std::vector>()}, ranks, costs);
        // Ranks that share cores poll for longer than they would alone.
        const double polls = ranks > cores ? costs.polling * ranks : 0;
        const double wall = std::max(job.seconds(), (job.cpu_seconds() - polls * job.pipeline) / (cores - polls));
        const double model_cpu = job.cpu_seconds() + polls * (wall - job.pipeline);
        fmt::print("| {} | {:.2f} | {:.2f} | {:+.0f}% | {:.2f} | {:.2f} | {:+.0f}% |\n", ranks, cpu, model_cpu,
                   100 * (model_cpu / cpu - 1), log.seconds, wall, 100 * (wall / log.seconds - 1));
    }
}

void run_command(const Arguments& arguments, const Communicator& ranks) {
    if (arguments.size() < 2) throw UsageError(usage);
    const std::string& command = arguments[0];
    const auto rest = std::span(arguments).subspan(2);
    if (command == "calibrate" && rest.size() == 2 && ranks.size() == 2) {
        const Costs costs = calibrate(rest[0], rest[1], ranks);
        if (ranks.is_master()) write_costs(costs, arguments[1]);
    } else if (command == "costs") {
        print_costs(read_costs(arguments[1], rest));
    } else if (command == "predict") {
        predict(read_costs(arguments[1], rest));
    } else if (command == "shards") {
        predict_shards(read_costs(arguments[1], rest));
    } else if (command == "explain") {
        explain(read_costs(arguments[1], rest));
    } else if (command == "compare" && rest.size() > 2) {
        compare(read_costs(arguments[1]), std::stod(rest[0]), rest[1], rest.subspan(2));
    } else {
        throw UsageError(usage);
    }
}

}  // namespace
}  // namespace mpindex::bench

int main(int count, char** words) {
    return mpindex::bench::run_main(count, words, mpindex::bench::run_command);
}
