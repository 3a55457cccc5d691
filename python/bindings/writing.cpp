// The calls that write or check an index. Each returns the members of its summary.

#include "mpindex/writing.hpp"

#include "mpindex/analysis.hpp"
#include "mpindex/dry_run.hpp"
#include "mpindex/import.hpp"
#include "mpindex/options.hpp"
#include "mpindex/selection.hpp"
#include "mpindex/summary.hpp"
#include "parts.hpp"
#include "records.hpp"

namespace mpindex::python {
namespace {

/// The arguments that every job has.
struct Job {
    Job(py::handle path, py::dict given) : folder(path_of(path)), options(std::move(given)) {
        call.show_progress(options);
    }

    void read_resources(JobOptions& chosen) {
        options.read("threads", chosen.threads);
        options.read_size("memory", chosen.memory);
        options.read_path("scratch", chosen.scratch);
        options.read_size("slice_size", chosen.slice_size);
        options.read("partitions", chosen.partitions);
        chosen.on_progress = call.watch().on_progress;
        chosen.on_note = call.note_taker();
    }

    void read_duplicates(Duplicates& duplicates) {
        options.choose("duplicates", duplicates,
                       {{"fail", Duplicates::fail}, {"first", Duplicates::first}, {"last", Duplicates::last}});
    }

    /// `source` is a list of paths, or else as `records_of` takes it.
    void read_input(py::handle source, AddOptions& chosen) {
        InputOptions& input = chosen.input;
        read_record_options(options, input);
        options.read_list("include", input.include, false);
        options.read_list("exclude", input.exclude, false);
        options.read("hidden", input.hidden);
        options.read_list("field", input.fields);
        options.read_list("keyword", input.keywords);
        options.read_list("number", input.numbers);
        options.read_list("date", input.dates);
        options.read("vector_field", input.vector_field);
        if (const py::handle scale = options.take("scale")) {
            input.scale = number_of(scale, "scale");
            if (!(input.scale > 0)) throw UsageError("scale must be above 0, such as 100");
        }
        options.read("replace_invalid", input.replace_invalid);
        options.choose("on_error", chosen.skip_bad_records, {{"fail", false}, {"skip", true}});
        if (const py::handle most = options.take("max_errors")) {
            read_max_errors(utf8_of(py::str(most), "max_errors"), chosen);
        }
        read_duplicates(chosen.duplicates);
        options.read("inverters", chosen.inverters);
        read_resources(chosen);
        if (py::isinstance<py::list>(source)) {
            chosen.inputs = list_of(source, path_of);
        } else {
            chosen.records = records_of(source, call);
        }
    }

    BuildOptions read_build(py::handle source) {
        BuildOptions chosen;
        std::string language;
        read_analyzer(options, chosen.analyzer, chosen.stemmer, chosen.stopwords);
        options.read("language", language);
        chosen.analyzer = make_analyzer_settings(chosen.analyzer, chosen.stemmer, "", language).name;
        options.choose(
            "postings", chosen.postings,
            {{"positions", PostingsLevel::positions}, {"freqs", PostingsLevel::freqs}, {"docs", PostingsLevel::docs}});
        options.read("store", chosen.store);
        options.read("store_records", chosen.store_records);
        options.read("overwrite", chosen.overwrite);
        read_input(source, chosen);
        return chosen;
    }

    py::dict run(const std::function<JobSummary()>& work) {
        using namespace py::literals;
        options.finish();
        const JobSummary summary = call.get(work);
        return py::dict("documents"_a = summary.documents, "added"_a = summary.documents_added,
                        "deleted"_a = summary.documents_deleted, "without_terms"_a = summary.documents_without_terms,
                        "skipped"_a = to_dict(summary.skipped), "also_counted"_a = to_dict(summary.tallies),
                        "mapping"_a = to_list(summary.mapping, to_str), "unchanged"_a = summary.unchanged,
                        "slices"_a = summary.slices, "bytes"_a = summary.bytes, "seconds"_a = summary.seconds,
                        "reading"_a = to_str(describe_reading(folder, summary)));
    }

    py::dict run_shared(const std::function<JobSummary(const Communicator&)>& work) {
        call.join_ranks(options);
        return run([&] { return work(call.ranks()); });
    }

    std::string folder;
    Options options;
    Call call;
};

py::dict build_from(py::handle index, py::handle source, py::dict given) {
    Job job(index, std::move(given));
    const BuildOptions chosen = job.read_build(source);
    return job.run_shared([&](const Communicator& ranks) { return build_index(job.folder, chosen, ranks); });
}

py::object describe_source(py::handle source, py::dict given) {
    Job job(py::str(), std::move(given));
    const BuildOptions chosen = job.read_build(source);
    job.options.finish();
    return to_str(job.call.get([&] { return describe_build("", chosen); }));
}

py::dict add_from(py::handle index, py::handle source, py::dict given) {
    Job job(index, std::move(given));
    AddOptions chosen;
    job.options.read("moved", chosen.input.moved);
    job.read_input(source, chosen);
    return job.run_shared([&](const Communicator& ranks) { return add_documents(job.folder, chosen, ranks); });
}

py::dict delete_ids(py::handle index, py::handle given_ids, py::dict given) {
    Job job(index, std::move(given));
    bool ignore_missing = false;
    job.options.read("ignore_missing", ignore_missing);
    const std::vector<std::string> ids = list_of(given_ids, id_of);
    return job.run([&] { return delete_documents(job.folder, ids, ignore_missing, job.call.watch()); });
}

py::dict delete_query(py::handle index, py::handle text, py::dict given) {
    Job job(index, std::move(given));
    const Query query = read_query(job.options, text);
    const Scope scope = read_scope(job.options, job.call);
    return job.run([&] { return delete_matches(job.folder, query, scope, job.call.watch()); });
}

py::dict compact_folder(py::handle index, py::dict given) {
    Job job(index, std::move(given));
    JobOptions chosen;
    job.read_resources(chosen);
    return job.run_shared([&](const Communicator& ranks) { return compact_index(job.folder, chosen, ranks); });
}

py::dict merge_folders(py::handle index, py::handle sources, py::dict given) {
    Job job(index, std::move(given));
    MergeOptions chosen;
    job.options.read("overwrite", chosen.overwrite);
    job.read_duplicates(chosen.duplicates);
    job.read_resources(chosen);
    const std::vector<std::string> folders = list_of(sources, path_of);
    return job.run_shared([&](const Communicator& ranks) { return merge_indexes(folders, job.folder, chosen, ranks); });
}

py::dict import_file(py::handle index, py::handle file, py::dict given) {
    Job job(index, std::move(given));
    ImportOptions chosen;
    read_analyzer(job.options, chosen.analyzer, chosen.stemmer, chosen.stopwords);
    job.options.read("overwrite", chosen.overwrite);
    job.read_duplicates(chosen.duplicates);
    job.read_resources(chosen);
    return job.run([&, path = path_of(file)] { return import_ciff(path, job.folder, chosen); });
}

py::dict verify_folder(py::handle index, py::dict given) {
    Job job(index, std::move(given));
    unsigned threads = 0;
    job.options.read("threads", threads);
    return job.run_shared(
        [&](const Communicator& ranks) { return verify_index(job.folder, ranks, job.call.watch(), threads); });
}

}  // namespace

void read_record_options(Options& options, InputOptions& input) {
    std::vector<std::string> id_keys;
    options.read_list("id_field", id_keys);
    for (const std::string& key : id_keys) input.id_field.append(input.id_field.empty() ? "" : ",").append(key);
    options.read_list("text_field", input.text_fields);
    options.read("format", input.format);
    options.read("record_tag", input.record_tag);
    options.read("header", input.header);
    options.read("quotes", input.quotes);
    options.read("encoding", input.encoding);
}

void bind_writing(py::module_& core) {
    core.def("build", build_from)
        .def("dry_run", describe_source)
        .def("add", add_from)
        .def("delete_ids", delete_ids)
        .def("delete_query", delete_query)
        .def("compact", compact_folder)
        .def("merge", merge_folders)
        .def("import_ciff", import_file)
        .def("verify", verify_folder);
}

}  // namespace mpindex::python
