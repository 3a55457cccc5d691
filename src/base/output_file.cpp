#include "base/output_file.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace mpindex {
namespace {

fs::path temporary_for(const fs::path& path) {
    // Renaming would replace a device, a pipe or a link, where the user means what stands behind it.
    struct stat status {};
    if (path == "-" || (::lstat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode))) return {};
    return fmt::format("{}.{}.part", path.string(), ::getpid());
}

}  // namespace

OutputFile::OutputFile(const fs::path& path)
    : path_(path), temporary_(temporary_for(path)), file_(File::create(temporary_.empty() ? path : temporary_)) {}

OutputFile::~OutputFile() {
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void OutputFile::flush() {
    file_.write(buffer_.view());
    buffer_.clear();
}

void OutputFile::finish() {
    flush();
    if (temporary_.empty()) return;
    file_.sync();
    rename_path(temporary_, path_);
    temporary_.clear();
}

}  // namespace mpindex
