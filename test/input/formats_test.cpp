#include <catch2/catch.hpp>

#include "input/format_cases.hpp"
#include "input/limits.hpp"
#include "input/writing.hpp"
#include "support/files.hpp"

using namespace mpindex;
using namespace mpindex::test;
using namespace std::string_literals;

namespace {

std::string utf16(std::string_view latin1) {
    std::string wide;
    for (const char c : latin1) wide += {c, '\0'};
    return wide;
}

std::map<std::string, std::uint64_t> tallies_of(const std::string& name, const std::string& bytes) {
    const TempDir dir;
    return read_input({dir.write(name, bytes)}).tallies;
}

const std::string bom = "\xEF\xBB\xBF";
const std::string replacement = "\xEF\xBF\xBD";

}  // namespace

TEST_CASE("JSON records give their ids and text", "[input]") {
    const std::string a = json_line("a", "x");
    const std::string c = json_line("c", "z");
    const std::string deep = std::string(max_field_depth + 1, '[') + std::string(max_field_depth + 1, ']');
    check_cases({
        {"f.jsonl", a + "{\"id\":\"b\",\n" + c, "a=x; c=z", {"error f.jsonl 2 2: malformed record"}},
        {"f.jsonl", "{\"id\":\"b\",\n" + c, "c=z", {"error f.jsonl 1 1: malformed record"}},
        {"f.jsonl", "A title\n" + c, "c=z", {"f.jsonl 1 1", "expected a JSON object"}},
        {"f.jsonl", R"({"id":"a","summary":"x"})", "", {"'id', 'summary'", "--text-field"}},
        {"f.jsonl", R"({"id":"a","summary":"x"})", "a=x", {}, {.text_fields = {"summary", "other"}}},
        {"f.jsonl", bom + "{\"id\":\"a\",\"contents\":\"x\"}\r\n\r\n \n" + bom + c + R"({"id":"d","text":"w"})",
         "a=x; c=z; d=w"},
        {"f.jsonl", R"({"id":9007199254740993,"contents":"x"})", "9007199254740993=x"},
        {"f.jsonl", R"({"id": 123456789012345678901234567890 ,"contents":7})", "123456789012345678901234567890=7"},
        {"f.jsonl", R"({"pid":"p1","docid":"d1","passage":"x"})", "p1=x"},
        {"f.jsonl", R"({"text":"b","url":"u","title":"t","_id":"007"})", "007=t|b"},
        {"f.jsonl", R"({"url":"u","title":"t","headings":"h","body":"b","docid":"d"})", "d=u|t|h|b"},
        {"f.jsonl", R"({"ID":"a","title":"t","Contents":"x"})", "a=x"},
        {"f.jsonl", R"({"\u0069d":"a","title":null,"abstract":NaN,"text":["x",["y"]]})", "a=x|y"},
        {"f.jsonl", "{\"text\":\"x\"}\n\n{\"text\":\"y\"}\n", "f.jsonl:1=x; f.jsonl:2=y"},
        {"f.jsonl", R"({"m":{"k":"a","t":"x"},"id":"b"})", "a=x", {}, {.id_field = "m.k", .text_fields = {"m.t"}}},
        {"f.jsonl", R"({"id":"a","text":{"en":"x"}})", "", {"--text-field text.KEY"}},
        {"f.jsonl", a, "", {"no key 'name'"}, {.id_field = "name"}},
        {"f.jsonl", json_line("a", R"(x\u0000y \ud800 z\\ud800 \ud83d\ude00)"),
         "a=x\0y "s + replacement + " z\\ud800 😀"},
        {"f.jsonl", json_line("a", "") + json_line("b", "?!") + c, "a=; b=?!; c=z"},
        {"f.jsonl", json_line("a b", "x") + json_line("", "y"), "a b=x", {"2 2: missing or empty id"}},
        {"f.jsonl", R"({"id":null,"text":"x"})", "", {"missing or empty id"}},
        {"f.jsonl", json_line(std::string(max_id_bytes + 1, 'i'), "x") + c, "c=z", {"id too long"}},
        {"f.jsonl", "{\"contents\":" + deep + "}\n" + c, "c=z", {"nested too deeply"}},
        {"f.jsonl", R"({"id":"a","text":"x","m":)" + std::string(5000, '[') + std::string(5000, ']') + "}", "a=x"},
        {"f.jsonl", a + R"({"text":"y"} {"text":"w"})", "a=x", {"2 2", "more follows"}},
        {"f.jsonl", json_line("a", "caf\xE9"), "", {"--encoding", "--replace-invalid"}},
        {"f.jsonl", json_line("a", "caf\xE9"), "a=caf" + replacement, {}, {.replace_invalid = true}},
        {"f.jsonl", json_line("a", "\x95\x5C"), "a=表", {}, {.encoding = "Shift_JIS"}},
        {"f.jsonl", "", "", {"error f.jsonl 0 0: file without records"}},
        {"f.json", "[\n {\"id\": \"a\",\n  \"text\": \"}\\\"\"},\n {\"id\": \"b\", \"text\": \"y\"}\n]\n",
         "a=}\"; b=y"},
        {"f.json", "{\n\"id\": \"a\",\n\"text\": \"x\"\n}\n{\"id\": \"b\",\n\"text\": \"y\"}", "a=x; b=y"},
        {"f.json", R"({"id":"a","text":"x"}{"id":"b","text":"y"})", "a=x; b=y"},
        {"f.json", "[" + a + ",", "a=x", {"truncated"}},
        {"f.json", "[" + a + ",\n{\"id\":\"b\",\n" + c + "]", "a=x; c=z", {"f.json 2 3", "never closes"}},
        {"f.json", "[\"s\", " + a + ", [1]]", "a=x", {"f.json 1 1", "f.json 3 2"}},
        {"shard-00", a + c, "a=x; c=z"},
    });
    CHECK(tallies_of("f.jsonl", json_line("a", R"(\ud800 \udc00)")).at("invalid characters replaced") == 2);
}

TEST_CASE("tables give their ids and text", "[input]") {
    check_cases({
        {"f.tsv", bom + "a\tx\r\n\r\n\t\r\nb\ty\r\nc\tz", "a=x; b=y; c=z"},
        {"f.tsv", "a\tx\rb\ty\r", "a=x; b=y"},
        {"f.tsv", "1\the said \"go\n2\tand \"went\n", "1=he said \"go; 2=and \"went"},
        {"f.tsv", "1\t\"a\tb\nc\"\n", "1=a b c", {}, {.quotes = true}},
        {"f.tsv", "D1\thttp://x.example\tA title\tthe body\n", "D1=http://x.example|A title|the body"},
        {"f.tsv", "x\tD1\ty\n", "D1=y", {}, {.id_field = "2", .text_fields = {"3"}}},
        {"f.tsv", "red fox\t1\nan owl\t2\na vole\t3\n", "", {"column 1 looks like text", "--id-field 2"}},
        {"f.tsv", "red fox\t1\nan owl\t2\na vole\t3\n", "1=red fox; 2=an owl; 3=a vole", {}, {.id_field = "2"}},
        {"f.tsv", "red fox\t1\nan owl\t2\na vole\t3\n", "red fox=1; an owl=2; a vole=3", {}, {.id_field = "1"}},
        {"f.tsv", "no 1\t中文\nno 2\t中文\nno 3\t中文\n", "no 1=中文; no 2=中文; no 3=中文"},
        {"f.tsv", "red fox\td1\nowl\td2\na vole\td3\n", "", {"column 1 looks like text"}},
        {"f.tsv", "中文\td1\n文字\td2\n", "", {"column 1 looks like text"}},
        {"f.tsv", "New York\tcity\nSan Jose\ttown\n", "New York=city; San Jose=town", {}, {.text_fields = {"2"}}},
        {"f.tsv", "a\tx\n", "", {"no header with a column 'body'"}, {.text_fields = {"body"}}},
        {"f.tsv", "1\ttext\n2\ty\n", "1=text; 2=y"},
        {"f.tsv", "\"id\"\t\"text\"\n1\t\"a \"\"b\"\"\"\n", "1=a \"b\""},
        {"f.tsv", "\"a\"\t\"x\"\n\"b\"\t\"y\"\n", "a=x; b=y"},
        {"f.tsv", "id,text\n1,\"a, b\"\n2,\"c \"\"d\"\"\"\n", "1=a, b; 2=c \"d\""},
        {"f.tsv", "id;text\n1;\"a\"\n", "1=\"a\"", {}, {.quotes = false}},
        {"f.tsv", "My posts\t\na\tx\nb\t\n", "a=x; b="},
        {"f.tsv", "a\tx" + std::string(max_record_values, '\t') + "\nb\ty", "b=y", {"more than 1,000,000 fields"}},
        {"f.tsv", "id\ttext\ttitle\n1\tx\tt\nid\ttext\ttitle\n2\ty\n", "1=t|x; 2=y"},
        {"f.tsv", "id\ttext\n", "id=text", {}, {.header = false}},
        {"f.tsv", "k\tv\n1\tx\n", "1=x", {}, {.id_field = "1", .text_fields = {"2"}, .header = true}},
        {"f.tsv", "a\tx\nno tab\n", "a=x", {"f.tsv 2 2", "only one column"}},
        {"f.tsv", "a\tcaf\xE9\n", "", {"error f.tsv 1 1", "--encoding", "--replace-invalid"}},
        {"f.tsv", "a\tcaf\xE9\n", "a=café", {}, {.encoding = "windows-1252"}},
        {"f.tsv", "a\t\x82\n", "", {"not valid Shift_JIS"}, {.encoding = "Shift_JIS"}},
        {"f.tsv", "\xFF\xFE" + utf16("a\tcaf\xE9\r\nb\ty"), "a=café; b=y"},
        {"f.tsv", utf16("a\tcaf\xE9\n"), "a=café", {}, {.encoding = "UTF-16LE"}},
        {"f.tsv", utf16("a\tx\n"), "", {"--encoding UTF-16LE"}},
        {"f.csv", "ID;Title;Text\r\n1;\"a;b\";\"two\r\nlines\"\r\n", "1=a;b|two lines"},
        {"f.csv", "My corpus,,\n,,\nid, text ,year\n1, \"say \"\"a\"\"\",2020\n,,\n", "1=say \"a\""},
        {"f.csv", "Posts, 2020\nid,text,year\n1,x,2020\n", "1=x"},
        {"f.csv", "sep=;\nid;text\n1;a, b\n", "1=a, b"},
        {"f.csv", "1;a, b\n2;c, d\n", "1=a, b; 2=c, d"},
        {"f.csv", "1,a; b\n2,c; d\n", "1=a; b; 2=c; d"},
        {"f.csv", "\"a\"b\nid,text\n1,x\n", "1=x"},
        {"f.csv", "title,year\nx,1\n", "f.csv:1=x"},
        {"f.csv",
         "id,text\n1,5\" disk\n2,a,b\n3,\"c\"d\n4,z\n",
         "1=5\" disk; 4=z",
         {"2 3", "3 columns", "3 4", "closing quote"}},
        {"f.csv", "id,text\n1,\"open\n2,y\n", "", {"f.csv 1 2", "never closes"}},
        {"f.csv", "id,text\n1,\"open\n2,y\n", "1=\"open; 2=y", {}, {.quotes = false}},
        {"f.csv", "id,claim\n1,x\n", "", {"'id', 'claim'", "--text-field"}},
        {"f.csv", "id,text\n1,x\n", "", {"no column 'txet'"}, {.text_fields = {"text", "txet"}}},
    });
}

TEST_CASE("text files and lines are documents", "[input]") {
    check_cases({
        {"f.txt", bom + "red\r\nfox", "f.txt=red fox"},
        {"f.txt", "", "f.txt="},
        {"f.txt", "{\"not\": \"a corpus\"}", "f.txt={\"not\": \"a corpus\"}"},
        {"f.jsonl", "{}", "f.jsonl={}", {}, {.format = "text"}},
        {"f.txt", "red\n\nfox\n", "f.txt:1=red; f.txt:2=fox", {}, {.format = "lines"}},
        {"f.txt", "a red fox\nb\n", "a=red fox; b=", {}, {.format = "lines", .id_field = "1"}},
        {"f.txt", "a\u00A0red\u00A0fox\n", "a=red\u00A0fox", {}, {.format = "lines", .id_field = "1"}},
        {"f.png", "\x89PNG\r\n\x1A\n\0\0"s, "", {"error f.png 0 0: binary file"}},
    });
}

TEST_CASE("TREC records give their ids and text", "[input]") {
    const std::string b = "<DOC>\n<DOCNO>b</DOCNO>\ny\n</DOC>\n";
    const auto page = [](const std::string& header, const std::string& html) {
        return "<DOC>\n<DOCNO>w</DOCNO>\n<DOCHDR>\nhttp://x.example/\n" + header + "\n</DOCHDR>\n" + html +
               "\n</DOC>\n";
    };
    check_cases({
        {"f.trec", "a\tred fox\n", "", {"error f.trec 0 0", "holds no TREC record"}},
        {"f", "<doc lang=\"en\">\n<DocNo> a </DocNo>\n<TEXT>1 < 2 fox</TEXT></doc>\n", "a=1 < 2 fox"},
        {"f.trec", "<DOC>\n<DOCNO>a</DOCNO>\nx\n" + b, "b=y", {"error f.trec 1 1", "no </DOC>"}},
        {"f.trec", b + "<DOCNO>a</DOCNO>\nx\n</DOC>\n", "b=y", {"error f.trec 2", "no <DOC>"}},
        {"f.trec", b + "<DOC>\n<DOCNO>c</DOCNO>\ncut", "b=y", {"error f.trec 2 5"}},
        {"f.trec", "<DOC>x</DOC>", "", {"no <DOCNO>"}},
        {"f.xml", "<?xml version=\"1.0\"?><all><doc id='a'>x</doc><doc id=\"b\"><![CDATA[<y>]]></doc></all>",
         "a=x; b=<y>"},
        {"f.trec",
         "<DOC><DOCNO>a</DOCNO><HL>red</HL><TEXT>x <y and z> <me@x.example> <F P=1>R&amp;D<!-- c --> a<b</TEXT></DOC>",
         "a=red x <y and z> <me@x.example> R&D a<b"},
        {"f.trec",
         "<DOC><DOCNO>a</DOCNO><HL>h</HL><X>no</X><TEXT>t</TEXT><text>u</text></DOC>",
         "a=t u|h",
         {},
         {.text_fields = {"TEXT", "hl"}}},
        {"f.trec", b, "", {"no <BODY>"}, {.text_fields = {"BODY"}}},
        {"f.trec", "<DOC><DOCNO>a</DOCNO>caf\xE9</DOC>", "a=caf" + replacement},
        {"f.trec", "<DOC><DOCNO>a</DOCNO>caf\xE9</DOC>", "", {"invalid encoding"}, {.replace_invalid = false}},
        {"f", page("Content-Type: text/html; charset=ISO-8859-1", "<title>t</title>caf\xE9 \x80"), "w=t|café €"},
        {"f", page("", "<doc>\nred\n</doc>\n a <DOC> b"), "w=red a b"},
    });
    CHECK(tallies_of("f.trec", "Title\n" + b + "<!-- fine -->\n" + b).at("stretches of text outside any record") == 1);
}

TEST_CASE("HTML gives the words that a reader sees", "[input]") {
    check_cases({
        {"f.html", "<td>red</td><td>fox</td><script>var owl</script>caf&eacute;", "f=red fox café"},
        {"f.html.gz", compressed("<title>a<b></title><b>r</b>ed<br>fox<!-- > owl --><style>p{}</style>", "gzip"),
         "f=a<b>|red fox"},
        {"f.htm", "<a href='x>y' title=\">\">a</a> 1 < 2 &copy 3 &#x41;&#150;&bogus;", "f.htm=a 1 < 2 © 3 A–&bogus;"},
        {"f.html", "<title>never closed<p>x<script src='a'/>y", "f=never closed x y"},
        {"f.html", "<meta charset=koi8-r>\xC4\xC1", "f=да"},
        {"f.html", "<meta http-equiv=Content-Type content='text/html; charset=utf-16'>é", "f=é"},
        {"f.html", "<meta charset=koi8-r>\xE9", "f=é", {}, {.encoding = "latin1"}},
        {"f.html", "<p>caf\xE9", "", {"invalid encoding"}},
        {"page", "<!DOCTYPE html><p>x", "page=x"},
    });
}

TEST_CASE("WARC responses give their pages", "[input]") {
    const std::string html = "Content-Type: text/html\r\n";
    const std::string a = warc_response("<a>", html, "<p>red fox");
    const std::string others =
        warc_record("warcinfo", "<i>", "software: x") + warc_record("request", "<r>", "GET / HTTP/1.1\r\n\r\n");
    const std::string gzip = compressed("<p>red fox", "gzip");
    const std::string gzipped = "Content-Encoding: gzip\r\n";
    const std::string brotli = "\x0B\x01\x80red\x03";
    std::string wrong_length = warc_record("response", "<w>", "0123456789");
    wrong_length.replace(wrong_length.find("10\r"), 2, "30");
    check_cases({
        {"f.warc", others + a, "<a>=red fox"},
        {"f", warc_record("response", "<a>", "HTTP/1.0 200 OK\n\nx", "WARC-TREC-ID: t\r\n\r\n"), "t=x"},
        {"f.wet",
         warc_record("conversion", "<a>", "1 <b> 2", "content-type: text/plain\r\nWARC-Refers-To:\r\n <b>\r\n"),
         "<b>=1 <b> 2",
         {},
         {.id_field = "warc-refers-to"}},
        {"f.warc", warc_response("<a>", "Transfer-Encoding: chunked\r\n", "2\r\nre\r\n5;x=1\r\nd fox\r\n0\r\n\r\n"),
         "<a>=red fox"},
        {"f.warc", warc_response("<a>", "Transfer-Encoding: chunked\r\n" + gzipped, "red\r\nfox"), "<a>=red fox"},
        {"f.warc", warc_response("<a>", gzipped, gzip), "<a>=red fox"},
        {"f.warc", warc_response("<a>", "Content-Encoding: deflate\r\n", gzip.substr(10, gzip.size() - 18)),
         "<a>=red fox"},
        {"f.warc", warc_response("<a>", "Content-Encoding: br\r\n", brotli), "<a>=red"},
        {"f.warc", warc_response("<a>", "Content-Encoding: br\r\n", "red fox"), "<a>=red fox"},
        {"f.warc", warc_response("<a>", gzipped, gzip.substr(0, gzip.size() - 4)), "", {"HTTP body", "truncated"}},
        {"f.warc", warc_response("<a>", "Content-Type: text/html;charset=\"koi8-r\"\r\n", "\xC4\xC1"), "<a>=да"},
        {"f.warc", warc_response("<p>", "Content-Type: image/png\r\n", "\x89PNG\0"s) + a, "<a>=red fox"},
        {"f.warc", a + a.substr(0, a.size() - 8), "<a>=red fox", {"f.warc 2 0", "truncated"}},
        {"f.warc", wrong_length + a, "<a>=red fox", {"f.warc 1 0", "Content-Length"}},
        {"f.warc", "WARC/1.0\r\nWARC-Type: response\r\n\r\nx\r\n" + a, "<a>=red fox", {"f.warc 1 0", "WARC header"}},
    });
    CHECK(tallies_of("f.warc", others + a).at("records that are not documents") == 2);
}
