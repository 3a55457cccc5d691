// manifest.json. Each record lists its keys once, in `for_each_key`, for both reading and writing.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "index/count_names.hpp"
#include "index/format.hpp"
#include "index/manifest.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

using Json = nlohmann::json;
using CountsByWords = std::map<std::string, std::uint64_t>;

/// Something that a later release wrote, and that this one would misread.
struct LaterRelease : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Written as text, since many readers of JSON round a number of 64 bits.
struct Checksum {
    std::uint64_t& value;
};

/// JSON that another part of the program understands.
struct Embedded {
    std::string& text;
};

void for_each_key(AnalyzerSettings& analyzer, auto key) {
    key("name", analyzer.name);
    key("stemmer", analyzer.stemmer);
    key("stopwords", analyzer.stopwords);
    key("revision", analyzer.revision);
    key("unicode_version", analyzer.unicode_version);
    key("stemmer_version", analyzer.stemmer_version);
}

void for_each_key(IndexSettings& settings, auto key) {
    key("analyzer", settings.analyzer);
    key("postings", settings.postings);
    key("store", settings.store);
    key("store_records", settings.store_records);
    key("fields", settings.schema);
}

void for_each_key(Field& field, auto key) {
    key("name", field.name);
    key("kind", field.kind);
}

void for_each_key(FieldCounts& counts, auto key) {
    key("documents", counts.documents);
    key("tokens", counts.tokens);
    key("postings", counts.postings);
    key("verbosity", counts.verbosity);
}

void for_each_key(Counts& counts, auto key) {
    key("documents", counts.documents);
    key("empty_documents", counts.empty_documents);
    key("tokens", counts.tokens);
    key("postings", counts.postings);
    key("verbosity", counts.verbosity);
    key("bad_records", counts.bad_records);
    key("skipped", counts.skipped);
    key("tallies", counts.tallies);
    key("fields", counts.fields);
}

void for_each_key(InputInfo& input, auto key) {
    key("names", input.names);
    key("bytes", input.bytes);
    key("root", input.root);
}

void for_each_key(SliceInfo& slice, auto key) {
    key("base", slice.base);
    key("counts", slice.counts);
    key("segments", slice.segments);
    key("deleted", slice.deleted);
    key("deletions_checksum", Checksum{slice.deletions_checksum});
    key("deleted_counts", slice.deleted_counts);
    std::string folder = slice.name();  // for people and other programs
    key("folder", folder);
}

void for_each_key(Manifest& manifest, auto key) {
    key("settings", manifest.settings);
    key("mapping", Embedded{manifest.mapping});
    key("inputs", manifest.inputs);
    key("slices", manifest.slices);
    key("skipped_checksum", Checksum{manifest.skipped_checksum});
}

struct IgnoreKey {
    void operator()(const char* /*key*/, auto&& /*member*/) const {}
};

template <class T>
concept HasKeys = requires(T record) { for_each_key(record, IgnoreKey{}); };

/// Makes JSON of a value. Null stands for a key that is left out.
struct ManifestWriter {
    static Json write(auto& value) { return value; }
    static Json write(PostingsLevel& level) { return name_of(level); }
    static Json write(FieldKind& kind) { return name_of(kind); }
    static Json write(Schema& schema) {
        std::vector<Field> fields = schema.fields();
        return write(fields);
    }
    static Json write(Checksum& checksum) { return fmt::format("{:016x}", checksum.value); }
    static Json write(Embedded& json) { return json.text.empty() ? Json() : Json::parse(json.text); }

    static Json write(CountsByWords& counts) {
        Json object = Json::object();
        for (const auto& [words, count] : counts) object[std::string(stored_name_of(words))] = count;
        return object;
    }

    /// One string, to keep the manifest of a large index short.
    static Json write(SegmentInfo& segment) {
        return fmt::format("{} {} {:016x}", segment.bytes, segment.terms, segment.checksum);
    }

    template <class T>
    static Json write(std::optional<T>& value) {
        return value ? write(*value) : Json();
    }

    template <class T>
    static Json write(std::vector<T>& values) {
        Json list = Json::array();
        for (T& value : values) list.push_back(write(value));
        return list;
    }

    static Json write(HasKeys auto& record) {
        Json object = Json::object();
        for_each_key(record, [&](const char* key, auto&& member) {
            if (Json value = write(member); !value.is_null()) object[key] = std::move(value);
        });
        if constexpr (requires { record.unknown_keys; }) {
            if (!record.unknown_keys.empty()) object.update(Json::parse(record.unknown_keys), true);
        }
        return object;
    }
};

/// Sets a value from JSON, and leaves there only the keys that it does not know.
struct ManifestReader {
    static void read(Json& json, auto& value) { std::exchange(json, {}).get_to(value); }
    static void read(Json& json, Embedded& embedded) { embedded.text = std::exchange(json, {}).dump(); }
    static void read(Json& json, Checksum& checksum) {
        checksum.value = std::strtoull(take_text(json).c_str(), nullptr, 16);
    }

    static void read(Json& json, CountsByWords& counts) {
        for (const auto& [name, count] : std::exchange(json, {}).get<CountsByWords>()) {
            counts[std::string(words_for(name))] += count;
        }
    }

    static void read(Json& json, SegmentInfo& segment) {
        const std::string text = take_text(json);
        char* at = nullptr;
        segment.bytes = std::strtoull(text.c_str(), &at, 10);
        segment.terms = std::strtoull(at, &at, 10);
        segment.checksum = std::strtoull(at, &at, 16);
    }

    static void read(Json& json, PostingsLevel& level) { read_name(json, level, PostingsLevel::positions); }
    static void read(Json& json, FieldKind& kind) { read_name(json, kind, FieldKind::date); }

    static void read(Json& json, Schema& schema) {
        std::vector<Field> fields;
        read(json, fields);
        schema = Schema(fields);
        if (schema.fields() != fields) throw LaterRelease("has its fields in another order");
    }

    template <class T>
    static void read(Json& json, std::optional<T>& value) {
        read(json, value.emplace());
    }

    template <class T>
    static void read(Json& json, std::vector<T>& values) {
        values.clear();
        for (Json& each : json.get_ref<Json::array_t&>()) {
            read(each, values.emplace_back());
            if (!each.is_null()) throw LaterRelease("has " + printable(each.dump()));
        }
        json = nullptr;
    }

    static void read(Json& json, HasKeys auto& record) {
        auto& object = json.get_ref<Json::object_t&>();
        for_each_key(record, [&](const char* key, auto&& member) {
            const auto found = object.find(key);
            if (found == object.end()) return;
            read(found->second, member);
            if (found->second.is_null()) object.erase(found);
        });
        if (object.empty()) {
            json = nullptr;
        } else if constexpr (requires { record.unknown_keys; }) {
            record.unknown_keys = std::exchange(json, {}).dump();
        }
    }

    static std::string take_text(Json& json) { return std::exchange(json, {}).get<std::string>(); }

    template <class Enum>
    static void read_name(Json& json, Enum& value, Enum last) {
        const std::string name = take_text(json);
        for (unsigned number = 0; number <= static_cast<unsigned>(last); ++number) {
            value = static_cast<Enum>(number);
            if (name_of(value) == name) return;
        }
        throw LaterRelease(fmt::format("has the value \"{}\"", printable(name)));
    }
};

/// The manifest's first line, which holds the checksum of all the others.
std::string checksum_line(std::string_view rest) {
    return fmt::format("{{\"checksum\": \"{:016x}\",\n", hash_bytes(rest));
}

}  // namespace

std::string to_text(Manifest manifest) {
    Json json = ManifestWriter::write(manifest);
    json["format_version"] = format_version;
    const std::string rest = json.dump(1, ' ', false, Json::error_handler_t::replace).substr(2) + '\n';
    return checksum_line(rest) + rest;
}

Manifest parse_manifest(std::string_view text, const fs::path& file) {
    if (!text.starts_with(checksum_line(text.substr(text.find('\n') + 1)))) {
        throw CorruptFile(fmt::format(
            "{} is damaged: its checksum does not match; restore it or build again with --overwrite", file.string()));
    }
    try {
        Json json = Json::parse(text);
        if (const std::uint64_t version = json.at("format_version"); version > format_version) {
            throw LaterRelease(fmt::format("has format version {}", version));
        }
        if (const Json required = json.value("required", Json::array()); !required.empty()) {
            throw LaterRelease("requires the feature " + printable(required.front().dump()));
        }
        for (const char* key : {"checksum", "format_version", "required"}) json.erase(key);
        // Version 1 did not say which folder its sources start from.
        for (Json& input : json.emplace("inputs", Json::array()).first.value()) {
            if (input.value("names", Json::array()).size() == 1) input.emplace("root", input["names"][0]);
        }
        Manifest manifest;
        ManifestReader::read(json, manifest);
        return manifest;
    } catch (const LaterRelease& what) {
        throw Error(fmt::format("{} {}, which needs a later mpindex", file.string(), what.what()));
    } catch (const Json::exception& error) {
        throw CorruptFile(fmt::format("{} is not a manifest: {}; restore it or build again with --overwrite",
                                      file.string(), error.what()));
    }
}

void refuse_to_drop(const std::string& unknown_keys, const fs::path& index) {
    if (unknown_keys.empty()) return;
    throw Error(fmt::format("{} holds {} from a later mpindex, which this command would lose; use that mpindex",
                            index.string(), printable(unknown_keys)));
}

}  // namespace mpindex
