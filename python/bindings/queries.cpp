// One query at a time, and the overlap of texts.

#include <fmt/core.h>

#include <cstring>

#include "mpindex/feedback.hpp"
#include "mpindex/options.hpp"
#include "mpindex/overlap.hpp"
#include "mpindex/scoring.hpp"
#include "mpindex/selection.hpp"
#include "parts.hpp"
#include "stream.hpp"

namespace mpindex::python {
namespace {

/// A ranked query, which may be weighted terms, with all its options.
struct Request {
    Request(const Index& index, py::handle asked, py::handle k, py::dict given) {
        Options options(std::move(given));
        const Topic topic = topic_of("", asked);
        query = read_query(options, py::str());
        query = query_of(topic, index.settings(), query.syntax, query.pretokenized);
        chosen = read_ranking(index, options, k, call);
        chosen.syntax = query.syntax;
        chosen.pretokenized = query.pretokenized;
        options.finish();
    }

    [[nodiscard]] Query expanded(const Index& index) const {
        return expand(index, query, chosen.search, chosen.feedback);
    }

    Call call;
    Query query;
    TopicOptions chosen;
};

py::object search_one(const Index& index, py::handle query, py::handle k, py::dict given, const py::type& hit_class) {
    Request request(index, query, k, std::move(given));
    const std::vector<Hit> hits = request.call.get([&] {
        const bool has_work_to_share = !request.query.tree && index.stats().slices > 1;
        return has_work_to_share ? search_query(index, request.query.text, request.chosen).hits
                                 : index.search(request.expanded(index), request.chosen.search);
    });
    return to_list(hits, [&](const Hit& hit) { return to_hit(hit.id, hit.score, hit_class); });
}

py::object explain_score(const Index& index, py::handle query, py::handle id, py::dict given) {
    Request request(index, query, py::int_(1), std::move(given));
    const DocumentNumber document = document_of(index, id);
    return to_list(
        request.call.get([&] { return explain(index, request.expanded(index), document, request.chosen.search); }),
        [](const ScorePart& part) { return py::make_tuple(to_str(part.text), part.field, part.weight, part.score); });
}

py::object snippets_of(const Index& index, py::handle query, py::handle ids, py::tuple marks, py::dict given) {
    Request request(index, query, py::int_(1), std::move(given));
    const auto documents = list_of(ids, [&](py::handle id) { return document_of(index, id); });
    const auto ends = list_of(marks, [](py::handle mark) { return utf8_of(mark, "a mark"); });
    if (ends.size() != 2) throw UsageError("give two marks: one to open and one to close");
    std::vector<std::string> lines;
    request.call.run([&] {
        const Query expanded = request.expanded(index);
        for (const DocumentNumber document : documents) {
            lines.push_back(index.snippet(document, expanded, ends[0], ends[1], request.chosen.search.scope));
        }
    });
    return to_list(lines, to_str);
}

/// A list of (term, weight), in which a term may be repeated.
py::object expand_query(const Index& index, py::handle query, py::handle hits, py::dict given) {
    Request request(index, query, py::int_(1), std::move(given));
    const bool has_hits = !hits.is_none();
    const std::vector<Hit> best = !has_hits ? std::vector<Hit>() : list_of(hits, [&](py::handle hit) {
        const py::tuple pair = py::reinterpret_borrow<py::object>(hit);
        return Hit{"", static_cast<float>(number_of(pair[1], "a score")), document_of(index, pair[0])};
    });
    const auto parts = [&] {
        const TopicOptions& chosen = request.chosen;
        return query_parts(index, has_hits ? expand(index, request.query, best, chosen.feedback, chosen.search.scope)
                                           : request.expanded(index));
    };
    return to_list(request.call.get(parts),
                   [](const QueryPart& part) { return py::make_tuple(to_str(part.text), part.weight); });
}

/// (documents, occurrences, {value: documents})
py::object count_matches_of(const Index& index, py::handle text, py::dict given) {
    Options options(std::move(given));
    Call call;
    const Query query = read_query(options, text);
    CountOptions chosen{.syntax = query.syntax, .pretokenized = query.pretokenized, .scope = read_scope(options, call)};
    options.read("by", chosen.by);
    options.read("threads", chosen.threads);
    options.finish();
    const QueryCount answer = call.get([&] { return count_query(index, query.text, chosen); });
    return py::make_tuple(answer.count.documents, answer.count.occurrences, to_dict(answer.by_value));
}

/// The library hands matches over as one text, so each is put after its length.
void append_framed(std::string_view value, std::string& text) {
    const std::size_t bytes = value.size();
    text.append(reinterpret_cast<const char*>(&bytes), sizeof bytes).append(value);
}

/// Returns how many bytes of `text` were whole frames.
std::size_t put_framed(std::string_view text, Stream::Sink& sink) {
    std::size_t at = 0;
    for (std::size_t bytes = 0; at + sizeof bytes <= text.size(); at += sizeof bytes + bytes) {
        std::memcpy(&bytes, text.data() + at, sizeof bytes);
        if (at + sizeof bytes + bytes > text.size()) break;
        sink.put([value = std::string(text.substr(at + sizeof bytes, bytes))]() -> py::object { return to_str(value); },
                 bytes);
    }
    return at;
}

std::unique_ptr<Stream> stream_matches(const SharedIndex& index, py::handle text, py::handle corpus, py::dict given) {
    Options options(std::move(given));
    Call unused;
    const Query query = read_query(options, text);
    MatchOptions chosen{.scope = read_scope(options, unused), .corpus = list_of(corpus, path_of)};
    options.read("records", chosen.parts.record);
    options.read("threads", chosen.threads);
    read_record_options(options, chosen.input);
    options.finish();
    return std::make_unique<Stream>([index, query, chosen](Stream::Sink& sink) mutable {
        chosen.scope.checkpoint = [&sink] { sink.check(); };
        const auto print = [&](const Match& match, std::string& out) {
            append_framed(chosen.parts.record ? match.record : match.id, out);
        };
        std::string waiting;
        print_matches(*index, query, chosen, print,
                      [&](std::string_view piece) { waiting.erase(0, put_framed(waiting.append(piece), sink)); });
    });
}

py::object to_tuple(const Overlap& overlap) {
    const auto to_span = [](const OverlapSpan& span) {
        return py::make_tuple(span.start, span.end, span.words, span.documents, to_list(span.ids, to_str),
                              to_str(span.context));
    };
    return py::make_tuple(overlap.words, overlap.covered(), overlap.longest(), to_list(overlap.spans, to_span));
}

OverlapOptions read_overlap_options(Options& options, Call& call) {
    OverlapOptions chosen{.watch = call.watch()};
    options.read("min_words", chosen.min_words);
    options.read("list", chosen.max_ids);
    return chosen;
}

py::object overlap_of(const Index& index, py::handle text, py::dict given) {
    Options options(std::move(given));
    Call call;
    const OverlapOptions chosen = read_overlap_options(options, call);
    const std::string whole = utf8_of(text, "the text");
    Overlap found;
    call.run_aside([&] { found = find_overlap(index, whole, chosen); });
    return to_tuple(found);
}

/// A list of (qid, overlap), on the master.
py::object overlaps_of(const Index& index, py::handle texts, py::dict given) {
    Options options(std::move(given));
    Call call;
    OverlapOptions chosen = read_overlap_options(options, call);
    options.read("threads", chosen.threads);
    call.show_progress(options);
    call.join_ranks(options);
    const std::vector<Topic> topics = read_given_topics(texts, options);
    options.finish();
    std::vector<std::string> plain;
    for (const Topic& topic : topics) {
        if (topic.vector && topic.text.empty()) {
            throw UsageError(fmt::format("topic {} is a vector of weights, and overlap needs a text", topic.id));
        }
        plain.push_back(topic.text);
    }
    std::vector<Overlap> found;
    call.run_aside([&] { found = find_overlaps(index, plain, chosen, call.ranks()); });
    return to_list(found, [&, topic = topics.begin()](const Overlap& overlap) mutable {
        return py::make_tuple(to_str(topic++->id), to_tuple(overlap));
    });
}

}  // namespace

py::object to_hit(std::string_view id, double score, const py::type& hit_class) {
    auto* const type = reinterpret_cast<PyTypeObject*>(hit_class.ptr());
    if (PyType_IsSubtype(type, &PyTuple_Type) == 0) refuse_type("the class of hits", "a kind of tuple", hit_class);
    const py::object pair = owned(PyTuple_Pack(2, to_str(id).ptr(), py::float_(score).ptr()));
    return owned(PyTuple_Type.tp_new(type, owned(PyTuple_Pack(1, pair.ptr())).ptr(), nullptr));
}

Scope read_scope(Options& options, Call& call) {
    Scope scope;
    scope.checkpoint = call.checkpoint();
    std::string filter;
    options.read("filter", filter);
    if (!filter.empty()) scope.filter = Query{std::move(filter)};
    if (const py::handle weights = options.take("field_weights")) {
        for_each_item(weights, "field_weights", [&](py::handle name, py::handle weight) {
            scope.field_weights[utf8_of(name, "a field's name")] =
                static_cast<float>(number_of(weight, "a field's weight"));
        });
    }
    return scope;
}

Query read_query(Options& options, py::handle text) {
    SyntaxFlags flags;
    options.read("plain", flags.plain);
    options.read("phrase", flags.phrase);
    options.read("exact", flags.exact);
    options.read("pretokenized", flags.pretokenized);
    return {utf8_of(text, "the query"), syntax_of(flags), flags.pretokenized};
}

TopicOptions read_ranking(const Index& index, Options& options, py::handle k, Call& call) {
    TopicOptions chosen{.search = {.k = count_of(k, "k"), .scope = read_scope(options, call)}};
    options.read("model", chosen.search.ranking.model);
    for (const ModelParameter& parameter : model_parameters()) {
        options.read(parameter.name.c_str(), chosen.search.ranking.*parameter.value);
    }
    Feedback& feedback = chosen.feedback;
    options.choose("feedback", feedback.method, {{"rm3", FeedbackMethod::rm3}, {"rocchio", FeedbackMethod::rocchio}});
    options.read("fb_docs", feedback.documents);
    options.read("fb_terms", feedback.terms);
    options.read("original_weight", feedback.original_weight);
    options.read("threads", chosen.threads);
    check_search_options(index, chosen.search);
    return chosen;
}

void bind_queries(IndexClass& index_class) {
    index_class.def("search", search_one)
        .def("explain", explain_score)
        .def("snippets", snippets_of)
        .def("expand", expand_query)
        .def("count", count_matches_of)
        .def("match", stream_matches)
        .def("overlap", overlap_of)
        .def("overlaps", overlaps_of);
}

}  // namespace mpindex::python
