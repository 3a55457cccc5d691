#pragma once

/// Tells Boost.Serialization the members of a struct. A structured binding must name them all, so one that is added to
/// the struct cannot be forgotten here.
#define MPINDEX_SERIALIZE(Type, ...)                                              \
    template <class Archive>                                                      \
    void serialize(Archive& archive, struct Type& value, unsigned /*version*/) {  \
        auto& [__VA_ARGS__] = value;                                              \
        [&archive](auto&... members) { (archive & ... & members); }(__VA_ARGS__); \
    }
