#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// A compact form, for use within one process, of anything with a Boost-style `serialize`.
namespace mpindex {

class Packer {
public:
    explicit Packer(std::string& out) : out_(out) {}

    template <class T>
    Packer& operator&(T& value) {
        if constexpr (std::is_scalar_v<T>) {
            put(static_cast<std::uint64_t>(value));
        } else if constexpr (std::is_same_v<T, std::string>) {
            put(value.size());
            out_ += value;
        } else if constexpr (requires { value.size(); }) {
            put(value.size());
            for (auto& element : value) *this& element;
        } else {
            value.serialize(*this, 0);
        }
        return *this;
    }

private:
    void put(std::uint64_t number) {
        for (; number >= 0x80; number >>= 7) out_ += static_cast<char>(number | 0x80);
        out_ += static_cast<char>(number);
    }

    std::string& out_;
};

class PackedReader {
public:
    explicit PackedReader(std::string_view in) : in_(in) {}

    [[nodiscard]] bool empty() const { return in_.empty(); }

    template <class T>
    PackedReader& operator&(T& value) {
        if constexpr (std::is_scalar_v<T>) {
            value = static_cast<T>(take());
        } else if constexpr (std::is_same_v<T, std::string>) {
            const std::size_t size = take();
            value = in_.substr(0, size);
            in_.remove_prefix(size);
        } else if constexpr (requires { value.size(); }) {
            value.resize(take());
            for (auto& element : value) *this& element;
        } else {
            value.serialize(*this, 0);
        }
        return *this;
    }

private:
    std::uint64_t take() {
        std::uint64_t number = 0;
        for (unsigned shift = 0;; shift += 7) {
            const auto byte = static_cast<std::uint8_t>(in_.front());
            in_.remove_prefix(1);
            number |= std::uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80) return number;
        }
    }

    std::string_view in_;
};

}  // namespace mpindex
