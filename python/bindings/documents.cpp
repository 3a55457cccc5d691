// What an index holds: its settings, documents and terms.

#include "mpindex/analysis.hpp"
#include "mpindex/export.hpp"
#include "mpindex/report.hpp"
#include "mpindex/statistics.hpp"
#include "mpindex/term_counts.hpp"
#include "parts.hpp"
#include "stream.hpp"

namespace mpindex::python {
namespace {

using namespace py::literals;

SharedIndex open_index(py::handle path) {
    const std::string folder = path_of(path);
    SharedIndex index = Call().get([&] { return std::make_shared<Index>(folder); });
    if (const std::string note = analysis_note(index->settings().analyzer); !note.empty()) notify(note);
    return index;
}

py::dict settings_of(const Index& index) {
    const IndexSettings& settings = index.settings();
    py::dict fields;
    for (const Field& field : settings.schema.fields()) fields[to_str(field.name)] = to_str(name_of(field.kind));
    return py::dict("analyzer"_a = settings.analyzer.name, "stemmer"_a = settings.analyzer.stemmer,
                    "stopwords"_a = to_list(settings.analyzer.stopwords, to_str),
                    "postings"_a = to_str(name_of(settings.postings)), "store"_a = settings.store,
                    "store_records"_a = settings.store_records, "fields"_a = fields);
}

py::dict statistics_of(py::handle path, py::dict given) {
    Options options(std::move(given));
    Call call;
    call.show_progress(options);
    options.finish();
    const std::string folder = path_of(path);
    const Statistics all = call.get([&] { return read_statistics(folder, call.watch()); });
    py::dict fields;
    for (const FieldStats& field : all.fields) {
        fields[to_str(field.name)] =
            py::dict("documents"_a = field.documents, "tokens"_a = field.tokens, "postings"_a = field.postings);
    }
    py::dict result = to_dict(std::initializer_list<std::pair<const char*, std::uint64_t>>{
        {"records", all.records},
        {"documents", all.documents},
        {"deleted", all.deleted},
        {"skipped", all.skipped},
        {"skipped_files", all.skipped_files},
        {"documents_without_terms", all.documents_without_terms},
        {"terms", all.terms},
        {"tokens", all.tokens},
        {"postings", all.postings},
        {"slices", all.slices},
        {"segments", all.segments},
        {"bytes", all.bytes}});
    result["skipped_by_reason"] = to_dict(all.skipped_by_reason);
    result["also_counted"] = to_dict(all.also_counted);
    result["fields"] = fields;
    return result;
}

std::optional<DocumentNumber> find_document(const Index& index, py::handle id) {
    const std::string wanted = id_of(id);
    return Call().get([&] { return index.find(wanted); });
}

template <auto Read>
auto read_document(const Index& index, py::handle id) {
    const DocumentNumber document = document_of(index, id);
    return Call().get([&] { return (index.*Read)(document); });
}

py::object fields_of(const Index& index, py::handle id) {
    return to_list(read_document<&Index::fields>(index, id), [](const FieldValues& each) {
        return py::make_tuple(each.field.name, to_str(name_of(each.field.kind)), to_list(each.values, to_str));
    });
}

std::string field_of(py::handle name) {
    return name.is_none() ? "" : utf8_of(name, "field");
}

py::object vector_of(const SharedIndex& index, py::handle id, py::handle field) {
    return to_dict(Call().get_or_leave([index, document = document_of(*index, id), name = field_of(field)] {
        return document_vector(*index, document, name);
    }));
}

py::object count_one_term(const Index& index, py::handle term, py::handle field) {
    const std::string wanted = text_of(term, "a term");
    const std::string name = field_of(field);
    const TermCounts counts = Call().get([&] { return count_term(index, wanted, name); });
    return py::make_tuple(term, counts.documents, counts.occurrences);
}

std::unique_ptr<Stream> stream_terms(const SharedIndex& index, py::handle prefix, py::handle field) {
    return std::make_unique<Stream>([index, start = text_of(prefix, "prefix"), name = field_of(field)](auto& sink) {
        const auto visit = [&](const TermCounts& counts) {
            sink.put(
                [term = std::string(counts.term), counts]() -> py::object {
                    return py::make_tuple(to_str(term), counts.documents, counts.occurrences);
                },
                counts.term.size());
        };
        index->terms(start, visit, name);
    });
}

std::unique_ptr<Stream> stream_postings(const SharedIndex& index, py::handle term, py::handle field) {
    return std::make_unique<Stream>([index, wanted = text_of(term, "a term"), name = field_of(field)](auto& sink) {
        const auto visit = [&](const Posting& posting) {
            sink.put(
                [id = std::string(posting.id), frequency = posting.frequency,
                 positions = std::vector(posting.positions.begin(), posting.positions.end())]() -> py::object {
                    return py::make_tuple(to_str(id), frequency,
                                          to_list(positions, [](std::uint32_t place) { return py::int_(place); }));
                },
                posting.id.size() + posting.positions.size_bytes());
        };
        index->postings(wanted, visit, name);
    });
}

py::object tokens_of(const AnalyzerSettings& settings, py::handle text) {
    const std::string whole = utf8_of(text, "the text");
    return to_list(Call().get([&] { return Analyzer(settings).analyze(whole); }),
                   [](const Token& token) { return to_str(token.term); });
}

py::object analyze_by_name(py::handle text, py::dict given) {
    Options options(std::move(given));
    std::string analyzer, stemmer, stopwords, language;
    read_analyzer(options, analyzer, stemmer, stopwords);
    options.read("language", language);
    options.finish();
    return tokens_of(make_analyzer_settings(analyzer, stemmer, stopwords, language), text);
}

py::object export_to(py::handle index, py::handle output, py::dict given) {
    Options options(std::move(given));
    Call call;
    call.show_progress(options);
    ExportOptions chosen{.watch = call.watch()};
    ExportFormat format = ExportFormat::ciff;
    options.choose("to", format,
                   {{"ciff", ExportFormat::ciff}, {"pisa", ExportFormat::pisa}, {"hadoop", ExportFormat::hadoop}});
    options.read("field", chosen.field);
    options.finish();
    const std::string folder = path_of(index);
    const std::string file = path_of(output);
    const ExportSummary summary = call.get([&] { return export_index(folder, format, file, chosen); });
    notify_all(summary.notices);
    return py::dict("documents"_a = summary.documents, "terms"_a = summary.terms, "postings"_a = summary.postings);
}

void report_to(py::handle index, py::handle output, py::dict given) {
    Options options(std::move(given));
    Call call;
    call.show_progress(options);
    options.finish();
    call.run([&, folder = path_of(index), file = path_of(output)] { write_report(folder, file, call.watch()); });
}

}  // namespace

DocumentNumber document_of(const Index& index, py::handle id) {
    if (const std::optional<DocumentNumber> document = find_document(index, id)) return *document;
    PyErr_SetObject(PyExc_KeyError, id.ptr());
    throw py::error_already_set();
}

void read_analyzer(Options& options, std::string& analyzer, std::string& stemmer, std::string& stopwords) {
    options.read("analyzer", analyzer);
    options.read("stemmer", stemmer);
    options.read_path("stopwords", stopwords);
}

void bind_documents(py::module_& core, IndexClass& index_class) {
    core.def("open_index", open_index)
        .def("statistics", statistics_of)
        .def("analyze", analyze_by_name)
        .def("export", export_to)
        .def("report", report_to);
    index_class.def("settings", settings_of)
        .def("size", [](const Index& index) { return index.stats().documents; })
        .def("has", [](const Index& index, py::handle id) { return find_document(index, id).has_value(); })
        .def("text", [](const Index& index, py::handle id) { return to_str(read_document<&Index::text>(index, id)); })
        .def("record",
             [](const Index& index, py::handle id) { return to_str(read_document<&Index::record>(index, id)); })
        .def("origin",
             [](const Index& index, py::handle id) {
                 const DocumentOrigin origin = read_document<&Index::origin>(index, id);
                 return py::make_tuple(to_path(origin.source), origin.record);
             })
        .def("fields", fields_of)
        .def("vector", vector_of)
        .def("count_term", count_one_term)
        .def("terms", stream_terms)
        .def("postings", stream_postings)
        .def("analyze", [](const Index& index, py::handle text) { return tokens_of(index.settings().analyzer, text); });
}

}  // namespace mpindex::python
