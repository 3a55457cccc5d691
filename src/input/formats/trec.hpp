#pragma once

#include "input/formats/html.hpp"
#include "input/mapper.hpp"
#include "input/stream/frame.hpp"

// TREC SGML and TRECWEB.
namespace mpindex {

/// Records from <DOC> to </DOC>. Whether a tag counts depends only on the bytes around it, so any byte range can be
/// read.
[[nodiscard]] std::unique_ptr<Framer> trec_framer(const Dialect& dialect);

void parse_trec(std::string_view record, MarkupStripper& stripper, Mapper& mapper, Draft& draft);

}  // namespace mpindex
