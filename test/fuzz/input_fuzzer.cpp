// Reads arbitrary bytes as a file of one format, whole and in small grains. Besides crashing, it fails if anything is
// thrown, if a field is not UTF-8, or if the two readings differ.

#include <unistd.h>

#include <boost/filesystem/operations.hpp>
#include <cstdlib>

#include "input/reading.hpp"

namespace {

using namespace mpindex;

class FuzzFile {
public:
    explicit FuzzFile(const std::string& extension)
        : path(fs::temp_directory_path() / fs::unique_path("mpindex-fuzz-%%%%%%%%." + extension)),
          file(File::create(path)) {}
    ~FuzzFile() { unlink(path.c_str()); }

    fs::path path;
    File file;
};

std::unique_ptr<FuzzFile> input;

void name_fields(test::ReadSettings& settings) {
    settings.options.fields = {"title", "text"};
    settings.options.keywords = {"k"};
    settings.options.numbers = {"n"};
    settings.options.dates = {"date"};
    settings.stores_records = true;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
    const std::string program = (*arguments)[0];
    input = std::make_unique<FuzzFile>(program.substr(program.rfind('_') + 1));
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    lseek(input->file.descriptor(), 0, SEEK_SET);
    input->file.write(bytes);
    fs::resize_file(input->path, size);

    test::ReadSettings settings{.grain_bytes = 16 << 10, .memory_limit = 16 << 20};
    if (size % 5 == 0) settings.options.text_fields = {"title", "m.k"};
    if (size % 5 == 1) name_fields(settings);
    if (size % 4 == 0 && input->path.extension() == ".xml") settings.options.record_tag = "page";
    if (size % 7 == 0) settings.options.encoding = "Shift_JIS";
    if (size % 3 == 0) settings.options.replace_invalid = true;
    try {
        const test::Reading whole = test::read_input({input->path}, settings);
        settings.grain_bytes = 1 + size / 4 + size % 13;
        const test::Reading cut = test::read_input({input->path}, settings);
        // How much of a damaged stream is recovered depends on the size of the reads.
        if (whole.all_skips().find("damaged") != std::string::npos) return 0;
        if (cut.documents != whole.documents || cut.places != whole.places || cut.records != whole.records)
            std::abort();
    } catch (const MemoryTooSmall&) {
        return 0;
    }
    return 0;
}
