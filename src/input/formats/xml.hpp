#pragma once

#include <memory>

#include "input/mapper.hpp"
#include "input/stream/frame.hpp"

// XML whose records are the elements of one name.
namespace mpindex {

/// It only finds the records' tags, so that all ranks can share the parsing of one file.
[[nodiscard]] std::unique_ptr<Framer> xml_framer(const Dialect& dialect);

class XmlParser {
public:
    XmlParser();
    ~XmlParser();

    /// The values that it offers last until the next call.
    void parse(std::string_view record, Mapper& mapper, Draft& draft);

private:
    class Reader;
    std::unique_ptr<Reader> reader_;
};

}  // namespace mpindex
