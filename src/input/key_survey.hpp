#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "input/mapping.hpp"

namespace mpindex {

/// The most keys of one format that are told apart, and the longest name.
inline constexpr std::size_t most_keys = 256;
inline constexpr std::size_t longest_key_name = 200;

struct SeenKey {
    std::string_view name;
    std::string_view value;
    std::uint64_t words = 0;
};

/// Learns from a sample of records which keys give the id and the text, and whether that is plainly right.
class KeySurvey {
public:
    explicit KeySurvey(Mapping& mapping) : mapping_(mapping) {}

    [[nodiscard]] const Mapping& mapping() const { return mapping_; }

    void add(Format format, std::string_view path, std::span<const SeenKey> record);

    /// Gives the mapping a choice for each format that had a record, and the first doubt.
    void decide();

private:
    struct Weight {
        std::uint64_t records = 0;
        std::uint64_t last_record = 0;
        std::uint64_t words = 0;
        std::uint64_t text_words = 0;  ///< of the same records
        bool is_object = false;
        std::set<std::uint64_t> hashes;  ///< of its values, if it sounds like an id
        std::string path;                ///< of the first file that has it
    };

    struct Sample {
        std::uint64_t records = 0;
        std::set<std::string_view> ids;
        std::set<std::string_view> text;
        std::map<std::string, Weight, std::less<>> keys;
    };

    [[nodiscard]] KeyChoice choose(Format format, const Sample& sample) const;
    void look_for_doubt(const KeyChoice& choice, const Sample& sample);

    Mapping& mapping_;
    std::map<Format, Sample> samples_;
};

/// `contents` is by convention all that should be indexed, so nothing is weighed against it.
[[nodiscard]] bool takes_contents_alone(const KeyChoice& choice);

/// How many words a key that few records have must hold before it puts the text in doubt. Beside a body, a remark does
/// not.
[[nodiscard]] std::uint64_t least_doubtful_words(const KeyChoice& choice);

/// Whether an object under this key, in a record without text, shows that --vector-field was forgotten.
[[nodiscard]] bool may_be_vector(std::string_view key, const InputOptions& options);

// What is in doubt, and the options that settle it.
inline constexpr std::string_view vector_doubt =
    "there is a 'vector' and no text; give --vector-field vector to index its weights, or name the text with "
    "--text-field";
[[nodiscard]] std::string text_doubt(std::string_view key, std::span<const std::string> chosen);
[[nodiscard]] std::string id_doubt(std::string_view key);

}  // namespace mpindex
