#include "input/sampling.hpp"

#include "input/key_survey.hpp"
#include "input/slots.hpp"

namespace mpindex {
namespace {

constexpr std::uint64_t opening_sample_bytes = 256 << 10;
constexpr std::uint64_t later_sample_bytes = 64 << 10;
constexpr std::size_t later_samples = 7;
/// Not the job's own, which must never decide what an index holds.
constexpr std::uint64_t sampling_memory = 24 << 20;

void survey_unit(Unit unit, std::uint64_t bytes, KeySurvey& survey) {
    const bool is_range = unit.kind == UnitKind::file_start || unit.kind == UnitKind::file_rest;
    const InputOptions& options = survey.mapping().options;
    if (unit.kind == UnitKind::pipe || (is_range && !needs_sample(unit.dialect, options))) return;
    if (is_range)
        unit.end = std::min(unit.end, std::max<std::uint64_t>(unit.begin, unit.dialect.preamble_bytes) + bytes);
    unit.grain_bytes = bytes;
    unit.mapping = survey.mapping();
    try {
        Grain grain;
        if (GrainReader(unit, sampling_memory).next(grain)) GrainParser(options, sampling_memory).survey(grain, survey);
    } catch (const MemoryTooSmall&) {
        return;  // its reader has the job's memory, and samples what is still undecided
    }
}

}  // namespace

Mapping sample_input(std::span<const UnitSummary> units, const std::function<Unit(std::size_t)>& unit_at,
                     Mapping mapping) {
    mapping.is_sampling = true;
    KeySurvey survey(mapping);
    std::size_t first = 0;
    for (std::uint64_t bytes = 0; first < units.size() && bytes < opening_sample_bytes; ++first) {
        survey_unit(unit_at(first), opening_sample_bytes - bytes, survey);
        bytes += units[first].text_bytes + 1;
    }
    const std::size_t rest = units.size() - first;
    const std::size_t count = std::min(rest, later_samples);
    for (std::size_t i = 1; i <= count; ++i) {
        survey_unit(unit_at(first + i * rest / count - 1), later_sample_bytes, survey);
    }
    survey.decide();
    mapping.is_sampling = false;
    return mapping;
}

void attach_mapping(Mapping& mapping, Grain& grain, std::uint64_t memory_limit) {
    const auto is_undecided = [&](const GrainPiece& piece) {
        return piece.entries > 0 && needs_sample(piece.dialect, mapping.options) &&
               !mapping.choice_for(piece.dialect.format).is_decided;
    };
    if (!mapping.is_sampling && std::ranges::any_of(grain.layout.pieces, is_undecided)) {
        KeySurvey survey(mapping);
        GrainParser(mapping.options, memory_limit).survey(grain, survey);
        survey.decide();
    }
    grain.layout.mapping = mapping;
}

}  // namespace mpindex
