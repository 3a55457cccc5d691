#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "mpindex/query.hpp"

namespace mpindex {
namespace {

std::size_t count_characters(std::string_view text) {
    return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation_byte));
}

std::string point_at(std::string_view query, std::size_t offset, std::string_view cause) {
    constexpr std::size_t context = 50;
    const std::size_t begin = whole_characters(query, offset - std::min(offset, context)).size();
    const std::size_t end = std::min(whole_characters(query, offset + context).size(), valid_utf8_bytes(query));
    const std::string before = (begin > 0 ? "..." : "") + printable(query.substr(begin, offset - begin));
    const std::string after = printable(query.substr(offset, end - offset)) + (end < query.size() ? "..." : "");
    return fmt::format("bad query at character {}: {}\n  {}{}\n  {:>{}}", count_characters(query.substr(0, offset)) + 1,
                       cause, before, after, '^', count_characters(before) + 1);
}

}  // namespace

QueryError::QueryError(std::string_view query, std::size_t offset, std::string_view cause)
    : UsageError(point_at(query, offset, cause)), offset_(offset) {}

QueryError::QueryError(std::string_view cause) : UsageError(fmt::format("bad query: {}", cause)) {}

}  // namespace mpindex
