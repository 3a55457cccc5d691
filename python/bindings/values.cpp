#include "values.hpp"

#include <fmt/core.h>

namespace mpindex::python {

void refuse_type(std::string_view what, std::string_view wanted, py::handle value) {
    throw py::type_error(fmt::format("{} must be {}, not {}", what, wanted, Py_TYPE(value.ptr())->tp_name));
}

py::str to_str(std::string_view text) {
    return owned<py::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

py::str to_path(std::string_view path) {
    return owned<py::str>(PyUnicode_DecodeFSDefaultAndSize(path.data(), std::ssize(path)));
}

std::string text_of(py::handle value, std::string_view what) {
    if (!py::isinstance<py::str>(value)) refuse_type(what, "a str", value);
    return owned<py::bytes>(PyUnicode_AsEncodedString(value.ptr(), "utf-8", "surrogateescape"));
}

std::string utf8_of(py::handle value, std::string_view what) {
    if (!py::isinstance<py::str>(value)) refuse_type(what, "a str", value);
    return owned<py::bytes>(PyUnicode_AsUTF8String(value.ptr()));
}

std::string id_of(py::handle value) {
    // A mask of True and False would pass for the ids 1 and 0.
    const std::string_view type = Py_TYPE(value.ptr())->tp_name;
    const bool is_truth = type == "bool" || type.starts_with("numpy.bool");
    if (is_truth || PyIndex_Check(value.ptr()) == 0) return text_of(value, "an id");
    return owned<py::str>(PyNumber_ToBase(value.ptr(), 10));
}

std::string path_of(py::handle value) {
    PyObject* bytes = nullptr;
    if (PyUnicode_FSConverter(value.ptr(), static_cast<void*>(&bytes)) == 0) throw py::error_already_set();
    return owned<py::bytes>(bytes);
}

double number_of(py::handle value, std::string_view what) {
    if (PyNumber_Check(value.ptr()) == 0) refuse_type(what, "a number", value);
    const double number = PyFloat_AsDouble(value.ptr());
    if (PyErr_Occurred() != nullptr) throw py::error_already_set();
    return number;
}

std::uint64_t count_of(py::handle value, std::string_view what, std::uint64_t most) {
    if (PyIndex_Check(value.ptr()) == 0) refuse_type(what, "an int", value);
    int overflow = 0;
    const long long count = PyLong_AsLongLongAndOverflow(owned(PyNumber_Index(value.ptr())).ptr(), &overflow);
    if (count < 0 || static_cast<std::uint64_t>(count) > most) {
        throw UsageError(fmt::format("{} must be between 0 and {}", what, most));
    }
    return static_cast<std::uint64_t>(count);
}

Topic topic_of(std::string id, py::handle query) {
    if (py::isinstance<py::str>(query)) return {std::move(id), utf8_of(query, "a query")};
    if (!py::hasattr(query, "items")) refuse_type("a query", "a str or a mapping from term to weight", query);
    TermWeights weights;
    for_each_item(query, "a query", [&](py::handle term, py::handle weight) {
        const auto value = static_cast<float>(number_of(weight, "a term's weight"));
        if (value != 0) weights.emplace_back(id_of(term), value);
    });
    return {std::move(id), "", std::move(weights)};
}

void notify(const std::string& notice) {
    py::module_::import("mpindex._errors").attr("notify")(to_str(notice));
}

void notify_all(const std::vector<std::string>& notices) {
    for (const std::string& notice : notices) notify(notice);
}

}  // namespace mpindex::python
