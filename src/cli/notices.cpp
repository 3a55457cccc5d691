#include "cli/notices.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "mpindex/analysis.hpp"
#include "mpindex/lists.hpp"

namespace mpindex {

void print_notice(const std::string& notice) {
    fmt::print(stderr, "mpindex: {}\n", notice);
}

void notice_analysis(const Index& index) {
    if (const std::string note = analysis_note(index.settings().analyzer); !note.empty()) print_notice(note);
}

void notice_default_field(const Index& index, const std::string& named) {
    const Schema& schema = index.settings().schema;
    if (!named.empty() || schema.texts() == 1) return;
    print_notice(fmt::format("this is the field {}; choose with --field from {}", schema[0].name, schema.describe()));
}

void QueryNotices::add_termless(std::uint64_t line) {
    if (++termless_ <= max_termless_named) print_notice(at_line(path_, line, "the query has no terms to look for"));
}

void QueryNotices::add_failure(std::uint64_t line, const std::string& cause) {
    ++failures_;
    print_notice(at_line(path_, line, cause));
}

void QueryNotices::finish() const {
    if (termless_ > max_termless_named) print_notice(with_commas(termless_) + " queries in all have no terms");
    if (failures_ == 0) return;
    throw Error(fmt::format("{} of the queries could not be answered; mend those named above, or give --plain",
                            with_commas(failures_)));
}

}  // namespace mpindex
