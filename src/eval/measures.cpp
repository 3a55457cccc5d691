#include "eval/measures.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace mpindex {
namespace {

using Judged = const JudgedRanking&;

constexpr double whole_ranking = std::numeric_limits<double>::infinity();

double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

/// The sum of `term(grade, rank)` down to `depth`.
template <class Term>
double sum_over(const std::vector<int>& grades, double depth, Term term) {
    double sum = 0;
    double rank = 0;
    for (const int grade : grades) {
        if (++rank > depth) break;
        sum += term(grade, rank);
    }
    return sum;
}

double precision(Judged ranking, double rank) {
    return ratio(ranking.relevant_within(rank), rank);
}

double recall(Judged ranking, double rank) {
    return ratio(ranking.relevant_within(rank), ranking.relevant);
}

double relative_precision(Judged ranking, double rank) {
    return ratio(ranking.relevant_within(rank), std::min(rank, ranking.relevant));
}

double average_precision(Judged ranking, double depth) {
    double found = 0;
    const auto term = [&](int grade, double rank) { return ranking.is_relevant(grade) ? ++found / rank : 0; };
    return ratio(sum_over(ranking.grades, depth, term), ranking.relevant);
}

/// A depth below 1 sets no limit.
double reciprocal_rank(Judged ranking, double depth) {
    return ranking.relevant_within(depth < 1 ? whole_ranking : depth) > 0 ? 1 / ranking.relevant_ranks.front() : 0;
}

double bpref(Judged ranking, double) {
    double above = 0;
    const auto term = [&](int grade, double) {
        above += ranking.is_nonrelevant(grade);
        if (!ranking.is_relevant(grade)) return 0.0;
        return 1 - ratio(std::min(above, ranking.relevant), std::min(ranking.nonrelevant, ranking.relevant));
    };
    return ratio(sum_over(ranking.grades, whole_ranking, term), ranking.relevant);
}

/// The best precision once the nearest whole number of relevant documents to that recall has been found.
double interpolated_precision(Judged ranking, double level) {
    double best = 0;
    double found = 0;
    for (const double rank : ranking.relevant_ranks) {
        if (++found >= std::round(level * ranking.relevant)) best = std::max(best, found / rank);
    }
    return best;
}

double eleven_point_average(Judged ranking, double) {
    double sum = 0;
    for (int tenths = 10; tenths >= 0; --tenths) sum += interpolated_precision(ranking, tenths / 10.0);
    return sum / 11;
}

/// Yilmaz and Aslam's estimate, where only a sample of the pool was judged.
double inferred_average_precision(Judged ranking, double) {
    constexpr double smoothing = 1e-5;
    double pooled = 0;
    double relevant = 0;
    double judged = 0;
    const auto term = [&](int grade, double rank) {
        const double expected = (1 + pooled * (relevant + smoothing) / (judged + 2 * smoothing)) / rank;
        pooled += grade != JudgedRanking::unpooled;
        judged += grade >= 0;
        relevant += ranking.is_relevant(grade);
        return ranking.is_relevant(grade) ? expected : 0;
    };
    return ratio(sum_over(ranking.grades, whole_ranking, term), ranking.relevant);
}

double discounted_gain(int grade, double rank) {
    return grade > 0 ? grade / std::log2(rank + 1) : 0;
}

double ndcg(Judged ranking, double depth) {
    return ratio(sum_over(ranking.grades, depth, discounted_gain),
                 sum_over(ranking.ideal_grades, depth, discounted_gain));
}

/// nDCG at every depth from 0, until it stops changing.
std::vector<double> ndcg_curve(Judged ranking) {
    std::vector<double> curve{0};
    double gain = 0;
    double ideal = 0;
    for (std::size_t i = 0; i < std::max(ranking.grades.size(), ranking.ideal_grades.size()); ++i) {
        const auto rank = static_cast<double>(i + 1);
        if (i < ranking.grades.size()) gain += discounted_gain(ranking.grades[i], rank);
        if (i < ranking.ideal_grades.size()) ideal += discounted_gain(ranking.ideal_grades[i], rank);
        curve.push_back(ratio(gain, ideal));
    }
    return curve;
}

/// The mean of nDCG at the rank of each document with a gain; one that is not retrieved takes the final value.
double ndcg_at_gains(Judged ranking, double) {
    const std::vector<double> curve = ndcg_curve(ranking);
    const auto with_gain = static_cast<double>(ranking.ideal_grades.size());
    double missed = with_gain;
    const double sum = sum_over(ranking.grades, whole_ranking, [&](int grade, double rank) {
        missed -= grade > 0;
        return grade > 0 ? curve[static_cast<std::size_t>(rank)] : 0;
    });
    return ratio(sum + missed * curve.back(), with_gain);
}

/// The mean of nDCG where each grade ends in the ideal ranking, and at the end of a ranking that goes on past that.
double ndcg_at_grade_ends(Judged ranking, double) {
    if (ranking.relevant == 0) return 0;
    const std::vector<double> curve = ndcg_curve(ranking);
    const std::vector<int>& ideal = ranking.ideal_grades;
    double points = ranking.grades.size() > ideal.size() + 1 ? 1 : 0;
    double sum = points * curve.back();
    for (std::size_t depth = 1; depth <= ideal.size(); ++depth) {
        if (depth < ideal.size() && ideal[depth] == ideal[depth - 1]) continue;
        sum += curve[depth];
        ++points;
    }
    return ratio(sum, points);
}

/// Each gain is discounted by how far the gains so far fall short of the ideal, where every rank costs at least 1.
double normalized_gain(Judged ranking, double) {
    double shortfall = 0;
    const auto term = [&](int grade, double rank) {
        const auto place = static_cast<std::size_t>(rank) - 1;
        shortfall += (place < ranking.ideal_grades.size() ? ranking.ideal_grades[place] : 1) - std::max(grade, 0);
        return grade > 0 ? grade / std::log2(2 + shortfall) : 0;
    };
    return ratio(sum_over(ranking.grades, whole_ranking, term),
                 sum_over(ranking.ideal_grades, whole_ranking, [](int grade, double) { return grade; }));
}

double binary_gain(Judged ranking, double) {
    double found = 0;
    double sum = 0;
    for (const double rank : ranking.relevant_ranks) sum += 1 / std::log2(2 + rank - ++found);
    return ratio(sum, ranking.relevant);
}

double f_measure(Judged ranking, double recall_weight) {
    const double set_precision = precision(ranking, ranking.retrieved());
    const double set_recall = recall(ranking, whole_ranking);
    return ratio((recall_weight + 1) * set_precision * set_recall, recall_weight * set_precision + set_recall);
}

double rank_biased_precision(Judged ranking, double persistence) {
    const auto term = [&](int grade, double rank) { return grade > 0 ? grade * std::pow(persistence, rank - 1) : 0; };
    return ratio((1 - persistence) * sum_over(ranking.grades, whole_ranking, term),
                 ranking.ideal_grades.empty() ? 0 : ranking.ideal_grades.front());
}

double rank_biased_residual(Judged ranking, double persistence) {
    if (std::ranges::none_of(ranking.grades, [](int grade) { return grade < 0; })) return 0;
    const auto term = [&](int grade, double rank) { return grade < 0 ? std::pow(persistence, rank - 1) : 0; };
    return std::pow(persistence, ranking.retrieved()) +
           (1 - persistence) * sum_over(ranking.grades, whole_ranking, term);
}

double nonrelevant_retrieved(Judged ranking, double) {
    return sum_over(ranking.grades, whole_ranking, [&](int grade, double) { return ranking.is_nonrelevant(grade); });
}

double unjudged_share(Judged ranking, double depth) {
    return sum_over(ranking.grades, depth, [](int grade, double) { return grade < 0; }) / depth;
}

double whole_average_precision(Judged ranking, double) {
    return average_precision(ranking, whole_ranking);
}

double nothing(Judged, double) {
    return 0;
}

}  // namespace

std::span<const Measure> all_measures() {
    using enum Measure::Kind;
    using enum Measure::Parameters;
    static constexpr std::string_view usual_ranks = "5,10,15,20,30,100,200,500,1000";
    static constexpr auto measures = std::to_array<Measure>({
        {"runid", nothing, run_tag},
        {"num_q", [](Judged, double) { return 1.0; }, topic_count},
        {"num_ret", [](Judged r, double) { return r.retrieved(); }, count},
        {"num_rel", [](Judged r, double) { return r.relevant; }, count},
        {"num_rel_ret", [](Judged r, double) { return r.relevant_retrieved(); }, count},
        {"map", whole_average_precision},
        {"gm_map", whole_average_precision, geometric_mean},
        {"Rprec", [](Judged r, double) { return precision(r, r.relevant); }},
        {"bpref", bpref},
        {"recip_rank", reciprocal_rank},
        {"iprec_at_recall", interpolated_precision, mean, fractions, "0,.1,.2,.3,.4,.5,.6,.7,.8,.9,1"},
        {"P", precision, mean, ranks, usual_ranks},
        {"relstring", nothing, grade_string, one_rank, "10"},
        {"recall", recall, mean, ranks, usual_ranks},
        {"infAP", inferred_average_precision},
        {"gm_bpref", bpref, geometric_mean},
        {"Rprec_mult", [](Judged r, double times) { return precision(r, std::floor(times * r.relevant + 0.9)); }, mean,
         fractions, ".2,.4,.6,.8,1,1.2,1.4,1.6,1.8,2"},
        {"utility", [](Judged r, double) { return 2 * r.relevant_retrieved() - r.retrieved(); }},
        {"11pt_avg", eleven_point_average},
        {"binG", binary_gain},
        {"G", normalized_gain},
        {"ndcg", [](Judged r, double) { return ndcg(r, whole_ranking); }},
        {"ndcg_rel", ndcg_at_gains},
        {"Rndcg", ndcg_at_grade_ends},
        {"ndcg_cut", ndcg, mean, ranks, usual_ranks},
        {"map_cut", average_precision, mean, ranks, usual_ranks},
        {"relative_P", relative_precision, mean, ranks, usual_ranks},
        {"success", [](Judged r, double rank) { return std::min(r.relevant_within(rank), 1.0); }, mean, ranks,
         "1,5,10"},
        {"set_P", [](Judged r, double) { return precision(r, r.retrieved()); }},
        {"set_relative_P", [](Judged r, double) { return relative_precision(r, r.retrieved()); }},
        {"set_recall", [](Judged r, double) { return recall(r, whole_ranking); }},
        {"set_map",
         [](Judged r, double) { return ratio(std::pow(r.relevant_retrieved(), 2), r.retrieved() * r.relevant); }},
        {"set_F", f_measure, mean, one_number, "1"},
        {"num_nonrel_judged_ret", nonrelevant_retrieved, count},
        {"rbp", rank_biased_precision, mean, persistence, "p=0.9"},
        {"rbp_resid", rank_biased_residual, mean, persistence, "p=0.9"},
        {"unj", unjudged_share, mean, ranks, "5,10,20"},
    });
    return measures;
}

}  // namespace mpindex
