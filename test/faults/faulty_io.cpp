// Preloaded into the program under test. FAULT_STEP=N makes its Nth write, sync, rename or mkdir fail as a full disk
// would; with FAULT_KILLS set, the process is killed there instead. FAULT_CLOSE=N fails its Nth close of a regular file
// that is open for writing only and not empty, as a full quota on NFS would.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/types.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace {

bool strikes_now() {
    static std::atomic<long> steps = 0;
    const char* const step = std::getenv("FAULT_STEP");
    if (step == nullptr || ++steps != std::strtol(step, nullptr, 10)) return false;
    std::fputs("[fault]\n", stderr);
    if (std::getenv("FAULT_KILLS") != nullptr) std::raise(SIGKILL);
    errno = ENOSPC;
    return true;
}

bool is_file(int descriptor) {
    struct stat status{};
    return descriptor > 2 && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

bool close_fails_now(int descriptor) {
    static std::atomic<long> closes = 0;
    struct stat status{};
    const char* const step = std::getenv("FAULT_CLOSE");
    return step != nullptr && is_file(descriptor) && (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY &&
           fstat(descriptor, &status) == 0 && status.st_size > 0 && ++closes == std::strtol(step, nullptr, 10);
}

template <class Result, class... Arguments>
Result call(const char* name, bool counts, Arguments... arguments) {
    if (counts && strikes_now()) return -1;
    return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

// Under other names, since the system's headers already declare these.
ssize_t faulty_write(int descriptor, const void* bytes, size_t size) __asm__("write");
int faulty_fsync(int descriptor) __asm__("fsync");
int faulty_close(int descriptor) __asm__("close");
int faulty_rename(const char* from, const char* to) __asm__("rename");
int faulty_mkdir(const char* path, mode_t mode) __asm__("mkdir");

ssize_t faulty_write(int descriptor, const void* bytes, size_t size) {
    return call<ssize_t>("write", is_file(descriptor), descriptor, bytes, size);
}

int faulty_fsync(int descriptor) {
    return call<int>("fsync", true, descriptor);
}

int faulty_close(int descriptor) {
    const bool fails = close_fails_now(descriptor);
    const int result = call<int>("close", false, descriptor);
    if (!fails) return result;
    std::fputs("[fault]\n", stderr);
    errno = EDQUOT;
    return -1;
}

int faulty_rename(const char* from, const char* to) {
    return call<int>("rename", true, from, to);
}

int faulty_mkdir(const char* path, mode_t mode) {
    return call<int>("mkdir", true, path, mode);
}
