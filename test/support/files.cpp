#include "support/files.hpp"

#include <boost/filesystem/operations.hpp>

#include "support/skip.hpp"

namespace mpindex::test {

namespace {

/// Tests sync thousands of small files, which takes minutes on some disks.
fs::path temporary_root() {
    boost::system::error_code absent;
    const bool has_room = fs::space("/dev/shm", absent).available > (std::uintmax_t{2} << 30) && !absent;
    return has_room && std::getenv("TMPDIR") == nullptr ? "/dev/shm" : fs::temp_directory_path();
}

}  // namespace

TempDir::TempDir() : path_(temporary_root() / fs::unique_path("mpindex-test-%%%%%%%%%%%%")) {
    fs::create_directories(path_);
}

TempDir::~TempDir() {
    boost::system::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TempDir::write(const fs::path& name, std::string_view bytes) const {
    fs::path file = path_ / name;
    fs::create_directories(file.parent_path());
    File::create(file).write(bytes);
    return file;
}

std::optional<fs::path> sample(const fs::path& name) {
    const fs::path samples = fs::path(MPINDEX_SHARED_DIR) / "samples";
    if (fs::exists(samples)) return fs::canonical(samples) / name;
    skip("../shared/samples is absent");
    return std::nullopt;
}

}  // namespace mpindex::test
