#include "mpindex/overlap.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/common_arguments.hpp"
#include "cli/json_text.hpp"
#include "cli/notices.hpp"
#include "cli/query_arguments.hpp"
#include "mpindex/communicator.hpp"
#include "mpindex/output.hpp"

namespace mpindex {
namespace {

JsonAnswer overlap_json(const std::string& qid, const Overlap& overlap, bool has_text) {
    JsonAnswer spans = JsonAnswer::array();
    for (const OverlapSpan& span : overlap.spans) {
        JsonAnswer& object = spans.emplace_back();
        object["start"] = span.start;
        object["end"] = span.end;
        object["words"] = span.words;
        object["documents"] = span.documents;
        object["ids"] = span.ids;
        if (has_text) object["context"] = span.context;
    }
    JsonAnswer answer;
    answer["qid"] = qid;
    answer["words"] = overlap.words;
    answer["covered"] = overlap.covered();
    answer["longest"] = overlap.longest();
    answer["spans"] = std::move(spans);
    return answer;
}

std::string share_text(std::uint64_t part, std::uint64_t whole, std::string_view noun) {
    const double share = whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
    return fmt::format("{} of {} ({:.1f}%)", with_commas(part), counted(whole, noun), 100 * share);
}

class OverlapCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("INDEX", index_, "The index").required();
        arguments.add("FILE", file_.path, "The texts, as topics or one a line; - for standard input").required();
        declare_topic_fields(arguments, file_.topic_fields);
        arguments.add("--min-words", options_.min_words, "The fewest words in a row that count");
        arguments.add("--list", options_.max_ids, "Name the first N documents of each span");
        declare_output(arguments, output_, "the answers");
        declare_threads(arguments, options_.threads);
        arguments.footer(
            "Prints a line of JSON for each text, with the spans: the longest runs of its words that stand in\n"
            "one field of one document. Standard error sums them up.");
    }

    [[nodiscard]] bool is_shared() const override { return true; }

    void run(const Communicator& ranks) override {
        const Index index(index_);
        if (ranks.is_master()) {
            notice_analysis(index);
            out_.emplace(output_, index_, std::vector{file_.path});
        }
        file_.on_note = print_notice;
        options_.watch.on_progress = [this](const Progress& progress) { print_progress(progress); };
        const auto print = [&](const ListedQuery& text, const Overlap& overlap) {
            if (!out_) return;
            out_->write(json_line(overlap_json(text.id, overlap, index.settings().store)));
            if (file_.path == "-" && output_ == "-") out_->flush();
        };
        const OverlapSummary summary = find_overlaps(index, file_, options_, print, ranks);
        if (!out_) return;
        out_->finish();
        print_summary(summary, index.settings().analyzer);
    }

private:
    void print_progress(const Progress& progress) {
        // A program that waits for each answer has no use for it.
        if (progress.seconds < next_seconds_ || (file_.path == "-" && output_ == "-")) return;
        next_seconds_ = progress.seconds + std::clamp(progress.seconds / 4, 2.0, 60.0);
        fmt::print(
            stderr, "compared {}\n",
            progress.total > 0 ? share_text(progress.done, progress.total, "text") : counted(progress.done, "text"));
    }

    void print_summary(const OverlapSummary& summary, const AnalyzerSettings& analyzer) const {
        fmt::print(stderr, "touched {}, with spans of {} or more that cover {}\n",
                   share_text(summary.touched, summary.texts, "text"), counted(options_.min_words, "word"),
                   share_text(summary.covered, summary.words, "word"));
        if (summary.too_short > 0) {
            print_notice(fmt::format("{} had too few words for any span; lower --min-words, or use count --phrase",
                                     counted(summary.too_short, "text")));
        }
        if (analyzer.stemmer != "none" || !analyzer.stopwords.empty()) {
            print_notice("this index stems words or drops stop words, so a span need not be a literal copy");
        }
    }

    std::string index_;
    QueryFile file_;
    OverlapOptions options_;
    std::string output_ = "-";
    std::optional<Output> out_;  // on the master
    double next_seconds_ = 2;
};

}  // namespace

std::unique_ptr<Command> make_overlap_command() {
    return std::make_unique<OverlapCommand>();
}

}  // namespace mpindex
