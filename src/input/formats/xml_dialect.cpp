#include "input/formats/xml_dialect.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "input/key_names.hpp"
#include "input/skip.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

constexpr std::array<std::string_view, 1> wiki_records{"page"};
constexpr std::array<std::string_view, 2> wiki_text{"title", "revision.text"};
constexpr std::array<std::string_view, 2> pubmed_records{"PubmedArticle", "PubmedBookArticle"};
constexpr std::array<std::string_view, 4> pubmed_text{"BookTitle", "ArticleTitle", "VernacularTitle", "AbstractText"};

constexpr std::array<XmlKeys, 3> known_collections{
    {{}, {"mediawiki", wiki_records, "id", wiki_text}, {"PubmedArticleSet", pubmed_records, "PMID", pubmed_text}}};

struct XmlProlog {
    std::string_view declaration;
    std::string_view doctype;
    std::string_view root;  ///< empty if this is not XML
};

/// The size of a document type declaration, whose own declarations hold `>` in brackets, quotes and comments.
std::size_t doctype_size(std::string_view text) {
    bool in_subset = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '>' && !in_subset) return at + 1;
        if (c == '[' || c == ']') in_subset = c == '[';
        if (c == '"' || c == '\'') {
            at = std::min(text.find(c, at + 1), text.size());
        } else if (text.substr(at).starts_with("<!--")) {
            at = std::min(text.find("-->", at), text.size());
        }
    }
    return text.size();
}

XmlProlog read_prolog(std::string_view head, std::size_t* size = nullptr) {
    XmlProlog prolog;
    std::string_view rest = ascii::trim_front(head);
    const auto take = [&](std::size_t count) {
        const std::string_view taken = rest.substr(0, count);
        rest = ascii::trim_front(rest.substr(taken.size()));
        return taken;
    };
    const auto size_through = [&](std::string_view end) { return std::min(rest.find(end), rest.size()) + end.size(); };
    while (rest.starts_with("<?") || rest.starts_with("<!")) {
        if (rest.starts_with("<!--")) {
            take(size_through("-->"));
        } else if (rest.starts_with("<!")) {
            prolog.doctype = take(doctype_size(rest));
        } else if (const std::string_view instruction = take(size_through("?>")); instruction.starts_with("<?xml ")) {
            prolog.declaration = instruction;
        }
    }
    if (rest.starts_with('<')) prolog.root = xml_name_at(rest.substr(1));
    if (size != nullptr) *size = prolog.root.empty() ? 0 : head.size() - rest.size();
    return prolog;
}

XmlRoot root_named(std::string_view name) {
    const auto found = std::ranges::find(known_collections, name, &XmlKeys::root);
    return found == known_collections.end() ? XmlRoot::unknown
                                            : static_cast<XmlRoot>(found - known_collections.begin());
}

std::string_view declared_charset(std::string_view declaration) {
    declaration.remove_prefix(std::min(declaration.find("encoding"), declaration.size()));
    declaration.remove_prefix(std::min(declaration.find_first_of("\"'"), declaration.size()));
    return declaration.empty() ? declaration : declaration.substr(1, declaration.find(declaration[0], 1) - 1);
}

}  // namespace

const XmlKeys& keys_under(XmlRoot root) {
    return known_collections.at(static_cast<std::size_t>(root));
}

std::string_view xml_name_at(std::string_view text) {
    return {text.begin(),
            std::ranges::find_if(text, [](char c) { return ascii::is_space(c) || c == '/' || c == '>'; })};
}

bool opens_like_xml_records(std::string_view head, const InputOptions& options) {
    const std::string_view root = read_prolog(head).root;
    return !root.empty() && (!options.record_tag.empty() || root_named(root) != XmlRoot::unknown);
}

void detect_xml(std::string_view head, const InputOptions& options, Dialect& dialect) {
    std::size_t size = 0;
    const XmlProlog prolog = read_prolog(head, &size);
    dialect.framing = Framing::xml;
    dialect.preamble_bytes += static_cast<std::uint32_t>(size);
    dialect.charset = declared_charset(prolog.declaration);
    if (prolog.doctype.find("<!ENTITY") != ascii::npos) dialect.doctype = prolog.doctype;
    dialect.root = root_named(prolog.root);
    if (!options.record_tag.empty() && !is_among(options.record_tag, keys_under(dialect.root).records)) {
        dialect.root = XmlRoot::unknown;
    }
    dialect.record_tag = options.record_tag;
    if (dialect.root == XmlRoot::unknown && options.record_tag.empty()) {
        throw BadInput(reasons::wrong_format,
                       fmt::format("name the elements of <{}> that are records with --record-tag",
                                   printable(prolog.root.substr(0, 60))));
    }
}

}  // namespace mpindex
