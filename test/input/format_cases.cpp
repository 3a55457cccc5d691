#include "input/format_cases.hpp"

#include <catch2/catch.hpp>

#include "support/files.hpp"

namespace mpindex::test {

void check_cases(const std::vector<FormatCase>& cases) {
    const TempDir dir;
    for (const FormatCase& one : cases) {
        const fs::path file = dir.write(one.name, one.bytes);
        for (const std::uint64_t grain_bytes : {default_grain_bytes, std::uint64_t{7} + one.bytes.size() / 50}) {
            CAPTURE(one.name, one.bytes.substr(0, 400), grain_bytes);
            const Reading reading = read_input({file}, {one.options, grain_bytes});
            CHECK(reading.all_documents() == one.documents);
            if (one.skip_parts.empty()) CHECK(reading.all_skips().empty());
            for (const std::string& part : one.skip_parts) CHECK_THAT(reading.all_skips(), Catch::Contains(part));
        }
    }
}

}  // namespace mpindex::test
