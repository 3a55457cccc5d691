#include "input/reading.hpp"

#include <fmt/core.h>

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/map.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <sstream>
#include <stdexcept>

#include "base/column_value.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/charset.hpp"

namespace mpindex::test {
namespace {

std::string joined(const Strings& parts) {
    std::string all;
    for (const std::string& part : parts) all += (all.empty() ? "" : "; ") + part;
    return all;
}

/// A copy of what `serialize` covers, as another rank would get it.
template <class T>
T sent(const T& value) {
    std::stringbuf bytes;
    boost::archive::binary_oarchive(bytes, boost::archive::no_codecvt) << value;
    T copy;
    boost::archive::binary_iarchive(bytes, boost::archive::no_codecvt) >> copy;
    return copy;
}

class Recorder final : public DocumentSink {
public:
    void document(const Document& document) override {
        const std::string number = std::to_string(before.records + document.place.record);
        std::string text =
            document.id.empty() ? std::string(document.place.source) + ":" + number : std::string(document.id);
        reading.ids.push_back(text);
        char joint = '=';
        for (std::size_t field = 0; field < std::max<std::size_t>(document.field_ends.size(), 1); ++field) {
            if (field > 0) text += " /";
            if (field > 0) joint = ' ';
            for (const std::string_view part : document.texts_of(field)) {
                if (!is_valid_utf8(part)) throw std::logic_error("a field is not UTF-8");
                text += std::exchange(joint, '|') + squeeze(part);
            }
        }
        for (const auto& [keyword, value] : document.keywords)
            text += fmt::format(" {}:{}", schema[schema.texts() + keyword].name, value);
        for (std::size_t i = 0; i < document.numbers.size(); ++i) {
            const Field& field = schema[schema.first_number() + i];
            if (document.numbers[i] != no_value)
                text += fmt::format(" {}:{}", field.name, column_text(field.kind, document.numbers[i]));
        }
        for (const auto& [term, weight] : document.weights) text += fmt::format(" {}^{}", term, weight);
        if (!document.record.empty()) reading.records.emplace_back(document.record);
        reading.documents.push_back(text);
        reading.places.push_back(text_of(document.place));
    }

    void skip(const Place& place, SkipReason reason, std::string_view cause) override {
        reading.skips.push_back((reason.is_error ? "error " : "note ") + text_of(place) + ": " +
                                std::string(reason.name) + ": " + std::string(cause));
    }

    void tally(std::string_view what, std::uint64_t count) override {
        (what.starts_with("keys/") ? reading.key_tallies : reading.tallies)[std::string(what)] += count;
    }

    Schema schema;
    Reading reading;
    GrainExtent before;

private:
    [[nodiscard]] std::string text_of(const Place& place) const {
        return std::string(place.source) + " " + std::to_string(place.record > 0 ? before.records + place.record : 0) +
               " " + std::to_string(place.line > 0 ? before.lines + place.line : 0);
    }
};

}  // namespace

std::string Reading::all_documents() const {
    return joined(documents);
}

std::string Reading::all_skips() const {
    return joined(skips);
}

Reading read_plan(const InputPlan& plan, const ReadSettings& settings) {
    Recorder recorder;
    recorder.schema = schema_of(plan.mapping().options);
    GrainParser parser(settings.options, settings.memory_limit);
    Grain grain;
    for (std::size_t number = 0; number < plan.summaries().size(); ++number) {
        const Unit unit = sent(plan.unit(number));
        const bool is_range = unit.kind == UnitKind::file_start || unit.kind == UnitKind::file_rest;
        if (unit.kind != UnitKind::file_rest) recorder.before = {};
        GrainReader reader(unit, settings.memory_limit);
        for (int grains = 1; reader.next(grain); ++grains, ++recorder.reading.grains) {
            if (is_range && grains > 1) throw std::logic_error("a byte range has two grains");
            grain.layout = sent(grain.layout);
            const GrainExtent extent = parser.parse(grain, recorder);
            if (is_range)
                recorder.before = {recorder.before.records + extent.records, recorder.before.lines + extent.lines};
        }
    }
    return std::move(recorder.reading);
}

Reading read_input(const std::vector<fs::path>& arguments, const ReadSettings& settings) {
    Strings paths;
    for (const fs::path& argument : arguments) paths.push_back(argument.string());
    const IndexSettings index{.store_records = settings.stores_records, .schema = schema_of(settings.options)};
    return read_plan(InputPlan(paths, settings.options, settings.output, settings.grain_bytes, {}, {"", &index}),
                     settings);
}

std::string squeeze(std::string_view text) {
    std::string words;
    for (const char c : ascii::trim(text)) {
        if (!ascii::is_space(c) || words.back() != ' ') words += ascii::is_space(c) ? ' ' : c;
    }
    return words;
}

}  // namespace mpindex::test
