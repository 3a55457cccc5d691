#include "input/writing.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <memory>
#include <stdexcept>

namespace mpindex::test {
namespace {

std::string write_archive(const Members& members, const char* format, const char* filter, const char* options) {
    std::string bytes;
    const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(), archive_write_free);
    const auto check = [&](la_ssize_t status) {
        if (status < ARCHIVE_WARN) throw std::runtime_error(archive_error_string(writer.get()));
    };
    const auto append = [](archive*, void* out, const void* block, std::size_t size) {
        static_cast<std::string*>(out)->append(static_cast<const char*>(block), size);
        return static_cast<la_ssize_t>(size);
    };
    check(archive_write_set_format_by_name(writer.get(), format));
    if (filter != nullptr) check(archive_write_add_filter_by_name(writer.get(), filter));
    check(archive_write_set_options(writer.get(), options));
    check(archive_write_set_bytes_in_last_block(writer.get(), 1));
    check(archive_write_open(writer.get(), &bytes, nullptr, append, nullptr));
    for (const auto& [name, content] : members) {
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                                  archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_mode(entry.get(), (name.ends_with('/') ? AE_IFDIR : AE_IFREG) | 0644);
        archive_entry_set_size(entry.get(), std::ssize(content));
        check(archive_write_header(writer.get(), entry.get()));
        if (!content.empty()) check(archive_write_data(writer.get(), content.data(), content.size()));
    }
    check(archive_write_close(writer.get()));
    return bytes;
}

}  // namespace

std::string compressed(std::string_view bytes, const char* filter) {
    return write_archive({{"data", std::string(bytes)}}, "raw", filter, "");
}

std::string archived(const Members& members, const char* format, const char* options) {
    return write_archive(members, format, nullptr, options);
}

std::string json_line(std::string_view id, std::string_view contents) {
    return R"({"id":")" + std::string(id) + R"(","contents":")" + std::string(contents) + "\"}\n";
}

std::string warc_record(std::string_view type, std::string_view id, std::string_view block, std::string_view headers) {
    return "WARC/1.1\r\nWARC-Type: " + std::string(type) + "\r\nWARC-Record-ID: " + std::string(id) + "\r\n" +
           std::string(headers) + "Content-Length: " + std::to_string(block.size()) + "\r\n\r\n" + std::string(block) +
           "\r\n\r\n";
}

std::string warc_response(std::string_view id, std::string_view http_headers, std::string_view body) {
    return warc_record("response", id, "HTTP/1.1 200 OK\r\n" + std::string(http_headers) + "\r\n" + std::string(body));
}

}  // namespace mpindex::test
