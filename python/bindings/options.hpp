#pragma once

#include <initializer_list>
#include <optional>
#include <utility>

#include "values.hpp"

namespace mpindex::python {

/// The keyword arguments of one call. One that is absent or None leaves its variable as it was.
class Options {
public:
    explicit Options(py::dict given) : given_(std::move(given)) {}

    /// Null if it is absent or None.
    [[nodiscard]] py::handle take(const char* name);

    void read(const char* name, bool& value);
    void read(const char* name, std::optional<bool>& value);
    void read(const char* name, unsigned& value);
    void read(const char* name, std::uint64_t& value);
    void read(const char* name, float& value);
    void read(const char* name, double& value);
    void read(const char* name, std::string& value);
    void read_path(const char* name, std::string& value);
    /// Bytes, or a text such as "4G".
    void read_size(const char* name, std::uint64_t& value);
    /// A list, or one text. With `commas`, that text is parted as the command line parts it.
    void read_list(const char* name, std::vector<std::string>& values, bool commas = true);

    template <class Value>
    void choose(const char* name, Value& value, std::initializer_list<std::pair<std::string_view, Value>> choices) {
        std::string chosen;
        read(name, chosen);
        if (chosen.empty()) return;
        std::string names;
        for (const auto& [word, meaning] : choices) {
            if (word == chosen) return void(value = meaning);
            names.append(names.empty() ? "" : ", ").append(word);
        }
        throw UsageError(std::string(name) + " must be one of " + names + ", not '" + chosen + "'");
    }

    /// Throws TypeError for an argument that nothing has asked for.
    void finish() const;

private:
    py::dict given_;
    std::vector<std::string_view> known_;
    std::size_t taken_ = 0;
};

}  // namespace mpindex::python
