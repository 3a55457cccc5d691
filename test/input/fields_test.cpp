#include <catch2/catch.hpp>

#include "base/content.hpp"
#include "input/format_cases.hpp"
#include "input/writing.hpp"
#include "support/files.hpp"

using namespace mpindex;
using namespace mpindex::test;

TEST_CASE("every format with names fills the same fields", "[input]") {
    const InputOptions options{.fields = {"title", "text"}, .keywords = {"url"}, .dates = {"date"}};
    const std::string document = "a=Den / red fox url:http://x.example/ date:2024-06-01";
    const std::string tags =
        "<title>Den</title><url>http://x.example/</url><date> 2024-06-01 </date><text>red fox</text><x>y</x>";
    const std::string page = "<title>Den</title><p>red fox";
    InputOptions in_xml = options;
    in_xml.record_tag = "r";
    check_cases({
        {"f.jsonl",
         R"({"date":"2024-06-01T02:00:00+02:00","text":"red fox","url":"http://x.example/","title":"Den","id":"a"})",
         document,
         {},
         options},
        {"f.csv", "id,Text,title,url,date\na,red fox,Den, http://x.example/,2024-06-01\n", document, {}, options},
        {"f.tsv",
         "a\thttp://x.example/\tDen\tred fox\t2024-06-01\n",
         document,
         {},
         {.fields = {"title=3", "text=4"}, .keywords = {"url=2"}, .dates = {"date=5"}}},
        {"f.trec", "<DOC><DOCNO>a</DOCNO>" + tags + "</DOC>", document, {}, options},
        {"f.xml", "<all><r id='a'>" + tags + "</r></all>", document, {}, in_xml},
        {"f.trecweb",
         "<DOC>\n<DOCNO>a</DOCNO><DATE>2024-06-01</DATE><DOCHDR>\nhttp://x.example/ 1\n</DOCHDR>" + page + "\n</DOC>\n",
         document,
         {},
         options},
        {"f.warc",
         warc_record("response", "a", "HTTP/1.1 200 OK\r\n\r\n" + page,
                     "WARC-Target-URI: <http://x.example/>\r\nWARC-Date: 2024-06-01T00:00:00Z\r\n"),
         document,
         {},
         options},
        {"a.html", page, "a=Den / red fox", {}, options},
        {"a.txt", "red fox", "a.txt / red fox", {}, options},
    });
}

TEST_CASE("fields join keys, and take absent, null and repeated values", "[input]") {
    const InputOptions typed{.keywords = {"k", "k=m.k"}, .numbers = {"n"}};
    check_cases({
        {"f.jsonl",
         R"({"id":"a","t":"1","u":"2","v":"3","w":"4"})",
         "a=4 / 1|3 / 2",
         {},
         {.text_fields = {"w"}, .fields = {"x=t", "u", "x=v"}}},
        {"f.jsonl", R"({"id":"a","text":"x"})", "a / x", {}, {.fields = {"title", "text"}}},
        {"f.jsonl",
         R"({"id":"a","text":"x","m":[{"k":"r"}],"k":["p",7,true,null,"","p"],"n":"-1.5e1"})",
         "a=x k:p k:7 k:true k:p k:r n:-15",
         {},
         typed},
        {"f.jsonl",
         "{\"text\":\"x\",\"n\":0}\n{\"text\":\"y\",\"k\":null,\"n\":null}\n{\"text\":\"z\",\"k\":[]}",
         "f.jsonl:1=x n:0; f.jsonl:2=y; f.jsonl:3=z",
         {},
         typed},
        {"f.csv", "About,,Values,\nid,text,k,n\na,x,p,2\n", "a=x k:p n:2", {}, {.keywords = {"k"}, .numbers = {"n"}}},
        {"f.tsv", "a\ten\tred fox\n", "a=red fox lang:en", {}, {.keywords = {"lang=2"}}},
        {"f.trec",
         "<DOC><DOCNO>a</DOCNO><K>p &amp; q</K><K>r</K></DOC>",
         "a=p & q r K:p & q K:r",
         {},
         {.keywords = {"K"}}},
        {"f.trec", "<DOC><DOCNO>a</DOCNO><TEXT><HL>h</HL> t</TEXT></DOC>", "a=h / h t", {}, {.fields = {"HL", "TEXT"}}},
        {"f.jsonl", R"({"source":"web","id":7,"text":"x"})", "web/7=x", {}, {.id_field = "source,id"}},
        {"f.csv", "source,id,text\nweb,7,x\n,8,y\n", "web/7=x", {"2 3", "the id is empty"}, {.id_field = "source,id"}},
        {"f.jsonl", R"({"id":7,"text":"x"})", "", {"no key 'source'"}, {.id_field = "source,id"}},
    });
}

TEST_CASE("a value of the wrong type is a bad record, with its place and key", "[input]") {
    const auto refused = [](const std::string& members, const std::string& words) {
        return FormatCase{"f.jsonl",
                          "{\"id\":\"a\",\"text\":\"x\"}\n{\"id\":\"b\",\"text\":\"y\"," + members + "}",
                          "a=x",
                          {"error f.jsonl 2 2: value of the wrong type: " + words},
                          {.keywords = {"k"}, .numbers = {"n"}, .dates = {"d"}}};
    };
    check_cases({
        refused(R"("n":"high")", "'n' holds 'high', which is not a number"),
        refused(R"("n":-Infinity)", "'n' holds '-Infinity', which is not a number"),
        refused(R"("n":true)", "'n' holds 'true'"),
        refused(R"("n":[1])", "'n' holds a list"),
        refused(R"("n":{"v":1})", "'n' holds '{"),
        refused(R"("n":9007199254740993)", "'n' holds '9007199254740993', which has too many digits"),
        refused(R"("d":"01/06/2024")", "'d' holds '01/06/2024', which is not an ISO 8601 date"),
        refused(R"("d":"2023-02-29")", "'d' holds"),
        refused(R"("k":{"v":1})", "'k' holds an object"),
        refused("\"k\":\"" + std::string(max_keyword_bytes + 1, 'k') + "\"", "'k' holds 32,769 bytes"),
    });
}

TEST_CASE("weights are taken as they are, or scaled", "[input]") {
    const InputOptions whole{.vector_field = "vector"};
    const InputOptions scaled{.vector_field = "vector", .scale = 100};
    const auto record = [](const std::string& vector) { return R"({"id":"a","vector":)" + vector + "}"; };
    check_cases({
        {"f.jsonl", record(R"({"Fox":3,"##\u00e9":2.0,"a.b":1e1,"owl":0})"), "a Fox^3 ##é^2 a.b^10", {}, whole},
        {"f.jsonl",
         R"({"id":"a","content":"x","vector":{"fox":0.647,"owl":0.004},"by":"the red fox"})",
         "a=x fox^65",
         {},
         scaled},
        {"f.jsonl", record("{}") + "\n" + record("null"), "a; a", {}, whole},
        {"f.tsv", "a\t{\"fox\": 1.5}\n", "a fox^150", {}, {.vector_field = "v=2", .scale = 100}},
        {"f.jsonl", record(R"({"fox":0.5})"), "", {"gives 'fox' the weight 0.5", "--scale"}, whole},
        {"f.jsonl", record(R"({"fox":-1})"), "", {"negative"}, whole},
        {"f.jsonl", record(R"({"fox":"1"})"), "", {"not a number"}, whole},
        {"f.jsonl", record(R"({"fox":NaN})"), "", {"not a number"}, whole},
        {"f.jsonl", record(R"({"fox":167773})"), "", {"when scaled is above"}, scaled},
        {"f.jsonl", record(R"({"":1})"), "", {"term of 0 bytes"}, whole},
        {"f.jsonl", record("[0.5]"), "", {"not an object from term to weight"}, whole},
        {"f.jsonl", R"({"id":"a","text":"x"})", "", {"no 'vector'"}, whole},
        {"f.jsonl", record(R"({"fox":1})"), "", {"in doubt", "--vector-field vector"}},
        {"f.jsonl", R"({"id":"a","contents":"","vector":{"fox":1}})", "a=", {"in doubt", "--vector-field vector"}},
    });
}

TEST_CASE("whole records are as they were in the input", "[input]") {
    const TempDir dir;
    const auto records = [&](const std::string& name, const std::string& bytes) {
        return read_input({dir.write(name, bytes)}, {.stores_records = true}).records;
    };
    const std::string object = R"({ "text":"caf\u00e9", "n":1.50})";
    CHECK(records("f.jsonl", "\xEF\xBB\xBF" + object + "\r\n" + object) == Strings{object, object});
    CHECK(records("f.json", "[" + object + ",\n" + object + "]") == Strings{object, object});
    CHECK(records("f.csv", "id,text\r\na,\"x\r\n\"\"y\"\"\"\r\n") == Strings{"a,\"x\r\n\"\"y\"\"\""});
    CHECK(records("f.trec", "\n<DOC><DOCNO>a</DOCNO>x</DOC>\n") == Strings{"<DOC><DOCNO>a</DOCNO>x</DOC>"});
    CHECK(records("f.html.gz", compressed("<p>x\n", "gzip")) == Strings{"<p>x\n"});
}

TEST_CASE("the options give the schema", "[input]") {
    CHECK(schema_of({}) == Schema());
    CHECK(schema_of({.text_fields = {"a", "b"}}) == Schema());
    CHECK(schema_of({.text_fields = {"a"},
                     .fields = {"t=b", "c", "t=d"},
                     .keywords = {"k"},
                     .numbers = {"n"},
                     .dates = {"d=e"}})
              .describe() == "contents, t, c, k (keyword), n (number), d (date)");
    CHECK(schema_of({.text_fields = {"a"}, .vector_field = "v"}).describe() == "v (weights)");
    CHECK_THROWS_AS(schema_of({.fields = {"a"}, .vector_field = "v"}), UsageError);
    CHECK_THROWS_AS(schema_of({.fields = {"a"}, .keywords = {"a"}}), UsageError);
    CHECK_THROWS_AS(schema_of({.numbers = {"n=a", "n=b"}}), UsageError);
}
