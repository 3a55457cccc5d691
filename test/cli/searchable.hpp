#pragma once

#include "support/program.hpp"

namespace mpindex::test {

inline constexpr std::string_view fox_records = R"({"id":"a","contents":"The red fox\u001b"}
{"id":"b","contents":"red fox,\nred foxes"}
{"id":"c","contents":"an owl's den"}
)";

/// An index of a few records, built by the program.
struct Searchable {
    explicit Searchable(Words options = {"--store", "--analyzer", "english"}, std::string_view records = fox_records) {
        options.insert(options.begin(), {"build", file("in.jsonl", records), "-o", index});
        output_of(options);
    }

    [[nodiscard]] std::string file(const std::string& name, std::string_view bytes) const {
        return dir.write(name, bytes).string();
    }

    test::TempDir dir;
    std::string index = (dir.path() / "index").string();
};

}  // namespace mpindex::test
