// Each rounding is where Anserini has it, so that the two give the same runs.

#include "mpindex/feedback.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_map>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "mpindex/term_counts.hpp"
#include "search/index_state.hpp"
#include "search/text_terms.hpp"

namespace mpindex {
namespace {

using FeedbackTerm = std::pair<std::string, float>;
using FeedbackTerms = std::vector<FeedbackTerm>;

void sort_heaviest_first(FeedbackTerms& terms) {
    std::ranges::sort(terms, [](const FeedbackTerm& a, const FeedbackTerm& b) {
        return std::tie(b.second, a.first) < std::tie(a.second, b.first);
    });
}

/// RM3 scales weights to a sum of 1, and Rocchio to a length of 1.
class WeightNorm {
public:
    explicit WeightNorm(FeedbackMethod method) : squares_(method == FeedbackMethod::rocchio) {}

    void add(double weight) { sum_ += squares_ ? weight * weight : weight; }
    void add(const FeedbackTerms& terms) {
        for (const auto& [term, weight] : terms) add(weight);
    }
    void add(const QueryNode& node) {
        if (node.role == ClauseRole::excluded) return;
        if (node.kind != QueryNode::Kind::group) add(node.weight);
        for (const QueryNode& clause : node.clauses) add(clause);
    }

    [[nodiscard]] double value() const { return squares_ ? std::sqrt(sum_) : sum_; }

private:
    bool squares_;
    double sum_ = 0;
};

template <class Weights>
double norm_of(const Weights& weights, FeedbackMethod method) {
    WeightNorm norm(method);
    norm.add(weights);
    return norm.value();
}

bool suits_english_feedback(std::string_view term, FeedbackMethod method) {
    const auto is_plain = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); };
    if (method == FeedbackMethod::rm3 && !std::ranges::all_of(term, is_plain)) return false;
    const std::size_t characters = term.size() - std::ranges::count_if(term, is_continuation_byte);
    return characters >= 2 && characters <= 20;
}

class TermChooser {
public:
    TermChooser(const Index& index, const Feedback& feedback, const Scope& scope)
        : index_(index), feedback_(feedback), field_weights_(index.state().weights_of(scope)) {}

    /// Heaviest first, and not yet scaled.
    FeedbackTerms choose(std::span<const Hit> best, Analyzer& analyzer) {
        const bool is_rm3 = feedback_.method == FeedbackMethod::rm3;
        std::unordered_map<std::string, float> sums;
        for (const Hit& hit : best) {
            const FeedbackTerms terms = terms_of(hit.document, is_rm3 ? feedback_.terms : UINT64_MAX, analyzer);
            const auto norm = static_cast<float>(norm_of(terms, feedback_.method));
            for (const auto& [term, frequency] : terms) {
                sums[term] += frequency / norm * (is_rm3 ? std::max(hit.score, 0.0F) : 1);
            }
        }
        FeedbackTerms chosen;
        for (const auto& [term, sum] : sums) {
            if (sum > 0) chosen.emplace_back(term, is_rm3 ? sum : sum / static_cast<float>(best.size()));
        }
        sort_heaviest_first(chosen);
        chosen.resize(std::min<std::uint64_t>(chosen.size(), feedback_.terms));
        return chosen;
    }

private:
    /// A document's most frequent terms that can serve. Asking in that order spares most look-ups.
    FeedbackTerms terms_of(DocumentNumber document, std::uint64_t limit, Analyzer& analyzer) {
        const std::vector<FieldValues> fields = index_.fields(document);
        TermFrequencies frequencies;
        for (std::size_t field = 0; field < field_weights_.size(); ++field) {
            if (field_weights_[field] == 0) continue;
            for (const std::string& text : fields[field].values) add_terms_of(text, analyzer, frequencies);
        }
        FeedbackTerms all(frequencies.begin(), frequencies.end());
        sort_heaviest_first(all);
        const bool is_english = index_.settings().analyzer.name == "english";
        FeedbackTerms kept;
        for (FeedbackTerm& each : all) {
            if (kept.size() == limit) break;
            if (is_english && !suits_english_feedback(each.first, feedback_.method)) continue;
            const auto [known, is_new] = is_common_.try_emplace(each.first);
            if (is_new) known->second = is_common(each.first);
            if (!known->second) kept.push_back(std::move(each));
        }
        return kept;
    }

    [[nodiscard]] bool is_common(const std::string& term) const {
        constexpr float greatest_share = 0.1F;
        for (std::uint32_t field = 0; field < field_weights_.size(); ++field) {
            if (field_weights_[field] == 0) continue;
            const auto documents = static_cast<float>(index_.state().totals.of_field(field).documents);
            const TermCounts counts = count_term(index_, term, index_.settings().schema[field].name);
            if (static_cast<float>(counts.documents) / documents > greatest_share) return true;
        }
        return false;
    }

    const Index& index_;
    const Feedback& feedback_;
    FieldWeights field_weights_;
    std::unordered_map<std::string, bool> is_common_;
};

}  // namespace

std::string describe(const Feedback& feedback) {
    if (feedback.method == FeedbackMethod::none) return "none";
    return fmt::format("{} ({}, {}, original weight {})", feedback.method == FeedbackMethod::rm3 ? "rm3" : "rocchio",
                       counted(feedback.documents, "document"), counted(feedback.terms, "term"),
                       feedback.original_weight);
}

void check_feedback(const Index& index, const Feedback& feedback) {
    if (feedback.method == FeedbackMethod::none) {
        if (feedback == Feedback()) return;
        throw UsageError("--fb-docs, --fb-terms and --original-weight need --feedback rm3 or rocchio");
    }
    if (feedback.documents == 0) throw UsageError("--fb-docs must be at least 1");
    if (feedback.terms == 0 || feedback.terms > max_query_terms) {
        throw UsageError(fmt::format("--fb-terms must be between 1 and {}", with_commas(max_query_terms)));
    }
    if (!(feedback.original_weight >= 0 && feedback.original_weight <= 1)) {
        throw UsageError("--original-weight must be between 0 and 1");
    }
    if (index.settings().schema.has_weights()) {
        throw Error(fmt::format("{} holds weights, and feedback takes its terms from text", index.folder()));
    }
    if (!index.settings().store) {
        throw Error(fmt::format("{} holds no text for --feedback; build it with --store", index.folder()));
    }
}

Query expand(const Index& index, Query query, std::span<const Hit> best, const Feedback& feedback, const Scope& scope) {
    check_feedback(index, feedback);
    if (feedback.method == FeedbackMethod::none) return query;
    if (query.syntax == Syntax::exact) throw UsageError("--feedback adds terms, and an --exact query is a string");
    query.expansion.reset();
    if (best.empty()) return query;
    best = best.first(std::min<std::uint64_t>(best.size(), feedback.documents));
    // At an original weight of a half, Rocchio's shares are the usual 1 and 0.75.
    const bool is_rm3 = feedback.method == FeedbackMethod::rm3;
    const double query_share = feedback.original_weight * (is_rm3 ? 1.0 : 2.0);
    const double terms_share = (1.0 - feedback.original_weight) * (is_rm3 ? 1.0 : 1.5);
    query.expansion = index.state().with_parsed(query, [&](const std::optional<QueryNode>& tree, Workspace& workspace) {
        const double query_norm = tree ? norm_of(*tree, feedback.method) : 0;
        if (query_norm == 0) return std::optional<Expansion>();
        Expansion expansion{query_share / query_norm};
        if (terms_share > 0) expansion.terms = TermChooser(index, feedback, scope).choose(best, workspace.analyzer);
        const double norm = norm_of(expansion.terms, feedback.method);
        for (auto& [term, weight] : expansion.terms) {
            weight = static_cast<float>(terms_share * static_cast<float>(weight / norm));
        }
        return std::optional(std::move(expansion));
    });
    return query;
}

Query expand(const Index& index, const Query& query, const SearchOptions& options, const Feedback& feedback) {
    check_feedback(index, feedback);
    if (feedback.method == FeedbackMethod::none) return query;
    SearchOptions first_pass = options;
    first_pass.k = feedback.documents;
    return expand(index, query, index.search(query, first_pass), feedback, options.scope);
}

}  // namespace mpindex
