#include "search/match_walk.hpp"

#include <fmt/core.h>

#include "search/evaluate.hpp"
#include "search/field_values.hpp"
#include "search/index_state.hpp"

namespace mpindex {
namespace {

/// How many of a slice's documents take a few megabytes of its files.
std::uint64_t documents_between_releases(const SliceReader& slice) {
    constexpr std::uint64_t bytes = 16 << 20;
    return 1 + bytes * slice.size() / slice.info().bytes();
}

}  // namespace

void walk_matches(const Index& index, const Query& query, const Scope& scope,
                  const std::function<void(const SliceReader&, std::uint32_t)>& visit) {
    const SliceReader* current = nullptr;
    std::uint64_t next_release = 0;
    const auto take = [&](const SliceReader& slice, const Matches& matches) {
        for (const std::uint32_t document : matches.documents) {
            if (&slice != current || document >= next_release) {
                if (current != nullptr) current->release_pages();
                current = &slice;
                next_release = document + documents_between_releases(slice);
            }
            visit(slice, document);
        }
    };
    index.state().with_plan(
        query, scope, [&](const Plan& plan, Accumulators& accumulators) { for_each_match(plan, accumulators, take); });
    for (const SliceReader& slice : index.state().reader.slices_in(scope.slices)) slice.release_pages();
}

MatchReader::MatchReader(const Index& index, const MatchParts& parts) : settings_(index.settings()), parts_(parts) {
    if (!parts.record || settings_.store_records) return;
    throw Error(
        fmt::format("{} holds no records; name the files that it was built from with --corpus, or build it "
                    "with --store-records",
                    index.folder()));
}

Match MatchReader::read(const SliceReader& slice, std::uint32_t document) {
    if (&slice != slice_ || !names_.reaches(document)) {
        const bool is_whole = parts_.fields || parts_.record;
        contents_.reset();
        stats_.clear();
        block_ =
            slice.documents().block_of(document, is_whole ? DocumentTable::Parts::whole : DocumentTable::Parts::rows);
        if (is_whole) contents_.emplace(block_, settings_);
        names_.open(block_);
        slice_ = &slice;
    }
    const NameCursor& name = names_.seek(document);
    Match match{slice.info().base + document, names_.id(), name.source(), name.record()};
    if (!contents_) return match;
    const Content row = contents_->row(document - block_.first_document);
    if (parts_.fields) match.fields = fields_ = field_values(row, settings_);
    if (parts_.record) match.record = row.record;
    return match;
}

std::span<const DocumentStats> MatchReader::stats() {
    if (stats_.empty()) {
        block_.for_each_stats([&](std::uint32_t, std::span<const DocumentStats> row) { stats_.append_range(row); });
    }
    return std::span(stats_).subspan((names_.document() - block_.first_document) * block_.text_fields,
                                     block_.text_fields);
}

void visit_matches(const Index& index, const Query& query, const std::function<void(const Match&)>& visit,
                   const MatchParts& parts, const Scope& scope) {
    MatchReader rows(index, parts);
    walk_matches(index, query, scope,
                 [&](const SliceReader& slice, std::uint32_t document) { visit(rows.read(slice, document)); });
}

}  // namespace mpindex
