// Imports arbitrary bytes as CIFF. Besides crashing, it fails if anything but Error is thrown, or if an index that it
// made does not verify.

#include <fmt/core.h>
#include <sys/mman.h>

#include <array>
#include <boost/filesystem/operations.hpp>

#include "base/file.hpp"
#include "import/ciff_reader.hpp"
#include "mpindex/import.hpp"

using namespace mpindex;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const std::string path = fmt::format("/proc/self/fd/{}", memfd_create("input", 0));
    static const fs::path index = fs::temp_directory_path() / fs::unique_path("mpindex-fuzz-%%%%%%%%");
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    try {
        // The reader refuses most inputs, and does so far faster by itself.
        CiffReader reader(memory_source(bytes), "input");
        std::array<CiffPosting, 3> space{};
        while (reader.next_list()) {
            while (!reader.read_postings(space).empty()) {
            }
        }
        while (reader.next_document()) {
        }
        File::create(path).write(bytes);
        ImportOptions options;
        options.duplicates = Duplicates::last;
        options.slice_size = size % 2 == 0 ? 0 : 1024;
        (void)import_ciff(path, index.string(), options);
    } catch (const Error&) {
        return 0;
    }
    (void)verify_index(index.string());
    fs::remove_all(index);
    return 0;
}
