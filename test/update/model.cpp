#include <fmt/core.h>

#include <boost/filesystem/operations.hpp>
#include <csignal>
#include <set>

#include "base/host.hpp"
#include "index/index_reader.hpp"
#include "mpindex/export.hpp"
#include "mpindex/index.hpp"
#include "oracle/naive_index.hpp"
#include "support/program.hpp"

using namespace mpindex;

namespace {

const std::vector<Query> word_queries{{"everywhere heron w13 слово"}, {"+everywhere -w"}, {"NOT heron"}, {"w1*"}};
const std::vector<Query> phrase_queries{{"everywhere w", Syntax::phrase}, {"\"heron w\"~3"}};
const std::vector<Query> value_queries{{"+everywhere +language:en"}, {"heron tags:w score:[-20 TO 30] time:<1980"}};

/// What the policy leaves of a corpus in which ids repeat.
test::Corpus without_repeats(test::Corpus corpus, Duplicates policy) {
    if (policy == Duplicates::last) std::ranges::reverse(corpus);
    std::set<std::string> seen;
    std::erase_if(corpus, [&](const test::Record& record) { return !seen.insert(record.id).second; });
    if (policy == Duplicates::last) std::ranges::reverse(corpus);
    return corpus;
}

/// A command, and what it does to the documents once it commits.
struct Change {
    test::Words command;
    std::uint64_t io_steps = 0;  ///< about how many it takes
    test::Corpus added;
    Duplicates policy = Duplicates::first;
    std::set<std::string> deleted;

    [[nodiscard]] test::Corpus applied_to(test::Corpus corpus) const {
        std::erase_if(corpus, [&](const test::Record& record) { return deleted.contains(record.id); });
        corpus.insert(corpus.end(), added.begin(), added.end());
        return without_repeats(std::move(corpus), policy);
    }
};

/// An index that the program changes, beside the documents that it should hold.
class History {
public:
    explicit History(unsigned round)
        : random_(round),
          shape_(std::array{test::Shape::flat, test::Shape::fields, test::Shape::weights, test::Shape::fields,
                            test::Shape::flat}[round % 5]),
          documents_(test::random_corpus(random_, shape_, 150)) {
        options_.input = test::keys_of(shape_);
        options_.store = random_.one_in(2);
        options_.store_records = round % 2 == 1;
        options_.postings = std::array{PostingsLevel::positions, PostingsLevel::positions, PostingsLevel::freqs,
                                       PostingsLevel::docs}[round % 4];
        if (shape_ == test::Shape::weights) options_.postings = PostingsLevel::freqs;
        options_.partitions = random_.pick(std::array{1U, 4U, 16U});
        options_.overwrite = true;
        index_ = test::build_corpus(dir_, documents_, options_);
    }

    /// Runs a new change or one that a kill undid, and may kill it. Says how it ended.
    std::string step() {
        const bool resumes = !undone_.empty() && random_.one_in(2);
        const Change change = resumes ? take_undone() : random_change();
        const std::uint64_t fatal_step = random_.one_in(3) ? 0 : 1 + random_.below(change.io_steps);
        const std::string old_commit = read_file(fs::path(index_) / manifest_name);
        const test::Outcome outcome =
            test::run_mpindex(change.command, test::with_fault(test::Fault::kill, fatal_step));
        CAPTURE(change.command, resumes, fatal_step, outcome.err);
        const bool is_killed = outcome.err.ends_with("[fault]\n");
        REQUIRE(outcome.status == (is_killed ? 128 + SIGKILL : 0));

        const bool is_undone = is_killed && read_file(fs::path(index_) / manifest_name) == old_commit;
        if (is_undone) {
            undone_.push_back(change);
        } else {
            documents_ = change.applied_to(documents_);
        }
        check_against_fresh_build();
        return change.command[0] + (is_undone ? " killed before its commit" : is_killed ? " killed after it" : " done");
    }

    void finish() {
        compact_index(index_);
        CHECK(Index(index_).stats().deleted == 0);
        check_against_fresh_build();
    }

private:
    Change take_undone() {
        std::swap(undone_[random_.below(undone_.size())], undone_.back());
        Change change = std::move(undone_.back());
        undone_.pop_back();
        return change;
    }

    Change random_change() {
        const std::uint64_t kind = random_.below(5);
        if (kind == 0) return {{"compact", index_}, 28};
        if (kind == 1) return random_deletion();

        const std::string name = fmt::format("s{}-", ++batches_);
        Change change{.io_steps = 80, .added = test::random_corpus(random_, shape_, 1 + random_.below(100), name)};
        for (test::Record& record : change.added) {
            if (random_.one_in(10)) record.id = random_.pick(random_.one_in(2) ? documents_ : change.added).id;
        }
        change.policy = random_.one_in(2) ? Duplicates::first : Duplicates::last;
        if (kind == 2) {
            change.command = {"merge", index_, index_to_merge(name, change), "-o", index_, "--overwrite"};
        } else {
            const fs::path input = dir_.write(name + ".jsonl", test::to_jsonl(change.added));
            change.command = {"add", index_, input.string(), "--slice-size", random_.one_in(2) ? "8K" : "1G"};
        }
        change.command.insert(change.command.end(),
                              {"--duplicates", change.policy == Duplicates::first ? "first" : "last"});
        return change;
    }

    Change random_deletion() {
        Change change{{"delete", index_, "absent", "--ignore-missing"}, 20};
        for (const test::Record& record : documents_) {
            if (random_.one_in(5)) change.deleted.insert(record.id);
        }
        change.command.insert(change.command.end(), change.deleted.begin(), change.deleted.end());
        return change;
    }

    /// It holds the change's documents, and a deleted one that must not replace its namesake.
    std::string index_to_merge(const std::string& name, const Change& change) {
        test::Corpus corpus = without_repeats(change.added, change.policy);
        const std::string id = random_.pick(documents_).id;
        const bool is_new = std::ranges::count(corpus, id, &test::Record::id) == 0;
        if (is_new) corpus.emplace_back(random_.pick(documents_)).id = id;
        std::string other = test::build_corpus(dir_, corpus, options_, name);
        if (is_new) delete_documents(other, {id});
        return other;
    }

    [[nodiscard]] std::string exported(const std::string& index, ExportFormat format) const {
        const std::string out = (dir_.path() / "export").string();
        export_index(index, format, out);
        if (format != ExportFormat::pisa) return read_file(out);
        std::string files;
        for (const char* suffix : {".docs", ".freqs", ".sizes", ".terms", ".documents"})
            files += read_file(out + suffix);
        return files;
    }

    /// Without the documents' numbers, which count the deleted ones.
    static std::vector<Hit> ranked(const Index& index, const Query& query, const SearchOptions& options) {
        std::vector<Hit> hits = index.search(query, options);
        for (Hit& hit : hits) hit.document = 0;
        return hits;
    }

    static std::string term_counts(const Index& index) {
        std::string lines;
        index.terms("", [&](const TermCounts& each) {
            lines += fmt::format("{} {} {}\n", each.term, each.documents, each.occurrences);
        });
        return lines;
    }

    // Comparisons are in parentheses, so that a failure does not print whole indexes.
    void check_against_fresh_build() const {
        CHECK(verify_index(index_).documents == documents_.size());
        test::check_against_naive_index(index_, documents_);
        const std::string fresh = test::build_corpus(dir_, documents_, options_, "fresh");

        const Index found(index_);
        const Index expected(fresh);
        std::vector<Query> queries = word_queries;
        if (options_.postings == PostingsLevel::positions) std::ranges::copy(phrase_queries, back_inserter(queries));
        if (shape_ != test::Shape::flat) std::ranges::copy(value_queries, back_inserter(queries));
        for (const Query& query : queries) {
            CAPTURE(query.text);
            CHECK((found.count(query) == expected.count(query)));
            CHECK((found.count(query, SIZE_MAX) == expected.count(query, SIZE_MAX)));
            for (const std::string& model : model_names()) {
                CAPTURE(model);
                for (const std::size_t k : {3, 10'000}) {
                    CHECK((ranked(found, query, {k, {model}}) == ranked(expected, query, {k, {model}})));
                }
            }
        }
        if (options_.postings != PostingsLevel::docs && shape_ != test::Shape::fields) {
            for (const ExportFormat format : {ExportFormat::hadoop, ExportFormat::ciff, ExportFormat::pisa}) {
                CHECK((exported(index_, format) == exported(fresh, format)));
            }
        }
        CHECK((term_counts(found) == term_counts(expected)));
        Counts counts = IndexReader(index_).live_totals();
        counts.skipped.clear();
        counts.tallies = read_manifest(fresh).totals().tallies;
        CHECK(counts == read_manifest(fresh).totals());
    }

    test::Random random_;
    test::Shape shape_;
    test::TempDir dir_;
    BuildOptions options_;
    test::Corpus documents_;
    std::string index_;
    std::vector<Change> undone_;
    unsigned batches_ = 0;
};

}  // namespace

// MPINDEX_MODEL_ROUNDS=300 makes this the long test.
TEST_CASE("after any series of changes and kills an index holds what a fresh build of the survivors would", "[model]") {
    std::map<std::string, int> endings;
    for (unsigned round = 0; round < environment_number("MPINDEX_MODEL_ROUNDS").value_or(5); ++round) {
        History history(round);
        for (int step = 0; step < 12; ++step) {
            CAPTURE(step);
            ++endings[history.step()];
        }
        history.finish();
    }
    for (const auto& [ending, count] : endings) fmt::print("{:5} {}\n", count, ending);
    CHECK(std::ranges::any_of(endings, [](const auto& each) { return each.first.ends_with("before its commit"); }));
}
