#include <fmt/core.h>

#include "base/text.hpp"
#include "export/formats.hpp"

namespace mpindex {

void require_fits(std::string_view format, std::string_view what, std::uint64_t count, std::uint64_t limit) {
    if (count <= limit) return;
    throw Error(
        fmt::format("the index has {} {}, but the 32-bit fields of {} hold at most {}; index the collection in parts "
                    "and export each",
                    with_commas(count), what, format, with_commas(limit)));
}

ExportSummary export_index(const std::string& index, ExportFormat format, const std::string& output,
                           const ExportOptions& options) {
    if (output.empty()) throw UsageError("the name of the output is empty");
    const IndexReader reader(index);
    if (reader.settings().postings == PostingsLevel::docs) {
        throw Error(fmt::format(
            "{}: an export holds frequencies, and this index keeps none; build it with --postings freqs", index));
    }
    const Schema& schema = reader.settings().schema;
    const std::uint32_t field = options.field.empty() ? 0 : schema.number_of(options.field);
    if (field >= schema.texts()) {
        throw UsageError(
            fmt::format("an export holds a field of text or weights; choose one from {}", schema.describe()));
    }
    const auto write = format == ExportFormat::hadoop ? write_hadoop
                       : format == ExportFormat::ciff ? write_ciff
                                                      : write_pisa;
    Meter meter(options.watch);
    ExportSummary summary = write(LiveIndex(reader, field, meter), output);
    if (schema != Schema()) summary.field = schema[field].name;
    if (options.field.empty() && schema.texts() > 1) {
        summary.notices.push_back(fmt::format("the export holds only the field {}; choose with --field from {}",
                                              summary.field, schema.describe()));
    }
    return summary;
}

}  // namespace mpindex
