// Topics, runs and judgments. Each comes as a dict or as a path, and a run may be a RankedRun too.

#include <fmt/core.h>

#include <climits>
#include <cmath>
#include <ranges>
#include <unordered_set>

#include "mpindex/compare.hpp"
#include "mpindex/fusion.hpp"
#include "mpindex/output.hpp"
#include "mpindex/ranked_run.hpp"
#include "parts.hpp"

namespace mpindex::python {
namespace {

/// As `for_each_item`, for keys that are ids. Two keys, such as 7 and "7", may be one id.
template <class Visit>
void for_each_id(py::handle mapping, std::string_view what, Visit visit) {
    std::unordered_set<std::string> seen;
    for_each_item(mapping, what, [&](py::handle key, py::handle value) {
        std::string id = id_of(key);
        if (!seen.insert(id).second) throw UsageError(fmt::format("the id '{}' stands twice in {}", id, what));
        visit(std::move(id), value);
    });
}

std::string name_for(py::handle given, const char* otherwise) {
    return py::isinstance<py::str>(given) ? path_of(given) : otherwise;
}

Qrels qrels_of(py::handle given) {
    if (!py::isinstance<py::dict>(given))
        return Call().get_or_leave([path = path_of(given)] { return read_qrels(path); });
    Qrels qrels;
    for_each_id(given, "the judgments", [&](const std::string& topic, py::handle grades) {
        for_each_id(grades, "a topic's judgments", [&](std::string id, py::handle value) {
            const double grade = number_of(value, "a grade");
            if (grade != std::floor(grade) || std::abs(grade) > INT_MAX) {
                throw UsageError(
                    fmt::format("the grade {} of topic {} is not a whole number of 32 bits", grade, topic));
            }
            qrels[topic][std::move(id)] = static_cast<int>(grade);
        });
    });
    return qrels;
}

RankedRun ranked_dict(py::handle given, bool is_searched) {
    RankedRun run{.is_searched = is_searched};
    for_each_id(given, "the run", [&](std::string topic, py::handle scores) {
        std::vector<Retrieved> documents;
        for_each_id(scores, "a topic's results", [&](std::string id, py::handle score) {
            documents.emplace_back(std::move(id), number_of(score, "a score"));
        });
        run.add(std::move(topic), documents);
        check_signals();
    });
    return run;
}

RankedRun ranked(const Run& plain) {
    RankedRun run{.is_searched = false};
    for (const auto& [id, documents] : plain.topics) run.add(id, documents);
    return run;
}

RankedRun ranked_run_of(py::handle given) {
    if (py::isinstance<py::dict>(given)) return ranked_dict(given, false);
    return Call().get_or_leave([path = path_of(given)] { return ranked(read_run(path)); });
}

Run run_of(py::handle given) {
    if (py::isinstance<py::dict>(given)) return ranked_run_of(given).to_run();
    if (!py::isinstance<RankedRun>(given))
        return Call().get_or_leave([path = path_of(given)] { return read_run(path); });
    return Call().get([&run = given.cast<const RankedRun&>()] { return run.to_run(); });
}

RankedRun search_topics_of(const Index& index, py::handle topics, py::handle k, py::dict given) {
    Options options(std::move(given));
    Call call;
    TopicOptions chosen = read_ranking(index, options, k, call);
    bool has_syntax = false;
    options.read("syntax", has_syntax);
    chosen.syntax = has_syntax ? Syntax::full : Syntax::plain;
    options.read("pretokenized", chosen.pretokenized);
    options.read("remove_query", chosen.remove_query);
    options.read("max_passage", chosen.max_passage);
    chosen.watch = call.watch();

    RunInput input{.topics = {name_for(topics, "topics"), read_given_topics(topics, options)},
                   .on_note = call.note_taker()};
    if (const py::handle run = options.take("rescore")) input.rescore = {name_for(run, "rescore"), run_of(run)};
    if (const py::handle qrels = options.take("exclude")) input.exclude = {name_for(qrels, "exclude"), qrels_of(qrels)};
    if (const py::handle qrels = options.take("only_judged")) {
        input.only_judged = {name_for(qrels, "only_judged"), qrels_of(qrels)};
    }
    call.show_progress(options);
    call.join_ranks(options);
    options.finish();
    RankedRun run;
    call.run_aside([&] { run = run_topics(index, std::move(input), chosen, call.ranks()); });
    return run;
}

py::list hits_of(const RankedRun& run, std::size_t place, const py::type& hit_class) {
    const RankedTopic& topic = run.topics.at(place);
    return to_list(std::views::iota(0UZ, topic.size()),
                   [&](std::size_t rank) { return to_hit(topic.document(rank), topic.scores()[rank], hit_class); });
}

/// The hits' ids, and the bytes of their scores as doubles.
py::object columns_of(const RankedRun& run) {
    py::list ids;
    std::string scores;
    for (const RankedTopic& topic : run.topics) {
        for (std::size_t rank = 0; rank < topic.size(); ++rank) ids.append(to_str(topic.document(rank)));
        const std::vector<double> parted = run.scores(topic);
        scores.append(reinterpret_cast<const char*>(parted.data()), parted.size() * sizeof(double));
        check_signals();
    }
    return py::make_tuple(ids, py::bytearray(scores));
}

void write_ranked_run(const RankedRun& run, py::handle output, py::handle tag, py::handle index, py::handle inputs) {
    const std::string name = utf8_of(tag, "tag");
    check_run_tag(name);
    Call call;
    call.run([&, path = path_of(output), folder = path_of(index), files = list_of(inputs, path_of)] {
        Output out(path, folder, files);
        for (const auto look_for_signals = call.checkpoint(); const RankedTopic& topic : run.topics) {
            out.write(run.lines(topic, name));
            look_for_signals();
        }
        out.finish();
    });
}

EvalOptions read_eval_options(py::dict given) {
    Options options(std::move(given));
    EvalOptions chosen;
    auto level = static_cast<unsigned>(chosen.relevance_level);
    options.read_list("measures", chosen.measures, false);
    options.read("complete", chosen.complete);
    options.read("judged_only", chosen.judged_only);
    options.read("depth", chosen.depth);
    options.read("relevance_level", level);
    options.finish();
    if (chosen.depth == 0) throw UsageError("depth must be at least 1");
    chosen.relevance_level = static_cast<int>(level);
    return chosen;
}

/// The summary and the topics' values, each a list of (measure, topic, value, text).
py::object evaluate_run(py::handle judgments, py::handle results, py::dict given) {
    const EvalOptions chosen = read_eval_options(std::move(given));
    Qrels judged = qrels_of(judgments);
    const std::optional<std::string> file =
        py::isinstance<py::str>(results) ? std::optional(path_of(results)) : std::nullopt;
    const Evaluation evaluation =
        Call().get_or_leave([qrels = std::move(judged), file, run = file ? Run() : run_of(results), chosen] {
            return file ? evaluate_file(qrels, *file, chosen) : evaluate(qrels, run, chosen);
        });
    notify_all(evaluation.notices);
    notify_all(topic_notices(evaluation, chosen));
    const auto to_row = [](const Measurement& each) {
        return py::make_tuple(each.measure, to_str(each.topic), each.value, to_str(each.text));
    };
    return py::make_tuple(to_list(evaluation.summary, to_row), to_list(evaluation.per_topic, to_row));
}

/// The measures; for each run a list of (mean, p, corrected p); and the table in each format.
py::object compare_runs(py::handle judgments, py::handle runs, py::dict given) {
    const Qrels qrels = qrels_of(judgments);
    RunComparer comparer(qrels, read_eval_options(std::move(given)));
    for_each_item(runs, "runs", [&](py::handle name, py::handle run) {
        Call().run([&, label = text_of(name, "a run's name"), next = run_of(run)] { comparer.add(label, next); });
    });
    const Comparison comparison = comparer.compare();
    notify_all(comparison.notices);
    const auto to_value = [](const ComparedValue& value) {
        const auto or_none = [](std::optional<double> p) { return p ? py::object(py::float_(*p)) : py::none(); };
        return py::make_tuple(value.mean, or_none(value.p), or_none(value.corrected_p));
    };
    py::dict tables;
    tables["text"] = to_str(format_comparison(comparison, TableFormat::text));
    tables["markdown"] = to_str(format_comparison(comparison, TableFormat::markdown));
    tables["latex"] = to_str(format_comparison(comparison, TableFormat::latex));
    tables["csv"] = to_str(format_comparison(comparison, TableFormat::csv));
    return py::make_tuple(
        to_list(comparison.measures, to_str),
        to_list(comparison.runs, [&](const ComparedRun& run) { return to_list(run.values, to_value); }), tables);
}

RankedRun fuse_given(py::list runs, py::dict given) {
    Options options(std::move(given));
    FusionOptions chosen;
    options.read("k", chosen.k);
    options.read("constant", chosen.constant);
    if (const py::handle weights = options.take("weights")) {
        chosen.weights = list_of(weights, [](py::handle weight) { return number_of(weight, "a weight"); });
    }
    auto [fused, notices] = Call().get_or_leave([all = list_of(runs, run_of), chosen]() mutable {
        Fusion fusion = fuse_runs(all.size(), [&](std::size_t i) { return std::move(all[i]); }, chosen);
        return std::pair(ranked(fusion.run), std::move(fusion.notices));
    });
    notify_all(notices);
    return std::move(fused);
}

py::dict topics_to_dict(py::handle path, py::dict given) {
    Options options(std::move(given));
    py::dict topics;
    for (const Topic& topic : read_given_topics(path, options)) {
        topics[to_str(topic.id)] =
            topic.vector && topic.text.empty() ? py::object(to_dict(*topic.vector)) : to_str(topic.text);
    }
    return topics;
}

py::dict qrels_to_dict(py::handle path) {
    py::dict qrels;
    for (const auto& [topic, grades] : qrels_of(path)) qrels[to_str(topic)] = to_dict(grades);
    return qrels;
}

}  // namespace

std::vector<Topic> read_given_topics(py::handle topics, Options& options) {
    std::vector<std::string> fields;
    options.read_list("topic_field", fields);
    if (!py::isinstance<py::dict>(topics)) {
        TopicFile file = Call().get_or_leave([fields, path = path_of(topics)] { return read_topics(path, fields); });
        notify_all(file.notices);
        return std::move(file.topics);
    }
    if (!fields.empty()) throw UsageError("topic_field is for a file of topics");
    std::vector<Topic> all;
    for_each_id(topics, "the topics",
                [&](std::string id, py::handle query) { all.push_back(topic_of(std::move(id), query)); });
    return all;
}

void bind_runs(py::module_& core, IndexClass& index_class) {
    py::class_<RankedRun>(core, "Run", py::module_local())
        .def("is_searched", [](const RankedRun& run) { return run.is_searched; })
        .def("sizes",
             [](const RankedRun& run) {
                 return to_list(run.topics, [](const RankedTopic& topic) {
                     return py::make_tuple(to_str(topic.id()), topic.size());
                 });
             })
        .def("hits", hits_of)
        .def("columns", columns_of)
        .def("write", write_ranked_run);
    index_class.def("run", search_topics_of);
    core.def("make_run", ranked_run_of)
        .def("restore_run", ranked_dict)
        .def("evaluate", evaluate_run)
        .def("compare", compare_runs)
        .def("fuse", fuse_given)
        .def("read_topics", topics_to_dict)
        .def("read_qrels", qrels_to_dict);
}

}  // namespace mpindex::python
