#include "import/ciff_description.hpp"

#include <algorithm>
#include <charconv>

namespace mpindex {
namespace {

/// What stands between the label and the next semicolon or end of a sentence.
std::string_view labelled(std::string_view text, std::string_view label) {
    const std::size_t start = text.find(label);
    if (start == std::string_view::npos) return {};
    text.remove_prefix(start + label.size());
    text = text.substr(0, std::min(text.find(';'), text.find(". ")));
    return text.substr(0, text.size() - (text.ends_with('.') ? 1 : 0));
}

}  // namespace

CiffDescription parse_description(std::string_view text) {
    if (!text.starts_with("Exported by mpindex.")) return {};
    CiffDescription described{std::string(labelled(text, "Analyzer: ")), std::string(labelled(text, "stemmer: "))};
    const std::string_view count = labelled(text, "stop words: ");
    std::from_chars(count.data(), count.data() + count.size(), described.stop_words);
    for (const auto& [label, kind] :
         {std::pair(" Field: ", FieldKind::text), std::pair(" Weights: ", FieldKind::weights)}) {
        if (const std::string_view name = labelled(text, label); !name.empty())
            described.schema = Schema({{std::string(name), kind}});
    }
    return described;
}

}  // namespace mpindex
