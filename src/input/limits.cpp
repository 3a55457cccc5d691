#include "input/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <unordered_set>

#include "base/text.hpp"
#include "input/skip.hpp"

namespace mpindex {
namespace {

constexpr std::uint64_t copies_of_a_record = 3;
constexpr std::uint64_t always_held_bytes = 64 << 10;

/// The share for input of a budget in which a text of `size` bytes that starts with `head` can be inverted.
double share_to_invert(std::string_view head, std::uint64_t size) {
    // What the inverter takes, scaled from its share of a budget to the input's.
    constexpr double for_a_word = 10;
    constexpr double for_a_new_word = 100;
    constexpr double for_its_byte = 4;
    const auto is_in_word = [](unsigned char byte) { return byte >= 0x80 || std::isalnum(byte) != 0; };
    std::unordered_set<std::string_view> known;
    double words = 0;
    double vocabulary = 1;
    double halfway_vocabulary = 1;
    for (const auto* at = head.begin(); (at = std::find_if(at, head.end(), is_in_word)) != head.end(); ++words) {
        const std::string_view word(at, std::find_if_not(at, head.end(), is_in_word));
        at = word.end();
        if (known.insert(word).second) vocabulary += for_a_new_word + for_its_byte * static_cast<double>(word.size());
        if (at - head.begin() <= head.end() - at) halfway_vocabulary = vocabulary;
    }
    // By Heaps' law, a vocabulary grows with a power of the text's length.
    const double power = std::min(std::log2(vocabulary / halfway_vocabulary), 1.0);
    const double times = static_cast<double>(size) / static_cast<double>(std::max<std::size_t>(head.size(), 1));
    return std::max(for_a_word * words * times, vocabulary * std::pow(times, power));
}

}  // namespace

std::uint64_t largest_record(std::uint64_t memory_limit) {
    return std::clamp(memory_limit / copies_of_a_record, always_held_bytes, max_record_bytes);
}

void check_field_count(std::size_t count) {
    if (count <= max_record_values) return;
    throw BadInput(reasons::too_large,
                   fmt::format("the record has more than {} fields", with_commas(max_record_values)));
}

void refuse_values(std::size_t count, std::string_view where) {
    check_field_count(count);
    throw MemoryTooSmall(
        fmt::format("{}: a record of {} values or more does not fit in memory", printable(where), with_commas(count)),
        max_record_values * bytes_of_a_value);
}

void throw_record_needs_memory(std::string_view where, std::uint64_t size, std::string_view head) {
    const auto to_invert = static_cast<std::uint64_t>(share_to_invert(head.substr(0, 1 << 20), size));
    throw MemoryTooSmall(fmt::format("{}: a record of {} does not fit in memory", printable(where), human_bytes(size)),
                         std::max(size * copies_of_a_record, to_invert));
}

}  // namespace mpindex
