#pragma once

#include <cstdint>

namespace mpindex {

/// Every 64-bit processor has 128-bit vectors, and the packed layout is four lanes wide, so nothing is left to choose
/// at run time.
using Lanes = std::uint32_t __attribute__((vector_size(16)));

/// Each lane plus those before it.
inline Lanes running_sums(Lanes values) {
    values += __builtin_shufflevector(values, Lanes{}, 4, 0, 1, 2);
    return values + __builtin_shufflevector(values, Lanes{}, 4, 4, 0, 1);
}

/// All bits in the lanes from `first` on, and none in those before.
inline Lanes lanes_from(int first) {
    using Signed = std::int32_t __attribute__((vector_size(16)));
    return reinterpret_cast<Lanes>(Signed{1, 2, 3, 4} > first);
}

inline Lanes last_lane(Lanes values) {
    return __builtin_shufflevector(values, values, 3, 3, 3, 3);
}

}  // namespace mpindex
