#pragma once

#include <string>
#include <vector>

#include "input/files/input_file.hpp"

namespace mpindex {

/// A list of files in a few bytes each, since a plan may hold millions and one message a hundred thousand.
class PackedFiles {
public:
    PackedFiles() = default;
    explicit PackedFiles(const std::vector<InputFile>& files);

    [[nodiscard]] std::vector<InputFile> unpack() const;

    /// Whether the input holds no second archive is known only after the last file has been packed.
    void set_sole_archive(bool is_sole) { sole_archive_ = is_sole; }

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive & frame_ & sole_archive_;
    }

private:
    std::string frame_;
    bool sole_archive_ = false;
};

}  // namespace mpindex
