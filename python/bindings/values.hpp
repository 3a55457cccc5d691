#pragma once

// Python's values as the library's, and back. All of it needs the GIL.

#include <pybind11/pybind11.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mpindex/eval.hpp"

namespace mpindex::python {

namespace py = pybind11;

/// Takes over the result of a call of Python's C API, or throws the error that it set.
template <class Object = py::object>
[[nodiscard]] Object owned(PyObject* result) {
    if (result == nullptr) throw py::error_already_set();
    return py::reinterpret_steal<Object>(result);
}

/// Runs the handlers of signals that have arrived, and throws what they raise.
inline void check_signals() {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

/// Throws TypeError: `what` must be `wanted`, and `value` is not.
[[noreturn]] void refuse_type(std::string_view what, std::string_view wanted, py::handle value);

/// Bytes that are not UTF-8, as an id from a file's name may have, become surrogates. `text_of` turns them back.
[[nodiscard]] py::str to_str(std::string_view text);
[[nodiscard]] py::str to_path(std::string_view path);

[[nodiscard]] std::string text_of(py::handle value, std::string_view what);
/// As `text_of`, for what is to be analysed. Throws UnicodeEncodeError for a surrogate.
[[nodiscard]] std::string utf8_of(py::handle value, std::string_view what);
/// A str or an integer.
[[nodiscard]] std::string id_of(py::handle value);
[[nodiscard]] std::string path_of(py::handle value);
[[nodiscard]] double number_of(py::handle value, std::string_view what);
[[nodiscard]] std::uint64_t count_of(py::handle value, std::string_view what, std::uint64_t most = INT64_MAX);

/// A text, or a mapping from term to weight.
[[nodiscard]] Topic topic_of(std::string id, py::handle query);

template <class Items, class Convert>
[[nodiscard]] py::list to_list(const Items& items, Convert convert) {
    py::list list(std::size(items));
    for (Py_ssize_t place = 0; const auto& item : items) {
        PyList_SET_ITEM(list.ptr(), place++, py::object(convert(item)).release().ptr());
    }
    return list;
}

/// Of pairs whose first is a text and whose second is a number.
template <class Pairs>
[[nodiscard]] py::dict to_dict(const Pairs& pairs) {
    py::dict dict;
    for (const auto& [key, value] : pairs) dict[to_str(key)] = value;
    return dict;
}

template <class Convert>
[[nodiscard]] auto list_of(py::handle items, Convert convert) {
    std::vector<decltype(convert(items))> all;
    for (const py::handle item : items) all.push_back(convert(item));
    return all;
}

/// Calls `visit(key, value)` for each item of a mapping.
template <class Visit>
void for_each_item(py::handle mapping, std::string_view what, Visit visit) {
    if (!py::hasattr(mapping, "items")) refuse_type(what, "a mapping", mapping);
    for (const py::handle item : mapping.attr("items")()) {
        const auto pair = item.cast<py::tuple>();
        visit(py::object(pair[0]), py::object(pair[1]));
    }
}

/// Issues a warning of the class Notice.
void notify(const std::string& notice);
void notify_all(const std::vector<std::string>& notices);

}  // namespace mpindex::python
