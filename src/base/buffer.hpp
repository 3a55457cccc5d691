#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace mpindex {

/// Bytes that may be read or overwritten past a Buffer's capacity, so that hot loops can move whole words.
inline constexpr std::size_t buffer_padding = 64;

namespace detail {
/// Moves an allocation of `old_bytes` to one of `new_bytes`, keeping its first `used_bytes`; a size of 0 frees it.
/// Large ones are mapped on huge pages, which spares page faults and gives the memory straight back when freed.
void* reallocate(void* block, std::size_t old_bytes, std::size_t used_bytes, std::size_t new_bytes);
}  // namespace detail

/// A growable array for hot paths. Unlike std::vector it leaves new elements uninitialised and is padded.
template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Buffer() = default;
    explicit Buffer(std::size_t size) { resize(size); }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    Buffer(Buffer&& other) noexcept { swap(other); }
    Buffer& operator=(Buffer&& other) noexcept {
        Buffer(std::move(other)).swap(*this);
        return *this;
    }
    ~Buffer() {
        if (data_) detail::reallocate(data_, allocated_bytes(), 0, 0);
    }

    [[nodiscard]] T* data() { return data_; }
    [[nodiscard]] const T* data() const { return data_; }
    [[nodiscard]] T* begin() { return data_; }
    [[nodiscard]] const T* begin() const { return data_; }
    [[nodiscard]] T* end() { return data_ + size_; }
    [[nodiscard]] const T* end() const { return data_ + size_; }
    [[nodiscard]] T& operator[](std::size_t index) { return data_[index]; }
    [[nodiscard]] const T& operator[](std::size_t index) const { return data_[index]; }
    [[nodiscard]] T& back() { return data_[size_ - 1]; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t capacity() const { return capacity_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] std::string_view view() const
        requires std::is_same_v<T, char>
    {
        return {data_, size_};
    }

    void reserve(std::size_t capacity) {
        if (capacity <= capacity_ && data_) return;
        data_ = static_cast<T*>(
            detail::reallocate(data_, allocated_bytes(), size_ * sizeof(T), capacity * sizeof(T) + buffer_padding));
        capacity_ = capacity;
    }

    /// Makes room for `count` more elements and returns where they go. Follow with `set_end`.
    [[nodiscard]] T* room(std::size_t count) {
        if (size_ + count > capacity_ || !data_) [[unlikely]] {
            reserve(std::max(size_ + count, 2 * capacity_));
        }
        return end();
    }
    void set_end(const T* new_end) { size_ = static_cast<std::size_t>(new_end - data_); }

    void resize(std::size_t size) {
        if (size >= size_) (void)room(size - size_);
        size_ = size;
    }
    void assign(std::size_t size, T value) {
        resize(size);
        std::fill_n(data_, size, value);
    }
    void clear() { size_ = 0; }
    void push_back(T value) {
        *room(1) = value;
        ++size_;
    }
    void append(std::span<const T> values) {
        std::copy(values.begin(), values.end(), room(values.size()));
        size_ += values.size();
    }
    void swap(Buffer& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

private:
    [[nodiscard]] std::size_t allocated_bytes() const { return data_ ? capacity_ * sizeof(T) + buffer_padding : 0; }

    T* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

using Bytes = Buffer<char>;

/// Reads a value from memory of any alignment.
template <class T>
[[nodiscard]] T load(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

/// Writes a value to memory of any alignment, and returns the address after it.
template <class T>
char* store(char* to, const T& value) {
    std::memcpy(to, &value, sizeof value);
    return to + sizeof value;
}

template <class T>
[[nodiscard]] std::string_view bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace mpindex
