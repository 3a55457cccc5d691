#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "input/format_cases.hpp"
#include "input/writing.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

using namespace mpindex;
using namespace mpindex::test;
using Catch::Contains;

namespace {

/// `pattern` this many times, with the record's number for each `#`.
std::string numbered_records(const std::string& pattern, int count, int first = 0) {
    std::string all;
    for (int number = first; number < first + count; ++number) {
        for (const char c : pattern) all += c == '#' ? std::to_string(number) : std::string(1, c);
        all += '\n';
    }
    return all;
}

/// More than any sample, in few records.
std::string padded_records(const std::string& members) {
    return numbered_records("{" + members + std::string(4000, ' ') + "}", 600);
}

const std::string prose = "the red fox ran far from its den";

}  // namespace

TEST_CASE("known names give the id and the text", "[input]") {
    check_cases({
        {"f.jsonl", R"({"id":"a","title":"t","content":"x y"})", "a=t|x y"},
        {"f.csv", "doc_id,title,content\na,t,x y\n", "a=t|x y"},
        {"f.jsonl", R"({"id":"a","text":"x y","content":{"html":"x"}})", "a=x y"},
        {"f.jsonl", R"({"id":"a","contents":"x","title":{"en":"t"},"story":"a much longer one"})", "a=x"},
        {"f.jl", R"({"cord_uid":"a","abstract":"x"})", "a=x"},
        {"f.jsonl", "{\"id\":\"a\",\"text\":\"x\"}\n{\"_id\":\"b\",\"text\":\"y\"}", "a=x; b=y"},
        {"f.jsonl",
         "{\"id\":\"a\",\"text\":\"x\"}\n{\"text\":\"y\"}",
         "a=x",
         {"2 2", "no key 'id'", "--id-field none"}},
        {"f.jsonl", R"({"id":"a","Text":"x","text":"y"})", "a=y", {}, {.text_fields = {"text"}}},
        {"f.jsonl", R"({"id":"a","Text":"x","text":"y"})", "a=x|y", {}, {.text_fields = {"Text", "text"}}},
        {"f.jsonl", R"({"id":"a","text":"x"})", "f.jsonl:1=x", {}, {.id_field = "none"}},
        {"f.tsv", "a\tx\n", "f.tsv:1=a|x", {}, {.id_field = "none"}},
        {"f.trec", "<DOC>x</DOC>", "f.trec:1=x", {}, {.id_field = "none"}},
        {"f.warc", warc_response("<a>", "", "x"), "f.warc:1=x", {}, {.id_field = "none"}},
    });
}

TEST_CASE("records shaped like the well-known corpora need no options", "[input]") {
    const auto record = [](const char* members) {
        std::string line = fmt::format("{{{}}}", members);
        return numbered_records(line.replace(line.find('@'), 1, prose), 1, 7);
    };
    const auto one = [&](const char* members, const std::string& start) {
        return FormatCase{"f.jsonl", record(members), start + prose};
    };
    check_cases({
        one(R"("id":"d#","text":"@","source":"common-crawl","added":"2023-04-07T14:26:56Z","version":"v1","metadata":)"
            R"({"bucket":"head","language":"en","line_ids":[0,1,2,3,4,5,6,7,8,9],"title":"A fox","a":"b","c":"d","e":"f"})",
            "d7="),
        one(R"("text":"@","id":"<urn:uuid:#>","dump":"CC-MAIN-2013-20","url":"http://a.example/","date":"2013-05-18",)"
            R"("file_path":"s3://a/b","language":"en","language_score":0.9,"token_count":8)",
            "<urn:uuid:7>="),
        one(R"("text":"@","timestamp":"2019-04-25T12:57:54Z","url":"https://a.example/#")", "f.jsonl:1="),
        one(R"("text":"@","meta":{"pile_set_name":"PubMed Central"})", "f.jsonl:1="),
        one(R"("text":"@","meta":{"arxiv_id":"#","url":"u","language":"en"},"red_pajama_subset":"arxiv")",
            "f.jsonl:1="),
        one(R"("url":"u","digest":"sha1:#","title":"t","raw_content":"@","cc_segment":"s","line_ids":[1,2])",
            "f.jsonl:1=t|"),
        one(R"("_id":"#","title":"t","text":"@","metadata":{"cited_by":["a1","b2","c3","d4","e5","f6","a7","b8","c9","d0"]})",
            "7=t|"),
        one(R"("doc_id":"#","title":"t","text":"@","author":"a. fox","bib":"j. ae. scs. 25, 1958")", "7=t|"),
        {"f.jsonl", R"({"id":"a","text":"\u5317\u4eac\u5927\u5b66\u5728\u54ea\u91cc","by":"Li Si"})",
         "a=北京大学在哪里"},
    });
}

TEST_CASE("a key that would be left out, or an id that would be made up, is in doubt", "[input]") {
    const TempDir dir;
    const auto skips = [&](const std::string& name, const std::string& bytes, const InputOptions& options = {}) {
        return read_input({dir.write(name, bytes)}, {options}).all_skips();
    };
    const std::string story = R"({"id":"a","title":"owl","story":)";
    const std::string text_advice = "--text-field title,story to index it, or --text-field title to";
    CHECK_THAT(skips("f.jsonl", story + "\"" + prose + "\"}"), Contains(text_advice));
    CHECK_THAT(skips("f.jsonl", story + R"([{"line":"red fox"},{"line":"far\naway"}]})"), Contains(text_advice));
    CHECK_THAT(skips("f.jsonl", story + R"(["red","fox"]})"), Contains(text_advice));
    CHECK_THAT(skips("f.jsonl", story + R"("北京大学在哪里"})"), Contains(text_advice));
    CHECK_THAT(skips("f.csv", "id,title,story\na,owl," + prose), Contains(text_advice));
    CHECK_THAT(skips("f.jsonl", numbered_records(R"({"id":"#","title":"owl"})", 50) + story + R"("red fox"})"),
               Contains(text_advice));
    CHECK(skips("f.jsonl", story + "\"" + prose + "\"}", {.text_fields = {"title"}}).empty());

    for (const std::string key : {"article_id", "uuid", "paperId", "Post-ID", "articleid"}) {
        const std::string advice = "give --id-field " + key + ", or --id-field none";
        const std::string records = numbered_records("{\"" + key + R"(":"k#","text":"fox"})", 2);
        CHECK_THAT(skips("f.jsonl", records), Contains(advice));
        CHECK_THAT(skips("f.csv", key + ",text\n1,fox\n2,owl\n"), Contains(advice));
        CHECK_THAT(skips("f.xml", fmt::format("<r><{0}>1</{0}>x</r>", key), {.record_tag = "r"}), Contains(advice));
        CHECK(skips("f.jsonl", records, {.id_field = "none"}).empty());
    }
    CHECK(skips("f.jsonl", numbered_records(R"({"user_id":"u","valid":"#","text":"fox"})", 2)).empty());

    CHECK_THAT(skips("f.jsonl", R"({"title":"t","text":"x"})", {.text_fields = {"titel", "text"}}),
               Contains("names 'titel', but the records have 'title'"));
    CHECK_THAT(skips("f.trec", "<DOC><DOCNO>a</DOCNO><HL>h</HL><TEXT>x</TEXT></DOC>", {.text_fields = {"HL", "TXT"}}),
               Contains("names 'TXT', but the records have 'TEXT'"));
}

TEST_CASE("dotted keys go through objects and lists, and nested tags count once", "[input]") {
    const InputOptions lines{.text_fields = {"parts.line"}};
    const std::string nested = "<DOC><DOCNO>a</DOCNO><DATE>may</DATE><TEXT><P>rule <DATE>june</DATE></TEXT></DOC>";
    check_cases({
        {"f.jsonl", R"({"id":"a","parts":[{"line":"x","n":1},null,[{"line":["y"]}],"z"]})", "a=x|y", {}, lines},
        {"f.jsonl", "{\"id\":\"a\",\"parts\":[]}\n{\"id\":\"b\",\"parts\":null}", "a; b", {}, lines},
        {"f.jsonl", R"({"p":[{"k":"a"}],"text":"x"})", "", {"not a string or a number"}, {.id_field = "p.k"}},
        {"f.trec", nested, "a=rule june|may", {}, {.text_fields = {"TEXT", "DATE"}}},
        {"f.trec", nested, "a=may|rule june", {}, {.text_fields = {"DATE", "TEXT"}}},
        {"f.trec", nested, "a=june", {}, {.text_fields = {"TEXT.DATE"}}},
        {"f.trec", nested, "", {"<P> has no </P>"}, {.text_fields = {"P"}}},
    });
}

TEST_CASE("a table's header and quotes are plain, or in doubt", "[input]") {
    const std::string far = numbered_records("#\t" + std::string(1000, 'x') + "\tt", 70);
    const auto late_skips = [&](const std::string& rows) {
        const TempDir dir;
        return read_input({dir.write("f.tsv", "id\ttext\ttitle\n" + far + rows)}).all_skips();
    };
    check_cases({
        {"f.tsv", "d1\tAbstract\tfirst\nd2\tMethods\tsecond\n", "", {"in doubt", "--header yes or --header no"}},
        {"f.tsv", "a\tTitle\nb\tPreface\n", "", {"--header"}},
        {"f.csv", "d1,title,text\nd2,a,b\n", "", {"--header"}},
        {"f.tsv", "d1\tAbstract\nd2\tMethods\n", "d1=Abstract; d2=Methods", {}, {.header = false}},
        {"f.tsv", "nr\tstory\n1\tred fox\n2\tan owl\n", "", {"'nr', 'story'", "--header"}},
        {"f.csv", "question,answer\nwho,the fox\n", "", {"--header"}},
        {"f.csv", "speaker,text\nann,red fox\n", "f.csv:1=red fox"},
        {"f.csv", "stars,text\n5,good\n", "f.csv:1=good"},
        {"f.tsv", "id\ttext\ttitle\n1\t\"red\nfox\"\tDen\n2\towl\tHen\n", "1=Den|red fox; 2=Hen|owl"},
        {"f.tsv", "1\t\"red\nfox\"\n2\t\"a\tb\"\n", "1=red fox; 2=a b"},
        {"f.tsv", "id\ttext\n1\t\"The \"\"Red\"\" fox\"\n2\t\"An owl\"\n", "1=The \"Red\" fox; 2=An owl"},
        {"f.tsv", "1\t\"go\n2\twent\"\n", "", {"in doubt", "--quotes yes or --quotes no"}},
        {"f.tsv", "1\t\"go\n2\twent\"\n", "1=\"go; 2=went\"", {}, {.quotes = false}},
        {"f.tsv", "1\t\"go\n2\t\"Stop\" he said\n3\t\"all\"\n", "1=\"go; 2=\"Stop\" he said; 3=\"all\""},
    });
    CHECK_THAT(late_skips("a\t\"red\nfox\"\tDen\n"), Contains("71 72: in doubt"));
    CHECK_THAT(late_skips("a\t\"a \"\"b\"\"\"\tDen\n"), Contains("71 72: in doubt"));
    CHECK(late_skips("a\t\"stray\tDen\n").empty());
}

TEST_CASE("XML elements are records", "[input]") {
    const InputOptions items{.record_tag = "item"};
    const auto page = [](const char* id, const char* members) {
        return fmt::format(
            "<page><title>T{0}</title>{1}<id>{0}</id><revision><id>9</id><contributor><id>5</id>"
            "</contributor><text bytes=\"3\">a &lt;b&gt;</text></revision></page>\n",
            id, members);
    };
    const std::string wiki = "<mediawiki xml:lang=\"en\"><siteinfo><sitename>W</sitename></siteinfo>\n" +
                             page("1", "<ns>0</ns>") + page("2", "<ns>4</ns>") +
                             page("3", "<ns>0</ns><redirect title=\"T1\" />") + page("4", "<ns>0</ns>");
    const std::string pubmed =
        "<?xml version=\"1.0\"?>\n<!DOCTYPE PubmedArticleSet PUBLIC \"-//NLM//DTD\" \"pubmed.dtd\">\n<PubmedArticleSet>"
        "<PubmedArticle><MedlineCitation><PMID Version=\"1\">7</PMID><Article><Journal><Title>J</Title></Journal>"
        "<ArticleTitle>H<sub>2</sub>O</ArticleTitle><Abstract><AbstractText Label=\"A\">x</AbstractText><AbstractText>y"
        "</AbstractText></Abstract></Article><CommentsCorrections><PMID>8</PMID></CommentsCorrections></"
        "MedlineCitation>"
        "</PubmedArticle><DeleteCitation><PMID>9</PMID></DeleteCitation></PubmedArticleSet>";
    check_cases({
        {"f.xml.bz2", compressed(wiki + "</mediawiki>", "bzip2"), "1=T1|a <b>; 4=T4|a <b>"},
        {"f.xml", wiki, "1=T1|a <b>; 4=T4|a <b>", {"truncated"}},
        {"f.xml", pubmed, "7=H2O|x|y"},
        {"f.xml", pubmed, "7=J", {}, {.text_fields = {"Journal.Title"}}},
        {"f.xml",
         "<l><item><t>a</t><id>1</id><b>x &amp; y</b></item><item id='2' n='>'/></l>",
         "1=a|x & y; 2",
         {},
         items},
        {"f.xml",
         "<l><!-- <item> --><item><![CDATA[</item>]]><item>x</item></item></l>",
         "f.xml:1=</item> x",
         {},
         items},
        {"f.xml",
         "<l><item><k>a</k><p>x<q>y</q></p><r>z</r></item></l>",
         "a=x y",
         {},
         {.id_field = "k", .text_fields = {"q", "p"}, .record_tag = "item"}},
        {"f.xml",
         "<?xml version='1.0' encoding='ISO-8859-1'?><!DOCTYPE l [<!ENTITY co 'caf\xE9>'>]><l><item>&co; "
         "&uuml; &odd;</item></l>",
         "f.xml:1=café> ü &odd;",
         {},
         items},
        {"f.xml", "<l><item><a></item>\n<item>x</item></l>", "f.xml:2=x", {"1 1", "not valid XML"}, items},
        {"f.xml", "<l><item>x<item>y</item></l>", "", {"swallows records"}, items},
        {"f.xml", "<l><entry>x</entry></l>", "", {"no element has the name"}, items},
        {"f.xml", "<l><item>x</item></l>", "", {"--record-tag"}, {.format = "xml"}},
    });
    const TempDir dir;
    CHECK(read_input({dir.write("f.xml", wiki + "</mediawiki>")}).tallies.at("records that are not documents") == 2);
}

TEST_CASE("a doubt that shows late stops a build, from a file or a pipe and on any ranks", "[input]") {
    const TempDir dir;
    const std::string index = (dir.path() / "index").string();
    const std::string titles = padded_records(R"("id":"#","title":"owl")");
    const std::vector<std::pair<std::string, std::string>> inputs{
        {titles + R"({"id":"z","title":"owl","story":"the red fox"})", "'story' would be left out"},
        {padded_records(R"("text":"owl")") + R"({"uuid":"z","text":"fox"})", "--id-field uuid"},
        {padded_records(R"("id":"#","title":"owl","note":"none")") +
             numbered_records(R"({"id":"#","title":"owl","note":")" + prose + "\"}", 300, 1000),
         "'note' would be left out"},
    };
    for (const auto& [records, words] : inputs) {
        const std::string file = dir.write("f.jsonl.gz", compressed(records, "gzip")).string();
        CHECK_THAT(error_of({"build", file, "-o", index, "--on-error", "skip"}), Contains(words));
        CHECK_THAT(error_of({"build", "-", "-o", index}, {0, records}), Contains(words));
    }
    const std::string file = dir.write("f.jsonl.gz", compressed(inputs[0].first, "gzip")).string();
    CHECK_THAT(error_of({"build", file, "-o", index}, {3}), Contains("line 601") && Contains(inputs[0].second));
    CHECK_THAT(error_of({"build", file, "-o", index, "--text-field", "title,summary"}),
               Contains("no record has the key 'summary'"));

    // A late key with a known name is indexed, and any other is named.
    const Outcome built =
        run_mpindex({"build", "-", "-o", index}, {0, titles + R"({"id":"z","body":"fox","by":"Ann"})"});
    CHECK_THAT(built.err, Contains("  jsonl: id from id; text from title, body; left out: by (<1%)\n"));
    CHECK(output_of({"count", index, "fox"}) == "1\n");
}

TEST_CASE("add reuses the mapping that the index records, unless told otherwise", "[input]") {
    const TempDir dir;
    const auto path = [&](const char* name) { return (dir.path() / name).string(); };
    const auto file = [&](const char* name, const std::string& bytes) { return dir.write(name, bytes).string(); };
    const auto id_of = [&](const char* index, const char* word) {
        const std::string line = output_of({"postings", path(index), word});
        return line.substr(0, line.find('\t'));
    };
    output_of({"build", file("a.jsonl", R"({"id":"1","url":"u","s":"old","t":"x"})"), "-o", path("i"), "--id-field",
               "url", "--text-field", "s,t"});
    const std::string next = file("b.jsonl", R"({"id":"2","url":"v","s":"new"})");
    CHECK_THAT(output_of({"add", path("i"), next, "--dry-run"}), Contains("id:        url\n  text:      s\n"));
    output_of({"add", path("i"), next}, {2});
    output_of({"add", path("i"), file("c.jsonl", R"({"id":"3","s":"told"})"), "--id-field", "id"});
    output_of({"add", path("i"), file("d.jsonl", R"({"id":"4","url":"w","s":"again"})")});
    CHECK(id_of("i", "new") + id_of("i", "told") + id_of("i", "again") == "v3w");

    output_of({"build", file("e.jsonl", R"({"doc_id":"1","text":"the old fox","by":"Ann Lee"})"), "-o", path("j")});
    output_of({"add", path("j"), file("f.jsonl", R"({"id":"x","doc_id":"2","text":"new","by":"Ann Lee"})")});
    CHECK(id_of("j", "new") == "2");
    CHECK_THAT(error_of({"add", path("j"), file("g.jsonl", R"({"text":"x"})")}), Contains("no key 'doc_id'"));

    output_of({"build", file("a.txt", "one\ntwo\n"), "-o", path("k"), "--format", "lines"});
    output_of({"add", path("k"), file("b.txt", "three\nfour\n")});
    CHECK(id_of("k", "four") == "b.txt:2");
    CHECK_THAT(error_of({"add", path("k"), next}), Contains("--format lines or --format auto"));
}
