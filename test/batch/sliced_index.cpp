#include "batch/sliced_index.hpp"

#include <fmt/core.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <catch2/catch.hpp>
#include <random>

#include "base/buffer.hpp"

namespace mpindex::test {

SlicedIndex::SlicedIndex(std::size_t slices, std::uint32_t partitions) {
    constexpr std::size_t slice_bytes = 4096;
    std::minstd_rand random(static_cast<unsigned>(slices));
    const auto words = [&](std::size_t count) {
        std::string text;
        while (count-- > 0) text += fmt::format("w{} ", random() % (1 + random() % 40));
        return text;
    };
    std::string corpus;
    for (documents = 0; corpus.size() < slices * slice_bytes; ++documents) {
        const std::string title = words(random() % 3);
        const std::string text = words(1 + random() % 30);
        corpus += fmt::format(R"({{"id":"d{0}","title":"{1}","text":"the {2}only{0}","colour":"c{3}","size":{4}}})"
                              "\n",
                              documents, title, text, documents * documents % 7, documents % 11);
    }
    options.inputs = {dir.write("corpus.jsonl", corpus).string()};
    options.input.fields = {"title", "text"};
    options.input.keywords = {"colour"};
    options.input.numbers = {"size"};
    options.store = true;
    options.slice_size = slice_bytes;
    options.partitions = partitions;
    build_index(folder, options);
}

std::string SlicedIndex::build_whole() const {
    BuildOptions whole = options;
    whole.slice_size = 0;
    whole.partitions = 1;
    build_index(folder + "-whole", whole);
    return folder + "-whole";
}

OpenCounter::OpenCounter(const fs::path& index) : events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
    REQUIRE(events_ >= 0);
    for (const fs::path& entry : fs::directory_iterator(index)) {
        if (!entry.filename().native().starts_with("slice-")) continue;
        // The closings are watched because equal events in a row are joined.
        const int watch = inotify_add_watch(events_, entry.c_str(), IN_OPEN | IN_CLOSE);
        REQUIRE(watch >= 0);
        folders_[watch] = entry.filename().string();
    }
}

OpenCounter::~OpenCounter() {
    close(events_);
}

std::map<std::string, std::map<std::string, unsigned>> OpenCounter::take() {
    std::map<std::string, std::map<std::string, unsigned>> opens;
    std::array<char, 65536> bytes{};
    for (ssize_t size = 0; (size = read(events_, bytes.data(), bytes.size())) > 0;) {
        for (const char* at = bytes.data(); at < bytes.data() + size;) {
            const auto mask = load<std::uint32_t>(at + offsetof(inotify_event, mask));
            const auto name_bytes = load<std::uint32_t>(at + offsetof(inotify_event, len));
            if ((mask & IN_Q_OVERFLOW) != 0) FAIL("too many files were opened to count them");
            if ((mask & IN_OPEN) != 0 && name_bytes > 0)
                ++opens[folders_.at(load<int>(at))][at + sizeof(inotify_event)];
            at += sizeof(inotify_event) + name_bytes;
        }
    }
    return opens;
}

std::size_t OpenCounter::take_files() {
    std::size_t sum = 0;
    for (const auto& [slice, files] : take()) sum += files.size();
    return sum;
}

}  // namespace mpindex::test
