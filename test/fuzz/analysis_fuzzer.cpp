// Analyses arbitrary bytes. Besides crashing, it fails if a term is over the limit, or if valid UTF-8 gives other terms
// in pieces than uncut.

#include <array>
#include <cstdlib>

#include "analysis/piece_analyzer.hpp"
#include "input/stream/charset.hpp"

using namespace mpindex;

namespace {

struct Analyzers {
    explicit Analyzers(const AnalyzerSettings& settings) : cutting(settings), whole(settings) {}

    Analyzer cutting;
    PieceAnalyzer whole;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static std::array all{Analyzers(make_analyzer_settings("standard")), Analyzers(make_analyzer_settings("english")),
                          Analyzers(make_analyzer_settings("whitespace", "porter")),
                          Analyzers(make_analyzer_settings("simple"))};
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    // A piece that is all ASCII is trusted to come from the scanner, and this space keeps the text from being one.
    const std::string one_piece = "\u2003" + std::string(text);
    for (auto& [cutting, whole] : all) {
        std::vector<std::string> terms;
        for (Token& token : cutting.analyze(text)) {
            if (token.term.size() > max_term_bytes) std::abort();
            terms.push_back(std::move(token.term));
        }
        std::vector<std::string> uncut;
        for (const std::string_view term : whole.analyze(one_piece).terms) {
            if (!term.empty()) uncut.emplace_back(term);
        }
        if (terms != uncut && is_valid_utf8(text)) std::abort();
    }
    return 0;
}
