// Builds each corpus with three classic strategies and with the product, checks that all four give the same postings,
// and prints a table of their times and volumes.

#include <boost/filesystem/operations.hpp>
#include <cmath>

#include "comm/task_farm.hpp"
#include "index/index_reader.hpp"
#include "index/postings_cursor.hpp"
#include "mpindex/build.hpp"
#include "pipeline/timeline.hpp"
#include "strategies/mappers.hpp"
#include "study.hpp"

namespace mpindex::bench {
namespace {

/// One rank's part in a job.
struct Effort {
    double map_seconds = 0;
    double reduce_seconds = 0;
    std::uint64_t map_output = 0;
    std::array<SegmentInfo, max_ranges> segments{};
};

/// On the master.
struct Outcome {
    std::vector<Effort> efforts;
    double seconds = 0;
};

bool have_same_postings(const SegmentFile& one, const SegmentFile& other) {
    TermCursor left(one, PostingsLevel::freqs);
    TermCursor right(other, PostingsLevel::freqs);
    while (left.next()) {
        if (!right.next() || left.term() != right.term() || left.info().documents != right.info().documents)
            return false;
        PostingsCursor first(left.info());
        PostingsCursor second(right.info());
        for (std::uint32_t block = 0; block < first.blocks(); ++block) {
            first.load_block(block);
            second.load_block(block);
            if (!std::ranges::equal(first.documents(), second.documents()) ||
                !std::equal(first.frequencies(), first.frequencies() + first.documents().size(), second.frequencies()))
                return false;
        }
    }
    return !right.next();
}

class Comparison {
public:
    Comparison(const Communicator& ranks, const fs::path& work, std::string corpus)
        : ranks_(ranks), work_(work), index_(work / "index"), corpus_(std::move(corpus)) {}

    /// Comes first: its postings are the ones to match, and its term ranges the ones to use.
    void run_product() {
        report("per posting list (mpindex)", [&] { return build_with_product(); });
    }

    template <std::derived_from<Mapper> Strategy>
    void run_classic(const char* name) {
        report(name, [&] { return build_with<Strategy>(name); });
    }

private:
    Outcome build_with_product() {
        BuildOptions options;
        options.inputs = {corpus_};
        options.postings = PostingsLevel::freqs;
        options.overwrite = true;
        options.threads = 1;
        const JobSummary summary = build_index(index_.string(), options, ranks_);
        manifest_ = read_manifest(index_);
        if (summary.slices != 1) throw UsageError(corpus_ + " is more than one slice; give a part of it");
        if (summary.slices_kept > 0) return {{}, HUGE_VAL};  // it only resumed an earlier run
        Outcome outcome{{}, summary.seconds};
        const BuildLog log = log_of(index_);
        for (const RankLog& rank : log.ranks) {
            outcome.efforts.push_back({seconds_in(rank, {Activity::read, Activity::parse, Activity::exchange}),
                                       seconds_in(rank, {Activity::merge, Activity::write}), rank.parcel_bytes});
        }
        return outcome;
    }

    template <class Strategy>
    Outcome build_with(const char* name) {
        const Timeline clock;
        Exchange exchange(ranks_, std::uint64_t{64} << 20);
        Shuffle shuffle(ranks_, exchange, ranges());
        TermTable terms(manifest_.settings.analyzer, std::size_t{1} << 22);
        Strategy mapper({terms, shuffle, work_});
        Effort effort;
        exchange.run([&](int from, Bytes message) { shuffle.receive(from, std::move(message)); },
                     [&] { effort = map_and_reduce(terms, mapper, shuffle); });
        Outcome outcome;
        (void)consult(
            ranks_, [&] { return std::string(bytes_of(effort)); },
            [&](const std::vector<std::string>& reports) {
                outcome.seconds = clock.seconds();
                for (const std::string& report : reports) outcome.efforts.push_back(load<Effort>(report.data()));
                check_postings(name, outcome.efforts);
                return "";
            });
        return outcome;
    }

    [[nodiscard]] std::uint32_t ranges() const {
        return static_cast<std::uint32_t>(manifest_.slices[0].segments.size());
    }

    /// Each rank takes an equal stretch of the input. Returns the number of its documents.
    std::uint32_t map_share(TermTable& terms, Mapper& mapper) const {
        const InputPlan plan({corpus_}, {}, index_);
        PieceScanner scanner(manifest_.settings.analyzer);
        Buffer<std::uint32_t> tokens;
        std::uint32_t documents = 0;
        DocumentFeed feed(plan, [&](const Document& document) {
            tokens.clear();
            for (std::string_view text : document.fields) {
                while (!text.empty()) {
                    const PieceBatch pieces = scanner.scan(text);
                    auto end = static_cast<std::uint32_t>(pieces.count);
                    terms.append_tokens(pieces, {&end, 1}, tokens);
                }
            }
            tokens.set_end(std::remove(tokens.begin(), tokens.end(), TermTable::gap));
            mapper.map(documents++, tokens);
        });
        const auto first_of = [&](int rank) { return plan.summaries().size() * rank / ranks_.size(); };
        for (auto unit = first_of(ranks_.rank()); unit < first_of(ranks_.rank() + 1); ++unit) feed.read(unit);
        return documents;
    }

    Effort map_and_reduce(TermTable& terms, Mapper& mapper, Shuffle& shuffle) const {
        const Timeline clock;
        const std::uint32_t documents = map_share(terms, mapper);
        const double mapped = clock.seconds();
        mapper.finish();
        const double merging = clock.seconds() - mapped;
        shuffle.end_map(documents);
        Effort effort{clock.seconds() - merging, merging, mapper.output_bytes()};
        shuffle.wait_for_mappers();
        const double shuffled = clock.seconds();
        for (std::uint32_t range = ranks_.rank(); range < ranges(); range += ranks_.size()) {
            effort.segments[range] = shuffle.reduce(range, work_ / segment_name(range));
        }
        effort.reduce_seconds += clock.seconds() - shuffled;
        return effort;
    }

    void check_postings(const char* name, const std::vector<Effort>& efforts) const {
        const IndexReader product(index_);
        for (std::uint32_t range = 0; range < ranges(); ++range) {
            const SegmentFile segment(work_ / segment_name(range), efforts[range % efforts.size()].segments[range]);
            if (!have_same_postings(segment, product.slices()[0].segments()[range])) {
                throw Error(fmt::format("{} gives other postings than mpindex in {}", name, segment.path().string()));
            }
            fs::remove(segment.path());
        }
    }

    /// Prints the quickest of three runs.
    void report(const char* name, const std::function<Outcome()>& build) const {
        const std::array runs{build(), build(), build()};
        const auto& [efforts, seconds] = *std::ranges::min_element(runs, {}, &Outcome::seconds);
        if (!ranks_.is_master()) return;
        Effort sum;
        for (const Effort& each : efforts) {
            sum.map_seconds += each.map_seconds;
            sum.reduce_seconds += each.reduce_seconds;
            sum.map_output += each.map_output;
        }
        fmt::print("| {}, {:.0f} MB | {} | {:.2f} | {:.2f} | {:.2f} | {:.1f} |\n", manifest_.inputs[0].names[0],
                   static_cast<double>(manifest_.inputs[0].bytes) / 1e6, name, sum.map_seconds / ranks_.size(),
                   sum.reduce_seconds / ranks_.size(), seconds, static_cast<double>(sum.map_output) / 1e6);
    }

    const Communicator& ranks_;
    fs::path work_;
    fs::path index_;
    std::string corpus_;
    Manifest manifest_;
};

void compare_strategies(const Arguments& arguments, const Communicator& ranks) {
    if (arguments.size() < 2) throw UsageError("usage: bench_strategies WORK_FOLDER CORPUS...");
    if (ranks.is_master()) {
        fmt::print(
            "| Corpus | Strategy | Map s | Reduce s | Total s | Map output MB |\n"
            "| --- | --- | --: | --: | --: | --: |\n");
    }
    for (const std::string& corpus : std::span(arguments).subspan(1)) {
        Comparison comparison(ranks, arguments[0], corpus);
        comparison.run_product();
        comparison.run_classic<BlockedSort>("blocked sort-based");
        comparison.run_classic<PerTerm>("per term");
        comparison.run_classic<PerToken>("per token");
    }
    if (ranks.is_master()) fmt::print("\nAll four give the same postings. Ranks: {}.\n", ranks.size());
}

}  // namespace
}  // namespace mpindex::bench

int main(int count, char** words) {
    return mpindex::bench::run_main(count, words, mpindex::bench::compare_strategies);
}
