#include <fmt/core.h>

#include "base/text.hpp"
#include "export/formats.hpp"
#include "output/result_file.hpp"

namespace mpindex {
namespace {

void write_uint32(ResultFile& file, std::uint64_t value) {
    file.write(bytes_of(static_cast<std::uint32_t>(value)));
}

void write_line(ResultFile& file, std::string_view what, std::string_view text) {
    if (text.find_first_of("\r\n") != std::string_view::npos) {
        throw Error(
            fmt::format("PISA lists one {0} a line, so it cannot hold the {0} '{1}'; export --to ciff or hadoop", what,
                        printable(text)));
    }
    file.write(text);
    file.write("\n");
}

}  // namespace

ExportSummary write_pisa(const LiveIndex& index, const fs::path& output) {
    const std::string& stem = output.string();
    if (stem == "-" || stem.ends_with('/') || stem.ends_with(".gz")) {
        throw UsageError("PISA's index is five uncompressed files; give -o their common name, such as pisa/corpus");
    }
    require_fits("PISA", "documents", index.documents(), UINT32_MAX);
    ResultFile docs(stem + ".docs", index.folder());
    ResultFile freqs(stem + ".freqs", index.folder());
    ResultFile sizes(stem + ".sizes", index.folder());
    ResultFile terms(stem + ".terms", index.folder());
    ResultFile documents(stem + ".documents", index.folder());

    write_uint32(sizes, index.documents());
    index.for_each_document([&](std::string_view id, std::uint32_t length) {
        write_line(documents, "id", id);
        write_uint32(sizes, length);
    });

    ExportSummary summary{index.documents()};
    write_uint32(docs, 1);
    write_uint32(docs, index.documents());
    index.for_each_term([&](const LiveIndex::Term& term) {
        require_fits("PISA", "terms or more", ++summary.terms, UINT32_MAX);
        summary.postings += term.documents;
        write_line(terms, "term", term.text);
        write_uint32(docs, term.documents);
        write_uint32(freqs, term.documents);
        index.for_each_block(term, [&](const LiveIndex::Block& block) {
            const std::size_t bytes = block.documents.size_bytes();
            const auto base = static_cast<std::uint32_t>(block.base);
            char* out = docs.room(bytes);
            for (const std::uint32_t document : block.documents) out = store(out, base + document);
            docs.set_end(out);
            freqs.write({reinterpret_cast<const char*>(block.frequencies), bytes});
        });
    });

    // A full disk must show before any file takes the place of an older export's.
    const auto files = {&docs, &freqs, &sizes, &terms, &documents};
    for (ResultFile* file : files) file->end();
    for (ResultFile* file : files) file->commit();
    return summary;
}

}  // namespace mpindex
