#include "records.hpp"

#include <fmt/core.h>

namespace mpindex::python {
namespace {

/// Walks Python's own types. Any other value is first made into one of them by `_sources.plain_value`.
class RecordWalker {
public:
    RecordWalker(RecordWriter& writer, std::uint64_t& records) : writer_(writer), records_(records) {}

    /// Returns whether the iterator may have more.
    bool fill(py::handle iterator) {
        while (!writer_.is_full()) {
            const auto record = py::reinterpret_steal<py::object>(PyIter_Next(iterator.ptr()));
            if (PyErr_Occurred() != nullptr) throw py::error_already_set();
            if (!record) return false;
            ++records_;
            write(record, 0);
        }
        return true;
    }

private:
    /// Deeper than any record but one that holds itself.
    static constexpr int max_depth = 500;

    void write(py::handle value, int depth) {
        PyObject* const object = value.ptr();
        if (depth > max_depth) {
            throw Error(fmt::format("records, record {}: its values are nested over {} deep", records_, max_depth));
        }
        if (PyUnicode_Check(object)) return write_text(value, false);
        // An OrderedDict may have another order than the dict beneath it.
        if (PyDict_CheckExact(object)) return write_dict(value, depth);
        if (value.is_none()) return writer_.null();
        if (PyBool_Check(object)) return writer_.boolean(object == Py_True);
        if (PyLong_Check(object)) return write_integer(value);
        if (PyFloat_Check(object)) return writer_.number(PyFloat_AS_DOUBLE(object));
        if (PyBytes_Check(object)) return writer_.text(bytes_in(value));
        if (PyList_Check(object) || PyTuple_CheckExact(object)) return write_list(value, depth);
        if (PyTuple_Check(object)) {
            const py::object names = py::getattr(value, "_fields", py::none());
            return names.is_none() ? write_list(value, depth) : write_named(value, names, depth);
        }
        if (!plain_value_) plain_value_ = py::module_::import("mpindex._sources").attr("plain_value");
        write(plain_value_(value, records_), depth + 1);
    }

    static std::string_view bytes_in(py::handle bytes) {
        return {PyBytes_AS_STRING(bytes.ptr()), static_cast<std::size_t>(PyBytes_GET_SIZE(bytes.ptr()))};
    }

    void write_text(py::handle text, bool is_key) {
        const auto put = is_key ? &RecordWriter::key : &RecordWriter::text;
        if (PyUnicode_IS_COMPACT_ASCII(text.ptr())) {
            return (writer_.*put)({static_cast<const char*>(PyUnicode_DATA(text.ptr())),
                                   static_cast<std::size_t>(PyUnicode_GET_LENGTH(text.ptr()))});
        }
        // PyUnicode_AsUTF8 would leave a copy in each of the caller's strings.
        PyObject* const bytes = PyUnicode_AsEncodedString(text.ptr(), "utf-8", is_key ? "surrogatepass" : nullptr);
        if (bytes != nullptr || PyErr_ExceptionMatches(PyExc_UnicodeEncodeError) == 0) {
            return (writer_.*put)(bytes_in(owned(bytes)));
        }
        // json.loads leaves half a surrogate pair in the text. As an escape again, it is read as it is in the file.
        PyErr_Clear();
        writer_.json(utf8_of(py::module_::import("json").attr("dumps")(text), "a text"));
    }

    void write_integer(py::handle value) {
        int overflow = 0;
        const long long number = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
        overflow == 0 ? writer_.integer(number) : writer_.json(id_of(value));
    }

    /// It owns both, since code that `write` calls may change their container.
    void write_member(const py::object& key, const py::object& value, int depth) {
        write_text(PyUnicode_Check(key.ptr()) ? key : py::object(py::str(key)), true);
        write(value, depth + 1);
    }

    void write_dict(py::handle dict, int depth) {
        writer_.begin_object();
        for (const auto& [key, value] : py::reinterpret_borrow<py::dict>(dict)) {
            write_member(py::reinterpret_borrow<py::object>(key), py::reinterpret_borrow<py::object>(value), depth);
        }
        writer_.end_object();
    }

    void write_named(py::handle tuple, const py::tuple& names, int depth) {
        const auto values = py::reinterpret_borrow<py::tuple>(tuple);
        writer_.begin_object();
        for (std::size_t i = 0; i < names.size(); ++i) write_member(names[i], values[i], depth);
        writer_.end_object();
    }

    void write_list(py::handle list, int depth) {
        writer_.begin_array();
        for (const py::handle item : list) write(item, depth + 1);
        writer_.end_array();
    }

    RecordWriter& writer_;
    std::uint64_t& records_;
    py::object plain_value_;
};

}  // namespace

RecordSource records_of(py::handle source, Call& call) {
    if (PyCapsule_CheckExact(source.ptr())) {
        void* const stream = PyCapsule_GetPointer(source.ptr(), "arrow_array_stream");
        if (stream == nullptr) throw py::error_already_set();
        return arrow_records(static_cast<ArrowArrayStream*>(stream));
    }
    if (PyIter_Check(source.ptr()) == 0) refuse_type("the records", "an iterator", source);
    return [source, &call](RecordWriter& writer) {
        bool has_more = false;
        call.with_python([&] { has_more = RecordWalker(writer, call.records).fill(source); });
        return has_more;
    };
}

}  // namespace mpindex::python
