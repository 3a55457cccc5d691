#pragma once

#include "input/mapper.hpp"

// The keys of what has none of its own: a page, a text file or a line.
namespace mpindex {

/// Fills the slots that are named after one of these WARC or HTTP headers. `url` and `date` stand for WARC's own.
void fill_header_slots(std::string_view headers, std::string_view url, Mapper& mapper, Draft& draft);

/// Fills the slots for `title` and `text` from the draft's fields after the first `kept`, which are those of the page.
void fill_page_slots(Mapper& mapper, Draft& draft, std::size_t kept = 0);

}  // namespace mpindex
