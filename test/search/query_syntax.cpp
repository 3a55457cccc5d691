// What the syntax of fields comes to, before any index is asked.

#include <fmt/core.h>

#include <array>
#include <catch2/catch.hpp>

#include "base/column_value.hpp"
#include "base/content.hpp"
#include "search/query_parser.hpp"
#include "search/snippet.hpp"

using namespace mpindex;

namespace {

struct FieldedParser {
    FieldedParser() : analyzer(make_analyzer_settings("english")) {
        settings.schema = Schema({{"title"},
                                  {"text"},
                                  {"tag", FieldKind::keyword},
                                  {"meta.score", FieldKind::number},
                                  {"day", FieldKind::date}});
    }

    [[nodiscard]] std::optional<QueryNode> parse(const Query& query) { return parse_query(query, analyzer, settings); }

    [[nodiscard]] std::string show(const Query& query) {
        const std::optional<QueryNode> root = parse(query);
        return root ? show_node(*root) : "";
    }

    [[nodiscard]] std::string show_node(const QueryNode& node) const {
        std::string text = node.role == ClauseRole::required ? "+" : node.role == ClauseRole::excluded ? "-" : "";
        if (node.field) text += settings.schema[*node.field].name + (node.kind == QueryNode::Kind::keyword ? '=' : ':');
        std::string inner;
        for (const QueryNode& clause : node.clauses) inner += ' ' + show_node(clause);
        for (const QueryTerm& term : node.terms) inner += '_' + term.text;
        if (node.kind == QueryNode::Kind::range) {
            const auto end = [&](std::int64_t value) { return column_text(settings.schema[*node.field].kind, value); };
            text += node.low == no_value + 1 ? "" : end(node.low);
            text += ".." + (node.high == INT64_MAX ? "" : end(node.high));
        } else if (node.pattern) {
            text += node.pattern->starts()[0] + "...";
        } else {
            text += node.clauses.empty() ? inner.substr(1) : '(' + inner.substr(1) + ')';
        }
        return node.weight == 1 ? text : fmt::format("{}^{}", text, node.weight);
    }

    IndexSettings settings;
    Analyzer analyzer;
};

}  // namespace

TEST_CASE("a field governs the word, phrase or group after it", "[syntax]") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"title:Foxes red", "(title:fox red)"},
        {"title: fox", "title:fox"},
        {"title:\"red fox\"^2", "title:red_fox^2"},
        {"title:(red -text:owl (+fox den)) bat", "(bat (title:red (+title:fox title:den) -text:owl))"},
        {"title:fox text:fox fox title:fox", "(fox title:fox^2 text:fox)"},
        {"-title:wi-fi +title:/Fo.x/", "(+title:fo... -title:wi_fi)"},
        {"title:the", ""},
        {"https://x.org/p?q=1~2", "http_x.org_p_q_1_2"},
        {"title://x title::x title\\:x c:/x 1:2 note: title:", "(1_2 c_x note titl titl_x^2 title:x)"},
        {"tag:En-GB", "tag=En-GB"},
        {"tag:OR tag:(\"New *\" OR a\\:b why?)", "(tag=New * tag=OR tag=a:b tag=why?)"},
        {"tag:https://X.org/~p?q=1", "tag=https://X.org/~p?q=1"},
        {"tag:https://X.org/*", "tag:https://X.org/..."},
        {"tag:/usr/bin", "tag=/usr/bin"},
        {"meta.score:-5", "meta.score:-5..-5"},
        {"meta.score:(-5 NOT 1e1)", "(meta.score:-5..-5 -meta.score:10..10)"},
        {"meta.score:>=0.5^3", "meta.score:0.5..^3"},
        {"meta.score:(>0 AND <= 2)", "(+meta.score:..2 +meta.score:5e-324..)"},
        {"meta.score:[ * to 2 ] meta.score:*", "(meta.score:..2 meta.score:..)"},
        {"day:[2024-01 TO 2024-06]", "day:2024-01-01..2024-06-30T23:59:59.999999Z"},
        {"day:{2024-01 TO 2024-06}", "day:2024-02-01..2024-05-31T23:59:59.999999Z"},
        {"day:>2024", "day:2025-01-01.."},
        {"day:(2024-06-01T10:00+02:00)", "day:2024-06-01T08:00:00Z..2024-06-01T08:00:59.999999Z"},
        {"day:[\"2024-06-01 10:00\" TO *]", "day:2024-06-01T10:00:00Z.."},
    };
    FieldedParser parser;
    for (const auto& [query, expected] : cases) {
        CAPTURE(query);
        CHECK(parser.show({query}) == expected);
    }
    CHECK(parser.show(Clause::group({Clause::words("Foxes"), Clause::keyword("tag", "A b").required(),
                                     Clause::range("meta.score", {0.1}, {}), Clause::range("day", {}, {"1970", false})})
                          .in("title")) == "(+tag=A b title:fox meta.score:0.1.. day:..1969-12-31T23:59:59.999999Z)");
}

TEST_CASE("a value that its field cannot take is refused", "[syntax]") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"titel:fox", "its fields are title, text, tag (keyword), meta.score (number), day (date)"},
        {"Title:(fox)", "no field \"Title\""},
        {"meta.scor2:1", "no field"},
        {"titel:/f.x/", "no field"},
        {"ulr:https://x.org", "no field"},
        {"title:-fox", "before the field"},
        {"title:[a TO b]", "needs a number or date field"},
        {"tag:>5", "needs a number or date field"},
        {"tag:\"a b\"~1", "whole values"},
        {"meta.score:high", "\"high\" is not one"},
        {"meta.score:>", "\"\" is not one"},
        {"meta.score:1,5", "\"1,5\" is not one"},
        {"meta.score:1*", "a value or a range"},
        {"meta.score:[1 2]", "has the form"},
        {"meta.score:[1 TO 2", "has the form"},
        {"tag:\"\"", "no keyword is empty"},
        {"day:[2024-06 TO 2024-01]", "ends before it starts"},
        {"fox tag=en", "as in tag:VALUE"},
        {"meta.score > 1", "as in meta.score:>=VALUE"},
        {"day:2024-13", "dates such as"},
        {"title:(fox", "never closed"},
    };
    FieldedParser parser;
    for (const auto& [query, cause] : cases) {
        CAPTURE(query);
        CHECK_THROWS_WITH(parser.parse({query}), Catch::Contains(cause));
    }
    CHECK_THROWS_AS(parser.parse(Clause::term("fox").in("titel")), QueryError);
}

TEST_CASE("an index of weights takes the words of a query as they are", "[syntax]") {
    FieldedParser parser;
    parser.settings.schema = Schema({{"vector", FieldKind::weights}});
    CHECK(parser.show({"##ing^2 The wi-fi"}) == "(##ing^2 The wi-fi)");
    CHECK(parser.show({"( ( \" a:b", Syntax::plain}) == "(\" (^2 a:b)");
}

TEST_CASE("a snippet comes from the field that matches best, and names it", "[snippet]") {
    FieldedParser parser;
    std::array texts{FieldText{0, "The fox"}, FieldText{1, "A red fox"}};
    const auto snippet = [&](const std::string& query) {
        return make_snippet(texts, parser.settings.schema, parser.parse({query}), parser.analyzer, "[", "]");
    };
    CHECK(snippet("fox") == "title: The [fox]");
    CHECK(snippet("red fox") == "text: A [red] [fox]");
    CHECK(snippet("text:f?x title:red") == "text: A red [fox]");
    CHECK(snippet("tag:fox tag:f* day:2024") == "title: The fox");
    texts[0].searched = false;
    CHECK(snippet("fox") == "text: A red [fox]");
    texts[0].text = "";
    CHECK(snippet("owl") == "text: A red fox");
}
