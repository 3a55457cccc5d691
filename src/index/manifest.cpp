#include "index/manifest.hpp"

#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>
#include <nlohmann/json.hpp>

#include "base/buffer.hpp"
#include "base/hash.hpp"
#include "index/format.hpp"
#include "mpindex/error.hpp"

namespace mpindex {

using Json = nlohmann::json;

NLOHMANN_JSON_SERIALIZE_ENUM(PostingsLevel, {{PostingsLevel::docs, name_of(PostingsLevel::docs)},
                                             {PostingsLevel::freqs, name_of(PostingsLevel::freqs)},
                                             {PostingsLevel::positions, name_of(PostingsLevel::positions)}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AnalyzerSettings, name, stemmer, stopwords, revision, unicode_version,
                                   stemmer_version)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IndexSettings, analyzer, postings, store)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counts, documents, empty_documents, tokens, postings, verbosity, bad_records,
                                   skipped, tallies)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputInfo, names, bytes)

// A segment is a row of three numbers, to keep the manifest of a large index short.
void to_json(Json& json, const SegmentInfo& segment) {
    json = fmt::format("{} {} {:016x}", segment.bytes, segment.terms, segment.checksum);
}

void from_json(const Json& json, SegmentInfo& segment) {
    char* at = nullptr;
    segment.bytes = std::strtoull(json.get_ref<const std::string&>().c_str(), &at, 10);
    segment.terms = std::strtoull(at, &at, 10);
    segment.checksum = std::strtoull(at, &at, 16);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SliceInfo, base, counts, segments, deleted, deletions_checksum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest, settings, inputs, slices, skipped_checksum)

namespace {

/// These are written as text, since many readers of JSON round a number of 64 bits.
void for_each_checksum(Json& manifest, void (*convert)(Json&)) {
    convert(manifest.at("skipped_checksum"));
    for (Json& slice : manifest.at("slices")) convert(slice.at("deletions_checksum"));
}

/// The manifest's first line, which holds the checksum of all the others.
std::string checksum_line(std::string_view rest) {
    return fmt::format("{{\"checksum\": \"{:016x}\",\n", hash_bytes(rest));
}

}  // namespace

Counts& Counts::operator+=(const Counts& other) {
    documents += other.documents;
    empty_documents += other.empty_documents;
    tokens += other.tokens;
    postings += other.postings;
    verbosity += other.verbosity;
    bad_records += other.bad_records;
    for (const auto& [reason, count] : other.skipped) skipped[reason] += count;
    for (const auto& [what, count] : other.tallies) tallies[what] += count;
    return *this;
}

std::uint64_t Counts::skipped_records() const {
    std::uint64_t total = 0;
    for (const auto& [reason, count] : skipped) total += count;
    return total;
}

std::string SliceInfo::name() const {
    std::string checksums;
    for (const SegmentInfo& segment : segments) checksums += bytes_of(segment.checksum);
    return fmt::format("slice-{:016x}", hash_bytes(checksums));
}

std::string SliceInfo::deletions_name() const {
    return fmt::format("deleted-{:016x}", deletions_checksum);
}

std::uint64_t SliceInfo::bytes() const {
    std::uint64_t total = deleted > 0 ? (counts.documents + 7) / 8 : 0;
    for (const SegmentInfo& segment : segments) total += segment.bytes;
    return total;
}

std::string segment_name(std::uint32_t range) {
    return fmt::format("segment-{:03}", range);
}

Counts Manifest::totals() const {
    Counts total;
    for (const SliceInfo& slice : slices) total += slice.counts;
    return total;
}

std::vector<std::pair<const SliceInfo*, std::uint32_t>> Manifest::segments() const {
    std::vector<std::pair<const SliceInfo*, std::uint32_t>> all;
    for (const SliceInfo& slice : slices) {
        for (std::uint32_t range = 0; range < slice.segments.size(); ++range) all.emplace_back(&slice, range);
    }
    return all;
}

void Manifest::assign_bases(std::uint64_t first_base) {
    for (SliceInfo& slice : slices) {
        slice.base = first_base;
        first_base += slice.counts.documents;
    }
}

std::string to_text(const Manifest& manifest) {
    Json json = manifest;
    json["format_version"] = format_version;
    for (std::size_t i = 0; i < manifest.slices.size(); ++i) json["slices"][i]["folder"] = manifest.slices[i].name();
    for_each_checksum(json, [](Json& each) { each = fmt::format("{:016x}", each.get<std::uint64_t>()); });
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
        if (const std::uint32_t version = json.at("format_version"); version != format_version) {
            throw Error(fmt::format("{} has format version {}, which needs a later mpindex", file.string(), version));
        }
        for_each_checksum(json, [](Json& each) { each = std::strtoull(each.get<std::string>().c_str(), nullptr, 16); });
        return json.get<Manifest>();
    } catch (const Json::exception& error) {
        throw CorruptFile(fmt::format("{} is not a manifest: {}; restore it or build again with --overwrite",
                                      file.string(), error.what()));
    }
}

Manifest read_manifest(const fs::path& index) {
    const fs::path file = index / manifest_name;
    if (fs::exists(file)) return parse_manifest(read_file(file), file);
    if (fs::exists(index / resume_name)) {
        throw Error(fmt::format("{} is unfinished; run the same build command again to resume it", index.string()));
    }
    throw Error(fmt::format("{} is not an index: {}; make one with `mpindex build`", index.string(),
                            fs::exists(index) ? "it has no manifest.json" : "it does not exist"));
}

void refuse_to_replace_index_file(const fs::path& output, const fs::path& index) {
    boost::system::error_code absent;
    const fs::path file = fs::weakly_canonical(fs::absolute(output), absent);
    if (absent) return;
    const fs::path folder = file.parent_path();
    const bool is_record =
        file.filename() == manifest_name || file.filename() == skipped_name || file.filename() == build_log_name;
    const bool is_in_slice = folder.filename().string().starts_with("slice-");
    if ((is_record && fs::equivalent(folder, index, absent)) ||
        (is_in_slice && fs::equivalent(folder.parent_path(), index, absent))) {
        throw UsageError(fmt::format("-o {} would replace a part of the index; name another file", output.string()));
    }
}

std::string_view name_of(PostingsLevel level) {
    constexpr std::array names{"docs", "freqs", "positions"};
    return names[static_cast<std::size_t>(level)];
}

}  // namespace mpindex
