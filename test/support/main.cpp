#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

#include "support/skip.hpp"

namespace {

bool has_skipped = false;

}  // namespace

void mpindex::test::skip(std::string_view why) {
    has_skipped = true;
    WARN("skipped: " << why);
}

int main(int count, char** arguments) {
    // Catch2's own status is the number of failures, which could be taken for that of a skip.
    if (Catch::Session().run(count, arguments) != 0) return 1;
    return has_skipped ? MPINDEX_SKIPPED_STATUS : 0;
}
