#pragma once

#include <memory>

#include "input/formats/draft.hpp"

namespace mpindex {

class Metadata;

/// Reads weights from a cell or a tag that holds a JSON object.
class WeightParser {
public:
    WeightParser();
    ~WeightParser();

    /// Returns whether `json` is an object. Its terms last until the next call.
    [[nodiscard]] bool parse(std::string_view json, Metadata& metadata, Draft& draft);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace mpindex
