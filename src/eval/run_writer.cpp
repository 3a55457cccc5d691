#include <fmt/compile.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/score_text.hpp"
#include "base/text.hpp"
#include "eval/judged_ranking.hpp"
#include "mpindex/eval.hpp"

namespace mpindex {
namespace {

/// Anserini's rule, in its float arithmetic, so that the two write the same lines.
class TieParter {
public:
    float part(float score) {
        score = static_cast<float>(std::floor(score * 1e4 + 0.5) / 1e4);
        ties_ = previous_ - score > 1e-4F ? 0 : ties_ + 1;
        score -= 1e-6F * static_cast<float>(ties_);
        // From 16 up a float cannot hold a millionth, and Anserini leaves a tie.
        if (!prints_lower(score)) score = previous_ - 1e-6F;
        while (!prints_lower(score)) score = std::min(score - 1e-7F, std::nextafter(score, -infinity));
        return previous_ = score;
    }

private:
    static constexpr float infinity = std::numeric_limits<float>::infinity();

    [[nodiscard]] bool prints_lower(float score) const {
        return !std::isfinite(score) || std::nearbyint(double{score} * 1e6) < std::nearbyint(double{previous_} * 1e6);
    }

    float previous_ = infinity;
    unsigned ties_ = 0;
};

}  // namespace

void check_run_field(std::string_view what, std::string_view text) {
    // Python's readers split at Unicode's white space too.
    bool fits = !text.empty();
    for (std::size_t at = 0; fits && at < text.size();) {
        UChar32 code = 0;
        U8_NEXT_OR_FFFD(text.data(), at, text.size(), code);
        fits = code > ' ' && (code < 0x7F || (code > 0x9F && !u_isUWhiteSpace(code)));
    }
    if (fits) return;
    throw Error(
        fmt::format("a run file cannot hold the {} '{}': its fields are parted by white space, so none may be "
                    "empty or hold white space or a control character; change it where it comes from",
                    what, printable(text)));
}

void check_run_tag(std::string_view tag) {
    try {
        check_run_field("tag", tag);
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

std::string exact_run_lines(std::string_view topic, std::span<const Retrieved> documents, std::string_view tag) {
    check_run_field("topic id", topic);
    check_run_field("tag", tag);
    fmt::memory_buffer lines;
    for (std::size_t rank = 0; const Retrieved* document : in_rank_order(documents)) {
        check_run_field("document id", document->id);
        fmt::format_to(fmt::appender(lines), "{} Q0 {} {} {} {}\n", topic, document->id, ++rank, document->score, tag);
    }
    return {lines.data(), lines.size()};
}

void append_run_lines(std::string& out, std::string_view topic, std::span<const Hit> hits, std::string_view tag) {
    check_run_field("topic id", topic);
    check_run_field("tag", tag);
    for (const Hit& hit : hits) check_run_field("document id", hit.id);
    TieParter ties;
    std::size_t rank = 0;
    fmt::memory_buffer lines;
    for (const Hit& hit : hits) {
        std::array<char, max_score_bytes> score;
        char* const end = put_score(score.data(), ties.part(hit.score));
        fmt::format_to(fmt::appender(lines), FMT_COMPILE("{} Q0 {} {} {} {}\n"), topic, hit.id, ++rank,
                       std::string_view(score.data(), end), tag);
    }
    out.append(lines.data(), lines.size());
}

}  // namespace mpindex
