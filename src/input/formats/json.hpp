#pragma once

#include "input/mapper.hpp"

namespace mpindex {

class JsonParser {
public:
    explicit JsonParser(Mapper& mapper);
    ~JsonParser();

    /// `record` must lie in a Buffer, whose padding may be read. The values that it offers last until the next call.
    void parse(std::string_view record, Draft& draft);

private:
    class Walker;
    std::unique_ptr<Walker> walker_;
};

}  // namespace mpindex
