#pragma once

#include "input/formats/html.hpp"
#include "input/mapper.hpp"
#include "input/stream/frame.hpp"

// WARC 0.18, 1.0 and 1.1, and WET.
namespace mpindex {

/// It tells documents from other records itself, so that a video is never held in memory.
[[nodiscard]] std::unique_ptr<Framer> warc_framer();

void parse_warc(std::string_view record, MarkupStripper& stripper, Mapper& mapper, Draft& draft);

}  // namespace mpindex
