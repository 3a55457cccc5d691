#pragma once

#include <memory>

#include "input/dialect.hpp"
#include "input/stream/frame.hpp"

namespace mpindex {

[[nodiscard]] inline bool can_resume(Framing framing) {
    return framing == Framing::lines || framing == Framing::trec;
}

[[nodiscard]] std::unique_ptr<Framer> make_framer(const Dialect& dialect);

}  // namespace mpindex
