#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace mpindex {

/// Any failure of mpindex. The message is meant for the user: it names the file, the place and the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An option or argument that cannot be right, whatever the files hold.
class UsageError : public Error {
public:
    using Error::Error;
};

/// The operating system refused to open, read, write or sync a file.
class IoError : public Error {
public:
    using Error::Error;
};

/// A file of an index is damaged.
class CorruptFile : public Error {
public:
    using Error::Error;
};

/// The caller asked a long call to stop.
class Cancelled : public Error {
public:
    Cancelled() : Error("the call was cancelled") {}
};

/// Something in the input does not fit the share of the memory budget that is set aside for it.
class MemoryTooSmall : public Error {
public:
    MemoryTooSmall(const std::string& what, std::uint64_t needed_bytes) : Error(what), needed_bytes_(needed_bytes) {}

    /// The share that would be enough.
    [[nodiscard]] std::uint64_t needed_bytes() const { return needed_bytes_; }

private:
    std::uint64_t needed_bytes_;
};

}  // namespace mpindex
