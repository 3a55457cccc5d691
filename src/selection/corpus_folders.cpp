#include "selection/corpus_folders.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/filesystem/operations.hpp>
#include <charconv>
#include <optional>

#include "base/text.hpp"
#include "input/files/file_names.hpp"
#include "mpindex/error.hpp"

namespace mpindex {
namespace {

/// The name of which utf8_name made `name`, if it had to change it.
std::string unescaped_name(std::string_view name) {
    std::string bytes;
    for (std::size_t i = 0; i < name.size(); ++i) {
        unsigned byte = 0;
        if (name[i] == '%' && i + 2 < name.size()) std::from_chars(&name[i + 1], &name[i + 2] + 1, byte, 16);
        bytes += byte >= 0x80 ? static_cast<char>(byte) : name[i];
        if (byte >= 0x80) i += 2;
    }
    return bytes;
}

/// `folder` stands for the first `start` bytes of `source`. The file is the longest start of `source` that is one.
std::optional<CorpusFolders::FoundFile> find_below(const fs::path& folder, std::string_view source, std::size_t start) {
    for (std::size_t end = source.size();; end = source.rfind('/', end - 1)) {
        const std::string_view rest = end == std::string_view::npos ? "" : source.substr(start, end - start);
        if (rest.empty() && start == 0) return std::nullopt;
        for (const std::string& name : {std::string(rest), unescaped_name(rest)}) {
            const fs::path path = rest.empty() ? folder : folder / name.substr(start > 0 ? 1 : 0);
            boost::system::error_code is_no_file;
            if (fs::is_regular_file(path, is_no_file)) return {{path, std::string(source.substr(0, end))}};
        }
        if (rest.empty()) return std::nullopt;
    }
}

}  // namespace

CorpusFolders::CorpusFolders(const std::vector<std::string>& paths, std::string root) : root_(std::move(root)) {
    for (const std::string& path : paths) {
        if (!fs::exists(path)) throw Error(fmt::format("there is no {}, which --corpus names", printable(path)));
        fs::path whole = fs::absolute(path).lexically_normal();
        while (whole.filename() == ".") whole = whole.parent_path();
        folders_.push_back({path, utf8_name(whole.remove_trailing_separator().string())});
    }
}

std::vector<CorpusFolders::FoundFile> CorpusFolders::find(std::string_view source) const {
    // A source may start with the end of its argument's path, and the more of it fits, the surer the folder.
    for (std::size_t start = source.size();;) {
        const std::string lead = '/' + (start > 0 ? std::string(source.substr(0, start)) : root_);
        for (const bool needs_name : {true, false}) {
            std::vector<FoundFile> found;
            for (const Folder& folder : folders_) {
                if (needs_name ? !folder.name.ends_with(lead) : start > 0) continue;
                std::optional<FoundFile> file = find_below(folder.path, source, start);
                const auto is_same = [&](const FoundFile& other) { return fs::equivalent(file->path, other.path); };
                if (file && std::ranges::none_of(found, is_same)) found.push_back(std::move(*file));
            }
            if (!found.empty()) return found;
        }
        if (start == 0) break;
        const std::size_t slash = source.rfind('/', start - 1);
        start = slash == std::string_view::npos ? 0 : slash;
    }
    throw Error(fmt::format("no --corpus holds the index's file {}; name each folder that was built or added",
                            printable(source)));
}

}  // namespace mpindex
