#pragma once

// The parts of the module, and what they share.

#include <memory>

#include "call.hpp"
#include "mpindex/batch.hpp"
#include "mpindex/index.hpp"
#include "mpindex/input_options.hpp"

namespace mpindex::python {

/// A Stream keeps its index open.
using SharedIndex = std::shared_ptr<Index>;
using IndexClass = py::class_<Index, SharedIndex>;

void bind_documents(py::module_& core, IndexClass& index_class);
void bind_queries(IndexClass& index_class);
void bind_runs(py::module_& core, IndexClass& index_class);
void bind_writing(py::module_& core);

/// Throws KeyError if the index lacks the id. It needs the GIL.
[[nodiscard]] DocumentNumber document_of(const Index& index, py::handle id);

/// Reads `filter` and `field_weights`.
[[nodiscard]] Scope read_scope(Options& options, Call& call);

/// Reads `plain`, `phrase`, `exact` and `pretokenized`.
[[nodiscard]] Query read_query(Options& options, py::handle text);

/// Reads the scope, the model, feedback and `threads`.
[[nodiscard]] TopicOptions read_ranking(const Index& index, Options& options, py::handle k, Call& call);

/// From a dict, or from a file by the option `topic_field`.
[[nodiscard]] std::vector<Topic> read_given_topics(py::handle topics, Options& options);

/// Reads the options that say how a file's records are read.
void read_record_options(Options& options, InputOptions& input);

/// Reads `analyzer`, `stemmer` and `stopwords`.
void read_analyzer(Options& options, std::string& analyzer, std::string& stemmer, std::string& stopwords);

/// `hit_class` is a named tuple of an id and a score. Calling it for each hit would cost a tenth of a short query.
[[nodiscard]] py::object to_hit(std::string_view id, double score, const py::type& hit_class);

}  // namespace mpindex::python
