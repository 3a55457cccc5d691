// Vectors of 32-bit numbers, and filters on them without a branch. Highway includes this once for each target.

#if defined(MPINDEX_CHOSEN_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef MPINDEX_CHOSEN_LANES
#undef MPINDEX_CHOSEN_LANES
#else
#define MPINDEX_CHOSEN_LANES
#endif

#include <hwy/highway.h>

#include "base/set_bits.hpp"

// Vectors would slow a loop of look-ups, and GCC drops its prefetches when it uses them.
#ifdef __clang__
#define MPINDEX_SCALAR_LOOP _Pragma("clang loop vectorize(disable)")
#else
#define MPINDEX_SCALAR_LOOP _Pragma("GCC novector")
#endif

HWY_BEFORE_NAMESPACE();
namespace mpindex::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<std::int32_t, 8>;
using Vector = hn::Vec<Tag>;

HWY_INLINE std::size_t lane_count() {
    return hn::Lanes(Tag());
}

HWY_INLINE Vector load_at(const std::uint32_t* at) {
    return hn::LoadU(Tag(), reinterpret_cast<const std::int32_t*>(at));
}

HWY_INLINE void store_at(Vector values, std::uint32_t* at) {
    hn::StoreU(values, Tag(), reinterpret_cast<std::int32_t*>(at));
}

HWY_INLINE Vector splat(std::size_t value) {
    return hn::Set(Tag(), static_cast<std::int32_t>(value));
}

/// Some lanes, to be moved to the front of any number of vectors.
class Choice {
public:
    /// Takes only the first `left` lanes into account.
    HWY_INLINE Choice(hn::Mask<Tag> chosen, std::size_t left) {
        hn::StoreMaskBits(Tag(), chosen, &bits_);
        if (left < lane_count()) bits_ &= static_cast<std::uint8_t>((1U << left) - 1);
    }

    [[nodiscard]] HWY_INLINE std::size_t count() const { return hwy::PopCount(bits_); }
    [[nodiscard]] HWY_INLINE Vector lanes() const {
        return hn::PromoteTo(Tag(), hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), set_bit_places[bits_].data()));
    }
    [[nodiscard]] HWY_INLINE Vector of(Vector values) const {
        return hn::TableLookupLanes(values, hn::IndicesFromVec(Tag(), lanes()));
    }

private:
    std::uint8_t bits_ = 0;
};

}  // namespace mpindex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
