#pragma once

#include "commit/deletions.hpp"
#include "input/plan.hpp"
#include "pipeline/job.hpp"
#include "pipeline/master.hpp"

namespace mpindex {

/// How a job on an index with this manifest reads its inputs.
[[nodiscard]] InputPlan plan_input(
    const fs::path& index, const AddOptions& options, const Manifest& manifest,
    const std::function<void()>& checkpoint = [] {});

/// The master's record of one command's input: its plan, and its slices as they are kept or finished.
class Intake {
public:
    /// Walks the inputs, which are to join what `manifest` lists. Throws Error if one is missing, or in doubt.
    Intake(
        const fs::path& index, const AddOptions& options, const Manifest& manifest,
        const std::function<void()>& checkpoint = [] {});

    /// Tells the job how much there is to read.
    void weigh(Job& job) const;

    /// Of the inputs and every option that shapes the index. Nothing if a pipe is among the inputs.
    [[nodiscard]] std::optional<std::uint64_t> fingerprint() const;

    /// Takes over the finished slices of an earlier run whose input and options were the same, unless `damage`
    /// names them, and says so.
    void keep_finished_slices(Job& job, const std::map<std::string, std::string>& damage);

    /// Tells the user, before the long work, where the mapping may not be what was meant.
    void note_doubts(const Job& job) const;

    /// An id that was made up from a file's name must not cost a document of another file of that name. Throws Error if
    /// one is among the `losers`, unless the input lies where an earlier job found it.
    void protect_namesakes(const Job& job, const SliceBitmaps& losers) const;

    /// Moves slices into the index's folder, and marks them for a later run. Many take little longer than one.
    void publish(const Job& job, std::span<const FinishedSlice> slices);

    /// Appends the slices to the job's manifest. Throws Error if they hold no document, or too many bad records.
    void finish(Job& job, const std::string& first_complaint) const;

    /// Throws IoError if an input is gone or has changed since it was walked.
    void check_unchanged() const { plan_.check_unchanged(); }

    [[nodiscard]] const InputPlan& plan() const { return plan_; }
    [[nodiscard]] const Schedule& schedule() const { return schedule_; }

private:
    [[nodiscard]] std::optional<std::uint64_t> fingerprint(Position slice) const;

    const AddOptions& options_;
    InputPlan plan_;
    Schedule schedule_;
    std::string options_text_;
    std::map<Position, SliceInfo> slices_;
    std::vector<std::uint64_t> earlier_places_;
};

}  // namespace mpindex
