#include "base/meter.hpp"
#include "batch/slice_sharing.hpp"
#include "mpindex/selection.hpp"
#include "search/index_state.hpp"
#include "selection/original_records.hpp"

namespace mpindex {
namespace {

/// Makes the text of one slice after another. Any number of threads may use it.
class SlicePrinter {
public:
    SlicePrinter(const Index& index, const Query& query, const MatchOptions& options, const MatchPrinter& print)
        : index_(index), query_(query), options_(options), print_(print), parts_(options.parts) {
        if (options.corpus.empty()) return;
        if (!parts_.record) throw UsageError("--corpus needs --records");
        parts_.record = false;
        const Manifest& manifest = index.state().reader.manifest();
        folders_.emplace(options.corpus, manifest.inputs.empty() ? "" : manifest.inputs[0].root);
        mapping_ = rereading_mapping(options.input, {manifest.mapping, &manifest.settings});
    }

    void print(std::size_t slice, const batch::Emit& emit) const {
        constexpr std::size_t piece_bytes = 64 << 10;
        const Meter meter(Watch{.stop = options_.watch.stop});
        std::string text;
        visit_slice(slice, [&](const Match& match) {
            meter.check();
            print_(match, text);
            if (text.size() >= piece_bytes) emit(std::exchange(text, {}));
        });
        if (!text.empty()) emit(std::move(text));
    }

private:
    void visit_slice(std::size_t slice, const std::function<void(const Match&)>& visit) const {
        const IndexReader& reader = index_.state().reader;
        SliceRange slices{slice, slice + 1};
        DocumentRange wanted{0, UINT64_MAX};
        if (folders_) {
            wanted = trapped([&] { return documents_of_files_in(reader, slice); });
            if (wanted.begin == wanted.end) return;
            while (slices.end < reader.slices().size() && reader.slices()[slices.end].info().base < wanted.end)
                ++slices.end;
        }
        Scope scope = options_.scope;
        scope.slices.first = std::max(slices.first, scope.slices.first);
        scope.slices.end = std::max(scope.slices.first, std::min(slices.end, scope.slices.end));
        if (!folders_) return visit_matches(index_, query_, visit, parts_, scope);

        MatchReader rows(index_, parts_);
        OriginalRecords originals(index_, *folders_, mapping_);
        walk_matches(index_, query_, scope, [&](const SliceReader& holder, std::uint32_t document) {
            const DocumentNumber number = holder.info().base + document;
            if (number < wanted.begin || number >= wanted.end) return;
            Match match = rows.read(holder, document);
            originals.read(holder, match, rows, [&](std::string_view record) {
                match.record = record;
                visit(match);
            });
        });
    }

    const Index& index_;
    const Query& query_;
    const MatchOptions& options_;
    const MatchPrinter& print_;
    MatchParts parts_;  // those that come from the index
    std::optional<CorpusFolders> folders_;
    Mapping mapping_;
};

}  // namespace

void print_matches(const Index& index, const Query& query, const MatchOptions& options, const MatchPrinter& print,
                   const std::function<void(std::string_view)>& write, const Communicator& ranks) {
    std::optional<SlicePrinter> printer;
    (void)consult(
        ranks,
        [&] {
            printer.emplace(index, query, options, print);
            return std::string();
        },
        [](const std::vector<std::string>&) { return std::string(); });
    Meter meter(options.watch);
    std::uint64_t bytes = 0;
    batch::stream_slices(
        index, {ranks, options.threads},
        [&](SliceRange one, const batch::Emit& emit) { printer->print(one.first, emit); },
        [&](std::string_view text) {
            write(text);
            meter.report("matching", bytes += text.size(), 0);
        });
}

}  // namespace mpindex
