#pragma once

#include <functional>

namespace mpindex {

/// Where a search lets its caller end it. It refers to a Scope's function, which may be empty.
class Checkpoint {
public:
    explicit Checkpoint(const std::function<void()>& call) : call_(call ? &call : nullptr) {}

    void pass() const {
        if (call_ != nullptr) (*call_)();
    }

private:
    const std::function<void()>* call_;
};

}  // namespace mpindex
