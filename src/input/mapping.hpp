#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/dialect.hpp"
#include "mpindex/input_options.hpp"
#include "mpindex/settings.hpp"

namespace mpindex {

/// What a sample of one format's records settled, as far as the options leave it open.
struct KeyChoice {
    Format format = Format::automatic;
    bool is_decided = false;            ///< if not, it is what an index has recorded, and guides the decision
    std::vector<std::string> ids;       ///< a record's id is the first of these that it has; none for `path:number`
    std::vector<std::string> text;      ///< the known names that gave text
    std::vector<std::string> left_out;  ///< keys that were weighed against those

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive & format & is_decided & ids & text & left_out;
    }
};

/// How the records of one job become documents. It travels with every unit and grain.
struct Mapping {
    InputOptions options;  ///< the job's, and those of the index that they do not replace
    bool inherits_format = false;
    bool inherits_text = false;             ///< only the plan has this
    std::vector<std::string> indexed_keys;  ///< that the index's own options name, so that new files need not have them
    bool stores_records = false;
    bool is_sampling = false;   ///< the plan is still deciding
    bool is_rereading = false;  ///< the records are in an index already, so nothing is in doubt
    std::vector<KeyChoice> choices;
    std::vector<std::string> unsampled_keys;  ///< that options name and the sample lacks; only the plan has them
    std::string doubt;                        ///< why the job must stop, with the options that would settle it
    std::string doubt_path;

    /// An empty, undecided one if there is none.
    [[nodiscard]] const KeyChoice& choice_for(Format format) const;
    void set(KeyChoice choice);

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive & options.format & options.include & options.exclude & options.hidden & options.id_field;
        archive & options.text_fields & options.record_tag & options.encoding & options.fields & options.keywords;
        archive & options.numbers & options.dates & options.vector_field & options.scale;
        for (std::optional<bool>* answer : {&options.header, &options.quotes, &options.replace_invalid}) {
            bool is_given = answer->has_value();
            bool value = answer->value_or(false);
            archive & is_given & value;
            if (is_given != answer->has_value() || value != answer->value_or(false)) {
                *answer = is_given ? std::optional(value) : std::nullopt;
            }
        }
        archive & inherits_format & indexed_keys & stores_records & is_sampling & is_rereading & choices & doubt &
            doubt_path;
    }
};

/// What a mapping must know of the index that it fills.
struct MappedIndex {
    std::string recorded_mapping;
    const IndexSettings* settings = nullptr;
};

/// The mapping before any record is seen: `options`, and where they say nothing, what the index records.
/// Throws UsageError for a wrong option, and Error for a record that this release does not understand.
[[nodiscard]] Mapping begin_mapping(const InputOptions& options, const MappedIndex& index = {});

/// What an index records of a mapping, as a JSON object. What it has `recorded` before stays as it is.
[[nodiscard]] std::string record_mapping(const Mapping& mapping, const std::string& recorded);

/// The --scale in what an index records of its mapping, or 0.
[[nodiscard]] double recorded_scale(const std::string& recorded);

/// All of a mapping that shapes an index, for fingerprints.
[[nodiscard]] std::string shaping_text(const Mapping& mapping);

}  // namespace mpindex
