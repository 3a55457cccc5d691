#include "index/build_log.hpp"

#include <nlohmann/json.hpp>

#include "index/manifest.hpp"
#include "mpindex/error.hpp"

namespace mpindex {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RankLog, host, memory, peak_memory, cpu_seconds, text_bytes, parcel_bytes,
                                   bytes_sent, bytes_received, bytes_spilled, splits, flushes, segments, step_seconds,
                                   timeline)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildLog, command, fingerprint, inputs, seconds, planning_seconds, slices_kept)

std::string to_text(const BuildLog& log) {
    const auto text_of = [](const nlohmann::json& json) {
        return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    };
    nlohmann::json head = log;
    head["places"] = log.places;
    head["activities"] = activity_names;
    std::string text = text_of(head);
    text.pop_back();

    // A line for each rank, and never all their trees in memory at once.
    text += ",\n\"ranks\":[";
    for (const RankLog& rank : log.ranks) text += (&rank == log.ranks.data() ? "\n" : ",\n") + text_of(rank);
    return text + "\n]}\n";
}

std::optional<BuildLog> read_build_log(const fs::path& index) {
    try {
        const auto json = nlohmann::json::parse(read_file(index / build_log_name));
        auto log = json.get<BuildLog>();
        json.at("ranks").get_to(log.ranks);
        log.places = json.value("places", log.places);
        return log;
    } catch (const IoError&) {
        return std::nullopt;
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

std::vector<std::uint64_t> logged_places(const fs::path& index) {
    return read_build_log(index).value_or(BuildLog()).places;
}

}  // namespace mpindex
