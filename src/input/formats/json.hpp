#pragma once

#include "input/formats/draft.hpp"
#include "input/formats/framer.hpp"

namespace mpindex {

/// Objects in an array, or one after another, however they are laid out in lines.
[[nodiscard]] std::unique_ptr<Framer> json_value_framer();

class JsonParser {
public:
    explicit JsonParser(const InputOptions& options);
    ~JsonParser();

    /// `record` must lie in a Buffer, whose padding may be read. The draft's views last until the next call.
    void parse(std::string_view record, Draft& draft);

private:
    class Walker;
    std::unique_ptr<Walker> walker_;
};

}  // namespace mpindex
