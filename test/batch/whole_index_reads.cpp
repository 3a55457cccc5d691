// What the calls that read all of an index do when a file is lost under them.

#include <boost/filesystem/operations.hpp>
#include <catch2/catch.hpp>

#include "batch/sliced_index.hpp"
#include "index/index_reader.hpp"
#include "mpindex/export.hpp"
#include "mpindex/report.hpp"

using namespace mpindex;

TEST_CASE("a file that is emptied under an export or a report fails the call, and not the process", "[files]") {
    const test::SlicedIndex sliced(1, 4);
    const fs::path victim = IndexReader(sliced.folder).slices()[0].segment(1).path();
    const std::string bytes = read_file(victim);
    const fs::path output = sliced.dir.path() / "output";
    const Watch watch{.on_progress = [&](const Progress& progress) {
        if (progress.stage == "exporting" || progress.done + 1 == progress.total) fs::resize_file(victim, 0);
    }};
    CHECK_THROWS_AS(write_report(sliced.folder, output.string(), watch), CorruptFile);
    write_file(victim, bytes);
    ExportOptions options;
    options.watch = watch;
    CHECK_THROWS_AS(export_index(sliced.folder, ExportFormat::hadoop, output.string(), options), CorruptFile);
    CHECK(!fs::exists(output));
}
