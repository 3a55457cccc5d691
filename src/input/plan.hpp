#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "input/files/walk.hpp"
#include "input/unit.hpp"

namespace mpindex {

/// The input, cut into units in input order. The cuts depend on the input and the options alone.
class InputPlan {
public:
    /// Walks `arguments` (files, folders, pipes or "-"), leaving out the folder `output`, and calling `checkpoint`
    /// for each file. Any `records` come last, as a pipe would, and must outlive the plan.
    /// Throws UsageError for a wrong option, and Error for an input that is missing or unreadable.
    InputPlan(
        const std::vector<std::string>& arguments, const InputOptions& options, const fs::path& output,
        std::uint64_t grain_bytes = default_grain_bytes, const KnownRoots& known_roots = {},
        const MappedIndex& index = {}, const RecordSource* records = nullptr,
        const std::function<void()>& checkpoint = [] {});

    [[nodiscard]] const std::vector<UnitSummary>& summaries() const { return summaries_; }
    [[nodiscard]] Unit unit(std::size_t number) const;
    [[nodiscard]] const Mapping& mapping() const { return mapping_; }

    /// A hash of the places, sizes, times and byte ranges of the unit's files: equal as long as they are unchanged.
    [[nodiscard]] std::uint64_t fingerprint(std::size_t number) const { return spans_.at(number).fingerprint; }

    /// The folder whose name is not in front of its files' sources, if there is one.
    [[nodiscard]] const std::string& root() const { return walked_.root; }

    [[nodiscard]] const std::vector<ArgumentPlace>& places() const { return walked_.places; }

    /// The error that the reader of some file will give because its format is in doubt, if that is known already.
    [[nodiscard]] const std::string& doubt() const { return surveyed_.doubt; }

    /// Throws IoError if a file is gone, or has changed since it was planned.
    void check_unchanged() const;

private:
    class Builder;

    /// Whole files, or one file that several units share.
    struct FileGroup {
        PackedFiles files;
        Dialect dialect;
    };

    struct Span {
        std::size_t group;
        std::uint64_t begin;
        std::uint64_t end;
        std::uint64_t fingerprint;
    };

    std::uint64_t grain_bytes_;
    const RecordSource* records_;
    Mapping mapping_;
    std::vector<UnitSummary> summaries_;
    std::vector<Span> spans_;
    std::vector<FileGroup> groups_;
    WalkSummary walked_;
    CompanySurvey::Findings surveyed_;
};

}  // namespace mpindex
