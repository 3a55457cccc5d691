// mpindex._core only translates between Python and the public headers. Its types are in mpindex/_core.pyi.

#include <exception>

#include "mpindex/error.hpp"
#include "mpindex/query.hpp"
#include "parts.hpp"
#include "stream.hpp"

namespace mpindex::python {
namespace {

void raise_as(const char* name, const Error& error) {
    PyErr_SetObject(py::module_::import("mpindex._errors").attr(name).ptr(), to_str(error.what()).ptr());
}

void translate(std::exception_ptr failure) {
    try {
        std::rethrow_exception(std::move(failure));
    } catch (const QueryError& error) {
        raise_as("QueryError", error);
    } catch (const UsageError& error) {
        raise_as("UsageError", error);
    } catch (const IoError& error) {
        raise_as("IoError", error);
    } catch (const CorruptFile& error) {
        raise_as("CorruptFile", error);
    } catch (const Error& error) {
        raise_as("Error", error);
    } catch (...) {
        // The shared translator may be another module's, with another C++ runtime.
        py::detail::translate_exception(std::current_exception());
    }
}

void bind(py::module_& core) {
    py::register_local_exception_translator(translate);
    core.attr("version") = MPINDEX_VERSION;
    py::class_<Stream>(core, "Stream", py::module_local()).def("next", &Stream::next);
    IndexClass index_class(core, "Index", py::module_local());
    bind_documents(core, index_class);
    bind_queries(index_class);
    bind_runs(core, index_class);
    bind_writing(core);
}

}  // namespace
}  // namespace mpindex::python

PYBIND11_MODULE(_core, core) {
    mpindex::python::bind(core);
}
