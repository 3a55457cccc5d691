#pragma once

// Values as bytes, for the ranks of one job. Whoever includes this links to Boost.Serialization.

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/array.hpp>
#include <boost/serialization/map.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <sstream>

#include "base/serializable.hpp"

namespace mpindex {

inline constexpr unsigned wire_flags = boost::archive::no_header | boost::archive::no_codecvt;

template <class Value>
[[nodiscard]] std::string to_wire(const Value& value) {
    std::stringbuf bytes;
    boost::archive::binary_oarchive(bytes, wire_flags) << value;
    return std::move(bytes).str();
}

template <class Value>
[[nodiscard]] Value from_wire(std::string bytes) {
    std::stringbuf source(std::move(bytes), std::ios::in);
    Value value;
    boost::archive::binary_iarchive(source, wire_flags) >> value;
    return value;
}

}  // namespace mpindex
