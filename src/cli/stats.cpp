#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "mpindex/statistics.hpp"

namespace mpindex {
namespace {

using Facts = nlohmann::ordered_json;

Facts facts_of(const Statistics& index) {
    Facts facts{{"finished", index.finished},
                {"records", index.records},
                {"documents", index.documents},
                {"deleted", index.deleted},
                {"skipped", index.skipped},
                {"skipped_files", index.skipped_files},
                {"skipped_by_reason", index.skipped_by_reason},
                {"documents_without_terms", index.documents_without_terms},
                {"also_counted", index.also_counted},
                {"terms", index.terms},
                {"tokens", index.tokens},
                {"postings", index.postings},
                {"slices", index.slices},
                {"segments", index.segments},
                {"bytes", index.bytes}};
    if (!index.finished) return facts;
    const IndexSettings& settings = index.settings;
    facts.update({{"analyzer", settings.analyzer.name},
                  {"stemmer", settings.analyzer.stemmer},
                  {"stopwords", settings.analyzer.stopwords.size()},
                  {"postings_level", name_of(settings.postings)},
                  {"store", settings.store},
                  {"store_records", settings.store_records}});
    if (settings.schema == Schema()) return facts;
    Facts& fields = facts["fields"];
    for (const Field& field : settings.schema.fields()) fields[field.name]["kind"] = name_of(field.kind);
    for (const FieldStats& field : index.fields) {
        fields[field.name].update(
            {{"documents", field.documents}, {"tokens", field.tokens}, {"postings", field.postings}});
    }
    return facts;
}

std::string table_of(const Facts& facts, std::size_t indent = 0) {
    std::string text;
    for (const auto& [key, value] : facts.items()) {
        if (value.is_object() && value.empty()) continue;
        std::string name = std::string(indent, ' ') + key;
        if (indent == 0) std::ranges::replace(name, '_', ' ');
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
        const Facts facts = facts_of(read_statistics(index_));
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
