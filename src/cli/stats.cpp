#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "index/vocabulary.hpp"
#include "pipeline/slice_marker.hpp"

namespace mpindex {
namespace {

using Facts = nlohmann::ordered_json;

Facts facts_of(const fs::path& folder) {
    const bool is_finished = fs::exists(folder / manifest_name) || !fs::exists(folder / resume_name);
    Manifest unfinished;
    if (!is_finished) unfinished.slices = marked_slices(folder);
    const IndexReader index = is_finished ? IndexReader(folder) : IndexReader(folder, unfinished);
    const Manifest& manifest = index.manifest();
    const Counts totals = index.live_totals();
    std::uint64_t deleted = 0;
    std::uint64_t bytes = 0;
    std::uint64_t segments = 0;
    for (const SliceInfo& slice : manifest.slices) {
        deleted += slice.deleted;
        bytes += slice.bytes();
        segments += slice.segments.size();
    }
    Facts facts{{"finished", is_finished},
                {"records", totals.documents + deleted + totals.skipped_records()},
                {"documents", totals.documents},
                {"deleted", deleted},
                {"skipped", totals.skipped_records()},
                {"skipped_files", totals.skipped_files()},
                {"skipped_by_reason", totals.skipped},
                {"documents_without_terms", totals.empty_documents},
                {"also_counted", totals.tallies},
                {"terms", count_terms(index)},
                {"tokens", totals.tokens},
                {"postings", totals.postings},
                {"slices", manifest.slices.size()},
                {"segments", segments},
                {"bytes", bytes}};
    if (!is_finished) return facts;
    const IndexSettings& settings = manifest.settings;
    facts.update({{"analyzer", settings.analyzer.name},
                  {"stemmer", settings.analyzer.stemmer},
                  {"stopwords", settings.analyzer.stopwords.size()},
                  {"postings_level", name_of(settings.postings)},
                  {"store", settings.store}});
    return facts;
}

std::string table_of(const Facts& facts, std::size_t indent = 0) {
    std::string text;
    for (const auto& [key, value] : facts.items()) {
        if (value.is_object() && value.empty()) continue;
        std::string name = std::string(indent, ' ') + key;
        std::ranges::replace(name, '_', ' ');
        if (value.is_object()) {
            text += name + "\n" + table_of(value, indent + 2);
        } else if (value.is_boolean()) {
            text += fmt::format("{:<40} {:>15}\n", name, value.get<bool>() ? "yes" : "no");
        } else {
            text +=
                fmt::format("{:<40} {:>15}\n", name, value.is_string() ? value.get<std::string>() : with_commas(value));
        }
    }
    return text;
}

class StatsCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index; of an unfinished one, the finished slices are counted").required();
        arguments.flag("--json", json_, "Print one JSON object");
    }

    void run(const Communicator& /*ranks*/) override {
        const Facts facts = facts_of(index_);
        write_file("-", json_ ? facts.dump(2) + "\n" : table_of(facts));
    }

private:
    std::string index_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_stats_command() {
    return std::make_unique<StatsCommand>();
}

}  // namespace mpindex
