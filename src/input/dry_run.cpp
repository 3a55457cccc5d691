#include "input/dry_run.hpp"

#include <fmt/format.h>

#include <map>

#include "base/text.hpp"
#include "input/grain.hpp"
#include "input/key_use.hpp"
#include "input/limits.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

constexpr std::uint64_t sample_bytes = 64 << 10;

/// Files that have the same format, or were skipped for the same reason.
struct FileKind {
    std::string heading;
    std::string details;
    std::uint64_t files = 0;
    std::string last_path;
    Format format = Format::automatic;  ///< unless they were skipped
};

std::string excerpt_of(std::span<const std::string_view> fields) {
    constexpr std::size_t most_bytes = 200;
    std::string text;
    for (const std::string_view field : fields) {
        if (!text.empty()) text += " | ";
        for (const char c : field) {
            if (text.size() >= most_bytes && (c & 0xC0) != 0x80) return printable(text) + "...";
            if (!ascii::is_space(c) || (!text.empty() && text.back() != ' ')) text += ascii::is_space(c) ? ' ' : c;
        }
    }
    return printable(text);
}

class Survey final : public DocumentSink {
public:
    explicit Survey(const InputOptions& options) : options_(options), parser_(options, memory_for_any_record) {}

    void sample(Unit unit) {
        if (unit.kind == UnitKind::file_start)
            unit.end = std::min(unit.end, unit.dialect.preamble_bytes + sample_bytes);
        unit.grain_bytes = sample_bytes;
        GrainReader reader(unit, memory_for_any_record);
        left_out_.insert(left_out_.end(), unit.tallies.begin(), unit.tallies.end());
        // A WARC file may start with many records that are not documents.
        constexpr unsigned most_grains = 1000;
        has_record_ = false;
        for (unsigned grains = 0; grains < most_grains && reader.next(grain_); ++grains) {
            parser_.parse(grain_, *this);
            if (has_record_ && unit.kind != UnitKind::files) break;
        }
    }

    [[nodiscard]] std::string text() const {
        std::string all;
        for (const FileKind& kind : kinds_) {
            all += fmt::format("{}: {}\n{}{}", counted(kind.files, "file"), kind.heading, keys_of(kind.format),
                               kind.details);
        }
        for (const Tally& tally : left_out_) all += fmt::format("{}: {}\n", tally.what, with_commas(tally.count));
        return all.empty() ? "no files\n" : all;
    }

    void document(const Document& document) override {
        has_record_ = true;
        if (document.place.path == described_path_) return;
        described_path_ = document.place.path;
        const Format format = dialect_of(document.place).format;
        if (FileKind* kind = count_file(std::string(name_of(format)), document.place)) {
            kind->format = format;
            const std::string id = document.id.empty()
                                       ? fmt::format("{}:{}", document.place.source, document.place.record)
                                       : std::string(document.id);
            kind->details = fmt::format("  first:     {}\n  its id:    {}\n  its text:  {}\n",
                                        printable(document.place.path), printable(id), excerpt_of(document.fields));
        }
    }

    void skip(const Place& place, SkipReason reason, std::string_view cause) override {
        has_record_ |= reason.is_error;
        const std::string heading = fmt::format("{} ({})", reason.is_error ? "error" : "skipped", reason.name);
        if (FileKind* kind = count_file(heading, place)) {
            kind->details = fmt::format("  first:     {}{}\n  cause:     {}\n", printable(place.path),
                                        place.line > 0 ? fmt::format(", line {}", place.line) : "", printable(cause));
        }
    }

    /// Counts from a sample would mislead, so only the shares of keys are shown.
    void tally(std::string_view what, std::uint64_t count) override { tallies_[std::string(what)] += count; }

private:
    [[nodiscard]] std::string keys_of(Format format) const {
        if (format == Format::automatic) return {};
        const KeyDescription keys = describe_keys(format, options_, tallies_);
        std::string text = fmt::format("  id:        {}\n  text:      {}\n", keys.id, keys.text);
        for (const auto& [label, names] : keys.others)
            text += fmt::format("  {:<11}{}\n", fmt::format("{}:", label), names);
        if (!keys.left_out.empty()) text += fmt::format("  left out:  {}\n", keys.left_out);
        if (!keys.not_found.empty()) text += fmt::format("  not found: {}\n", keys.not_found);
        return text;
    }

    [[nodiscard]] const Dialect& dialect_of(const Place& place) const {
        const auto& pieces = grain_.layout.pieces;
        return std::find_if(pieces.begin(), pieces.end(), [&](const GrainPiece& one) { return one.path == place.path; })
            ->dialect;
    }

    /// Returns the kind if this is its first file.
    FileKind* count_file(const std::string& heading, const Place& place) {
        const auto [found, is_new] = positions_.emplace(heading, kinds_.size());
        if (is_new) kinds_.push_back({heading});
        FileKind& kind = kinds_[found->second];
        if (kind.last_path != place.path) ++kind.files;
        kind.last_path = place.path;
        return is_new ? &kind : nullptr;
    }

    const InputOptions& options_;
    GrainParser parser_;
    Grain grain_;
    Tallies tallies_;
    std::string described_path_;
    bool has_record_ = false;
    std::vector<FileKind> kinds_;
    std::map<std::string, std::size_t> positions_;
    std::vector<Tally> left_out_;
};

}  // namespace

std::string describe_input(const InputPlan& plan) {
    Survey survey(plan.mapping().options);
    std::uint64_t disk_bytes = 0;
    bool has_streams = false;
    for (std::size_t number = 0; number < plan.summaries().size(); ++number) {
        const UnitSummary& summary = plan.summaries()[number];
        disk_bytes += summary.disk_bytes;
        if (summary.kind == UnitKind::file_rest) continue;
        const Unit unit = plan.unit(number);
        if (unit.begin > 0) continue;
        has_streams |= unit.kind == UnitKind::stream;
        survey.sample(unit);
    }
    return fmt::format("{}{} on disk{}\n", survey.text(), human_bytes(disk_bytes),
                       has_streams ? "; of a large compressed archive, only the first members are counted" : "");
}

}  // namespace mpindex
