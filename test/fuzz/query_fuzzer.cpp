// Reads arbitrary bytes as a query, and makes a snippet with what comes of them. Besides crashing, it fails on any
// error but a QueryError that points into the query.

#include <array>
#include <cstdlib>

#include "search/query_parser.hpp"
#include "search/snippet.hpp"

using namespace mpindex;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const IndexSettings settings{
        .analyzer = make_analyzer_settings("standard", "porter", "english"),
        .schema = Schema({{"t"}, {"u"}, {"k", FieldKind::keyword}, {"n", FieldKind::number}, {"d", FieldKind::date}})};
    static Analyzer analyzer(settings.analyzer);
    const std::string text(reinterpret_cast<const char*>(data), size);
    const std::array fields{FieldText{0, "The red foxes"}, FieldText{1, "wi-fi 北京大学 แมวกินปลา 3.14 é"}};
    for (const Query& query : {Query{text}, Query{.text = text, .pretokenized = true}, Query{text, Syntax::phrase}}) {
        try {
            (void)make_snippet(fields, settings.schema, parse_query(query, analyzer, settings), analyzer, "[", "]");
        } catch (const QueryError& error) {
            if (error.offset() >= size) std::abort();
        }
    }
    return 0;
}
