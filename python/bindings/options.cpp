#include "options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <ranges>

#include "mpindex/options.hpp"

namespace mpindex::python {

py::handle Options::take(const char* name) {
    if (taken_ == given_.size()) return {};
    known_.emplace_back(name);
    const py::handle value = PyDict_GetItemString(given_.ptr(), name);
    if (value) ++taken_;
    return value.is_none() ? py::handle() : value;
}

void Options::read(const char* name, std::optional<bool>& value) {
    const py::handle given = take(name);
    if (!given) return;
    // The truth of "no" would be True.
    if (PyNumber_Check(given.ptr()) == 0) refuse_type(name, "True or False", given);
    value = given.cast<bool>();
}

void Options::read(const char* name, bool& value) {
    std::optional<bool> given;
    read(name, given);
    value = given.value_or(value);
}

void Options::read(const char* name, unsigned& value) {
    if (const py::handle given = take(name)) value = static_cast<unsigned>(count_of(given, name, INT_MAX));
}

void Options::read(const char* name, std::uint64_t& value) {
    if (const py::handle given = take(name)) value = count_of(given, name);
}

void Options::read(const char* name, float& value) {
    if (const py::handle given = take(name)) value = static_cast<float>(number_of(given, name));
}

void Options::read(const char* name, double& value) {
    if (const py::handle given = take(name)) value = number_of(given, name);
}

void Options::read(const char* name, std::string& value) {
    const py::handle given = take(name);
    if (!given) return;
    value = utf8_of(given, name);
    if (value.empty()) throw UsageError(fmt::format("{} is empty; leave it out, or give None", name));
}

void Options::read_path(const char* name, std::string& value) {
    if (const py::handle given = take(name)) value = path_of(given);
}

void Options::read_size(const char* name, std::uint64_t& value) {
    if (const py::handle given = take(name)) value = mpindex::read_size(name, utf8_of(py::str(given), name));
}

void Options::read_list(const char* name, std::vector<std::string>& values, bool commas) {
    const py::handle given = take(name);
    if (!given) return;
    const auto item_of = [name](py::handle item) {
        return PyIndex_Check(item.ptr()) ? id_of(item) : text_of(item, name);
    };
    if (py::isinstance<py::str>(given) && commas) {
        values = list_of(given.attr("split")(","), item_of);
    } else if (py::isinstance<py::str>(given) || !py::isinstance<py::iterable>(given)) {
        values = {item_of(given)};
    } else {
        // A mapping's values would be lost, and a set has no order to give to fields.
        if (PyDict_Check(given.ptr()) || PyAnySet_Check(given.ptr())) refuse_type(name, "a list or a str", given);
        values = list_of(given, item_of);
    }
}

void Options::finish() const {
    if (taken_ == given_.size()) return;
    std::string names;
    for (const std::string_view name : known_) names.append(names.empty() ? "" : ", ").append(name);
    for (const auto& item : given_) {
        const std::string name = text_of(item.first, "an option's name");
        if (std::ranges::contains(known_, name)) continue;
        throw py::type_error(fmt::format("there is no option '{}' here; there are {}", name, names));
    }
}

}  // namespace mpindex::python
