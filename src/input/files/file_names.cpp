#include "input/files/file_names.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <array>

#include "base/utf8.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

std::string_view last_extension(std::string_view path) {
    for (std::size_t i = path.size(); i > 0 && path[i - 1] != '/'; --i) {
        if (path[i - 1] == '.') return path.substr(i);
    }
    return {};
}

bool is_packed_tar(std::string_view extension) {
    return ascii::is_one_of(extension, {"tgz", "tbz", "tbz2", "txz", "tzst"});
}

/// Whether the glob matches some run of whole parts of the path.
bool glob_matches(std::string_view glob, const std::string& path) {
    while (glob.starts_with("./") || glob.starts_with("**/")) glob.remove_prefix(glob.find('/') + 1);
    if (glob.ends_with('/')) glob.remove_suffix(1);
    std::string pattern(glob);
    const int flags = FNM_LEADING_DIR | (pattern.find("**") == ascii::npos ? FNM_PATHNAME : 0);
    for (std::size_t start = 0;; ++start) {
        if (fnmatch(pattern.c_str(), path.c_str() + start, flags) == 0) return true;
        if ((start = path.find('/', start)) == ascii::npos) break;
    }
    const std::size_t any_folders = pattern.find("/**/");
    return any_folders != ascii::npos && glob_matches(pattern.erase(any_folders, 3), path);
}

bool any_glob_matches(const std::vector<std::string>& globs, const std::string& path) {
    return std::any_of(globs.begin(), globs.end(), [&](const std::string& glob) { return glob_matches(glob, path); });
}

}  // namespace

std::string_view base_name(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::string_view without_compression(std::string_view path) {
    const std::string_view extension = last_extension(path);
    const bool is_numbered_z = extension.size() == 2 && ascii::is_digit(extension[0]) && extension != "7z" &&
                               ascii::lower(extension[1]) == 'z';
    if (is_numbered_z || ascii::is_one_of(extension, {"gz", "gzip", "zst", "zstd", "bz2", "xz", "z"})) {
        path.remove_suffix(extension.size() + 1);
    }
    return path;
}

std::string_view format_extension(std::string_view path) {
    const std::string_view extension = last_extension(without_compression(path));
    return is_packed_tar(extension) ? "tar" : extension;
}

bool has_archive_name(std::string_view path) {
    return ascii::is_one_of(format_extension(path), {"tar", "zip"});
}

bool has_index_name(std::string_view path) {
    return ascii::same(format_extension(path), "ciff");
}

std::uint64_t estimate_text_bytes(std::string_view path, std::uint64_t disk_bytes) {
    const std::string_view extension = last_extension(path);
    const bool is_packed =
        without_compression(path).size() < path.size() || is_packed_tar(extension) || ascii::same(extension, "zip");
    return is_packed ? 4 * disk_bytes : disk_bytes;
}

bool is_hidden(std::string_view path) {
    while (!path.empty()) {
        const std::string_view part = ascii::take_until(path, '/');
        if ((part.starts_with('.') && part != "." && part != "..") || part == "__MACOSX") return true;
    }
    return false;
}

bool is_excluded(const std::string& path, const InputOptions& options) {
    return any_glob_matches(options.exclude, path);
}

bool is_selected(const std::string& path, const InputOptions& options) {
    return !is_excluded(path, options) &&
           (options.include.empty() || any_glob_matches(options.include, path) || has_archive_name(path));
}

bool has_code_name(std::string_view path) {
    const std::string_view extension = format_extension(path);
    return ascii::is_one_of(
               extension,
               {"c",    "h",    "cc",    "cpp",   "cxx",   "hh", "hpp",   "hxx",  "inc",  "cu",  "cs",  "go",   "rs",
                "java", "kt",   "scala", "swift", "m",     "mm", "d",     "zig",  "f",    "f90", "py",  "pyi",  "rb",
                "pl",   "pm",   "php",   "lua",   "r",     "jl", "js",    "mjs",  "jsx",  "ts",  "tsx", "vue",  "dart",
                "css",  "scss", "hs",    "ml",    "erl",   "ex", "clj",   "el",   "lisp", "scm", "sh",  "bash", "bat",
                "ps1",  "sql",  "s",     "asm",   "proto", "mk", "cmake", "toml", "yaml", "yml", "ini", "cfg"}) ||
           ascii::is_one_of(base_name(without_compression(path)), {"makefile", "dockerfile"});
}

bool has_text_name(std::string_view path) {
    return ascii::is_one_of(format_extension(path),
                            {"txt", "text", "md", "markdown", "mdx", "rst", "adoc", "org", "tex", "eml"}) ||
           has_code_name(path) || has_description_name(path);
}

bool has_description_name(std::string_view path) {
    const std::string_view name = base_name(path);
    const auto starts_name = [&](std::string_view word) { return ascii::starts(name, word); };
    // The last two are READMEs of the TREC disks.
    constexpr std::array words{"readme", "license", "licence", "copying", "readchg", "readfrcg"};
    return std::ranges::any_of(words, starts_name) || ascii::same(format_extension(name), "dtd");
}

std::string utf8_name(std::string_view name) {
    std::string valid;
    for (std::size_t size = 0; (size = valid_utf8_bytes(name)) < name.size(); name.remove_prefix(size + 1)) {
        valid += fmt::format("{}%{:02X}", name.substr(0, size), static_cast<unsigned char>(name[size]));
    }
    return valid.append(name);
}

}  // namespace mpindex
