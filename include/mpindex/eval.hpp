#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "mpindex/error.hpp"
#include "mpindex/index.hpp"

// Topics, judgments, run files and trec_eval's measures. Every reader takes compressed files and "-" too. It throws
// IoError if it cannot read, and Error with the file, the line and the cause if the file is not what it should be.

namespace mpindex {

/// Terms as indexed, each with a weight above 0.
using TermWeights = std::vector<std::pair<std::string, float>>;

struct Topic {
    std::string id;
    std::string text;                     ///< valid UTF-8; may be empty
    std::optional<TermWeights> vector{};  ///< of a topic in JSON that has one

    bool operator==(const Topic&) const = default;
};

struct TopicFile {
    std::vector<Topic> topics;         ///< in the file's order: at least one, and no id twice
    std::vector<std::string> notices;  ///< to show to the user: bytes that were replaced, ids that were chosen
    std::vector<std::uint64_t> lines;  ///< where each topic starts
};

/// Reads TREC, web-track, NTCIR and CACM markup, JSON, TSV, CSV, `id:query`, `id:priority:query` or `id query`.
/// The text joins the named `fields`, such as "title" and "desc"; without any, it is the title or query. A dotted name
/// goes through objects, lists and tags. In JSON or a table without ids, topics are numbered from 0.
[[nodiscard]] TopicFile read_topics(const std::string& path, std::span<const std::string> fields = {});

/// What a topic asks of an index: its vector, if it has no text or the index holds weights, and else its text.
[[nodiscard]] Query query_of(const Topic& topic, const IndexSettings& index, Syntax syntax = Syntax::plain,
                             bool pretokenized = false);

/// For each topic, the grade of each judged document.
using Qrels = std::map<std::string, std::unordered_map<std::string, int>, std::less<>>;

/// Reads TREC's four columns or BEIR's three.
[[nodiscard]] Qrels read_qrels(const std::string& path);

struct Retrieved {
    std::string id;
    double score = 0;

    bool operator==(const Retrieved&) const = default;
};

struct Run {
    std::string tag;
    /// Each topic's documents, in any order and none twice.
    std::map<std::string, std::vector<Retrieved>, std::less<>> topics;

    bool operator==(const Run&) const = default;
};

/// Reads TREC's six columns, or MS MARCO's topic, document and rank, where the score is minus the rank.
[[nodiscard]] Run read_run(const std::string& path);

/// Throws Error, calling `text` a `what`, if it is empty or holds white space or a control character.
void check_run_field(std::string_view what, std::string_view text);

/// The same for a tag that was given as an option, and so throws UsageError.
void check_run_tag(std::string_view tag);

/// Appends a run's lines for one topic's hits, which come best first. Scores are rounded to four decimals and ties
/// are parted in the sixth, as Anserini does, since evaluators order by score alone.
/// Throws as `check_run_field` for the topic, the tag or an id, and then appends nothing.
void append_run_lines(std::string& out, std::string_view topic, std::span<const Hit> hits, std::string_view tag);

/// A run's lines for one topic, in the order that `evaluate` sees and with every digit of the scores. Throws likewise.
[[nodiscard]] std::string exact_run_lines(std::string_view topic, std::span<const Retrieved> documents,
                                          std::string_view tag);

/// trec_eval's flags.
struct EvalOptions {
    std::vector<std::string> measures;  ///< -m, such as "map", "P.5,10" or "nDCG@10"; "official" if there is none
    bool complete = false;              ///< -c: a judged topic that the run lacks counts, as an empty ranking
    bool judged_only = false;           ///< -J: unjudged documents leave the ranking
    std::uint64_t depth = std::numeric_limits<std::uint64_t>::max();  ///< -M
    int relevance_level = 1;                                          ///< -l: the least grade that is relevant
};

struct Measurement {
    std::string measure;  ///< as trec_eval prints it, such as "P_30"
    std::string topic;    ///< "all" in the summary
    double value = 0;
    std::string text;  ///< the value as trec_eval prints it
};

struct Evaluation {
    std::vector<Measurement> per_topic;
    std::vector<Measurement> summary;
    std::uint64_t judged_topics = 0;
    std::vector<std::string> missing_topics;   ///< judged, but not in the run
    std::vector<std::string> unjudged_topics;  ///< in the run, but not judged
    std::vector<std::string> notices;          ///< to show to the user: signs that the files do not belong together

    /// A measure of the summary. Throws UsageError if it was not asked for.
    [[nodiscard]] double value(std::string_view measure) const;
};

/// Throws UsageError for an unknown measure, and Error if no topic is both in the run and judged.
[[nodiscard]] Evaluation evaluate(const Qrels& qrels, const Run& run, const EvalOptions& options = {});

/// The same as for `read_run(path)`, in less memory: less than the size of the file.
[[nodiscard]] Evaluation evaluate_file(const Qrels& qrels, const std::string& path, const EvalOptions& options = {});

/// To show to the user: which topics are missing or unjudged, and what became of them under those options.
[[nodiscard]] std::vector<std::string> topic_notices(const Evaluation& evaluation, const EvalOptions& options);

/// The lines that trec_eval prints.
[[nodiscard]] std::string format_measurements(std::span<const Measurement> measurements);

}  // namespace mpindex
