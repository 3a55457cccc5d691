#pragma once

#include <array>
#include <cmath>
#include <cstdint>

// Squared weights are whole numbers, so that a document's norm does not depend on the order of its terms.
namespace mpindex {

/// The squared weight of a term that occurs once.
inline constexpr std::uint64_t single_weight = 1 << 20;

[[nodiscard]] inline std::uint64_t squared_weight(std::uint32_t frequency) {
    constexpr auto exactly = [](std::uint32_t count) {
        const double weight = 1 + std::log(count);
        return static_cast<std::uint64_t>(std::llround(weight * weight * single_weight));
    };
    static const auto common = [&] {
        std::array<std::uint64_t, 1024> squares{};
        for (std::uint32_t count = 1; count < squares.size(); ++count) squares[count] = exactly(count);
        return squares;
    }();
    return frequency < common.size() ? common[frequency] : exactly(frequency);
}

[[nodiscard]] inline float cosine_norm_of(std::uint64_t squared_weights) {
    return static_cast<float>(std::sqrt(static_cast<double>(squared_weights) / single_weight));
}

}  // namespace mpindex
