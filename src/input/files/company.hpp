#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "input/files/input_file.hpp"
#include "mpindex/input_options.hpp"

namespace mpindex {

struct OpenedFile;

/// What the input holds as a whole. Among files of records, a README is no document and a file of no known format is in
/// doubt; among texts, both are texts. This is the one rule for folders, archives and pipes.
class Company {
public:
    /// Gives `content` a skip if it is no part of the collection, or if its format is in doubt.
    void judge(OpenedFile& content, const InputOptions& options) const;

    /// Counts in the first things that a pipe holds, from its first bytes.
    void meet_pipe(const InputFile& pipe, std::string_view head, const InputOptions& options);

    /// Equal for companies that judge alike.
    [[nodiscard]] std::string fingerprint() const;

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive & records_.files & records_.bytes & texts_.files & texts_.bytes & collection_folders_ & is_partial_;
    }

private:
    friend class CompanySurvey;

    struct Share {
        std::uint64_t files = 0;
        std::uint64_t bytes = 0;
    };

    /// A file to look into, which stands for `weight` files.
    struct Look {
        const InputFile& file;
        SourcePtr opened;
        std::uint64_t weight;
        std::uint64_t most_bytes;
    };

    void meet_name(std::string_view source);
    void count(bool has_records, std::uint64_t bytes, std::uint64_t weight);
    /// Returns the first content, if any, that is text for want of anything else.
    std::optional<OpenedFile> look_into(Look look, const InputOptions& options);

    [[nodiscard]] bool is_mostly_records() const;
    [[nodiscard]] bool is_one_text() const { return records_.files == 0 && texts_.files == 1; }

    Share records_;
    Share texts_;
    std::vector<std::string> collection_folders_;  // those with a corpus or judgments
    bool is_partial_ = false;                      // whether archives may hold names that were not met
};

/// Whether a file's name is that of something that comes with a collection, so that Company must judge it.
[[nodiscard]] bool has_companion_name(std::string_view source);

/// Finds the company from the names of all files, and from the first bytes of a fixed sample of those whose names do
/// not tell. It opens none unless a judgment depends on it.
class CompanySurvey {
public:
    struct Findings {
        Company company;
        std::string doubt;  ///< the error of a sampled file whose format is in doubt, if there is one
    };

    void meet(const InputFile& file, std::uint64_t text_bytes, const InputOptions& options);
    [[nodiscard]] Findings finish(const InputOptions& options) const;

private:
    /// Every `stride`th file.
    struct Sample {
        std::vector<InputFile> files;
        std::uint64_t stride = 1;
        std::uint64_t met = 0;

        void add(const InputFile& file);
    };

    Company by_name_;
    std::array<Sample, 2> samples_;  // of small files and of large ones, which a crowd of small ones would hide
    bool is_needed_ = false;
};

}  // namespace mpindex
