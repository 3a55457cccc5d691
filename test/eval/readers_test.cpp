#include <catch2/catch.hpp>

#include "mpindex/eval.hpp"
#include "support/files.hpp"

using namespace mpindex;

namespace {

using Topics = std::vector<Topic>;

/// A file's bytes, and what the error must say.
struct Refusal {
    const char* bytes;
    const char* message;
};

template <class Reader>
void check_refusals(Reader read, std::initializer_list<Refusal> refusals) {
    const test::TempDir dir;
    for (const Refusal& refusal : refusals) {
        CAPTURE(refusal.bytes);
        CHECK_THROWS_WITH(read(dir.write("bad.txt", refusal.bytes).string()),
                          Catch::Contains("bad.txt") && Catch::Contains(refusal.message));
    }
}

Topics topics_of(std::string_view bytes, const std::vector<std::string>& fields = {}) {
    const test::TempDir dir;
    return read_topics(dir.write("topics", bytes).string(), fields).topics;
}

}  // namespace

TEST_CASE("every published form of topics is read", "[topics][optional]") {
    struct Case {
        const char* file;
        std::size_t count;
        Topic first;
        std::size_t notices = 0;
    };
    const std::vector<Case> cases{
        {"topics/topics.robust04.txt", 250, {"301", "International Organized Crime"}},
        {"topics/topics.adhoc.51-100.txt", 50, {"51", "Airbus Subsidies"}},
        {"topics/topics.terabyte06.801-850.txt", 50, {"801", "Kudzu Pueraria lobata"}},
        {"topics/topics.web.51-100.txt", 50, {"51", "horse hooves"}},
        {"topics/topics.web.201-250.txt", 50, {"201", "raspberry pi"}},
        {"topics/topics.dl19-passage.txt", 43, {"156493", "do goldfish grow"}},
        {"topics/topics.msmarco-passage.dev-subset.txt", 6980, {"1048585", "what is paula deen's brother"}},
        {"topics/topics.terabyte05.efficiency.txt", 50'000, {"1", "pierson s twin lakes marina"}},
        {"topics/topics.mq.1-10000.txt", 10'000, {"1", "after school program evaluation"}, 1},
        {"topics/topics.mq.20001-60000.txt", 40'000, {"20001", "obama family tree"}, 2},
        {"topics/topics.core18.txt", 50, {"321", "Women in Parliaments"}},
        {"topics/topics.microblog2011.txt", 50, {"1", "BBC World Service staff cuts"}},
        {"topics/topics.www1.english.txt", 100, {"0001", "ascii code"}},
        {"topics/topics.epidemic-qa.expert.prelim.json", 45, {"EQ001", "coronavirus origin"}},
        {"topics/topics.dpr.curated.test.txt", 694, {"0", "How tall is Mount McKinley?"}, 1},
        {"sparse/queries.jsonl", 5, {"1048585", "what is paula deen's brother"}},
        {"sparse/topics.dl19-passage.unicoil.0shot.tsv.gz", 43, {"19335", "anthropological anthropological"}},
        {"judged/cacm/topics.cacm.txt", 64, {"1", "What articles exist which deal with TSS"}},
        {"judged/vaswani/query-text.trec", 93, {"1", "MEASUREMENT OF DIELECTRIC"}},
        {"judged/cranfield/cran.qry.xml", 225, {"1", "what similarity laws"}},
        {"judged/scifact/queries.jsonl", 1109, {"0", "0-dimensional biomaterials"}},
        {"judged/scifact/topics.beir-v1.0.0-scifact.test.tsv.gz", 300, {"1", "0-dimensional biomaterials"}},
        {"judged/shakespeare/test.shakespeare-merchant.basic.topics", 7, {"TEST00", "dramatis personae"}},
        {"judged/shakespeare/test.shakespeare-merchant.phrase.topics", 2, {"TEST20", "\"DRAMATIS PERSONAE\""}},
    };
    for (const Case& each : cases) {
        CAPTURE(each.file);
        const auto path = test::sample(each.file);
        if (!path) return;
        const TopicFile file = read_topics(path->string());
        REQUIRE(file.topics.size() == each.count);
        CHECK(file.topics[0].id == each.first.id);
        CHECK_THAT(file.topics[0].text, Catch::StartsWith(each.first.text));
        CHECK(std::ranges::count(file.topics, "", &Topic::text) == 0);
        CHECK(file.notices.size() == each.notices);
    }
}

TEST_CASE("topics are the same however they were saved", "[topics]") {
    for (const char* bytes : {
             "1\tred fox\n2\tcafé\n",
             "\uFEFF1\t red  fox\r\n\r\n\t\r\n2\tcafé",
             "1\tred fox\t\r2\tcafé\t\r",
             "\"1\"\t\"red fox\"\n\"2\"\t\"café\"\n",
             "My queries\n\nQuery ID\tNote\tText\n1\tx\tred fox\n2\t\tcafé\n",
             "query,qid\n\" red fox\",1\n,\ncafé,2\n",
             "id query\n1 red fox\n2 café\n",
             "1;red fox\n2;café\n",
             "1:red fox\n2:café\n",
             "1:4:red fox\n2:1:café\n",
             "# a comment\n1 red fox\n2 café\n",
             R"({"_id":"1","text":"red fox","metadata":{"a":"}"}})"
             "\n\n"
             R"({"_id":"2","text":"caf\u00e9"})",
             "[\n {\"qid\": 1,\n \"query\": \"red fox\"},\n {\"qid\": 2, \"query\": \"café\"}\n]\n",
             "<TOP><NUM> Number: 001 <TITLE> Topic:\nred\nfox <DESC> no "
             "</TOP>\n<top><num>2</num><title>café</title></top>",
             "<?xml version='1.0'?><t><!-- <topic> --><topic type='a' number='1'><query>red <b>fox</b></query></topic>"
             "<topic number=\"2\"><query><![CDATA[caf]]>&#xE9;</query></topic></t>",
             "<queries><query><qid>1</qid><content>red fox</content></query><query id='2'>café</query></queries>",
             "<top><num> Number: MB001 <title>red fox</top><top><num> Number 2 <title>café</top>",
             "task_id,question\n1,red fox\n2,café\n",
             R"({"claimId":1,"valid":true,"text":["red","fox"]} {"claimId":2,"text":"café"})",
             "<DOC><DOCNO> 1 </DOCNO> red fox </DOC><DOC><DOCNO>2</DOCNO>café</DOC>",
         }) {
        CAPTURE(bytes);
        CHECK(topics_of(bytes) == Topics{{"1", "red fox"}, {"2", "café"}});
    }
}

TEST_CASE("ids and queries stay as typed", "[topics]") {
    CHECK(topics_of("q1\tx\n007\tx\n7\tx\n") == Topics{{"q1", "x"}, {"007", "x"}, {"7", "x"}});
    CHECK(topics_of("1\tfox's den?\n2\ta/b {c} \"d\n3\t\n4\tfox\n") ==
          Topics{{"1", "fox's den?"}, {"2", "a/b {c} \"d"}, {"3", ""}, {"4", "fox"}});
    CHECK(topics_of("a\tx\nb\tthe id query\n") == Topics{{"a", "x"}, {"b", "the id query"}});
    CHECK(topics_of("1:3:16 john\n2:a:b\n") == Topics{{"1", "3:16 john"}, {"2", "a:b"}});
    CHECK(topics_of("query,qid\n\"if x:\n  y\",1\n") == Topics{{"1", "if x:\n  y"}});
    CHECK(topics_of(R"({"id":1,"text":" if x:\n  y "})") == Topics{{"1", " if x:\n  y "}});
    CHECK(topics_of(R"({"id":9007199254740993,"text":"x"})") == Topics{{"9007199254740993", "x"}});
    CHECK(topics_of("<top><num>0<title>Java: R&D &amp; 1 < 2</top>") == Topics{{"0", "Java: R&D & 1 < 2"}});
}

TEST_CASE("fields are chosen by any of their names", "[topics]") {
    for (const char* bytes :
         {"<top><num>1<title>a<desc> Description:\nb<narr>Narrative: c</top>",
          "<topic number='1'><query>a</query><description>b</description><narrative>c</narrative></topic>",
          R"({"id":"1","text":"a","description":"b","narrative":"c"})", "id\ttitle\tdesc\tnarr\n1\ta\tb\tc\n"}) {
        CAPTURE(bytes);
        CHECK(topics_of(bytes, {"title", "desc"}) == Topics{{"1", "a b"}});
        CHECK(topics_of(bytes, {"narrative"}) == Topics{{"1", "c"}});
        CHECK_THROWS_WITH(topics_of(bytes, {"title", "dsc"}), Catch::Contains("dsc"));
    }
    CHECK_THROWS_WITH(topics_of("1\tx\n", {"desc"}), Catch::Contains("no desc"));
}

TEST_CASE("a label without a colon goes only where it is plainly one", "[topics]") {
    const char* const bytes =
        "<top><num>1<title> Narrative\npoems <desc> Description of owls\n<narr> Narrative \nA hen: red.</narr></top>";
    CHECK(topics_of(bytes, {"title", "desc", "narr"}) ==
          Topics{{"1", "Narrative poems Description of owls A hen: red."}});
}

TEST_CASE("topics without ids are numbered from 0", "[topics]") {
    for (const char* bytes : {R"({"question":"a","answer":["x"]} {"question":"b"})", R"([{"text":"a"},{"text":"b"}])",
                              "question\tanswer\na\tx\n\nb\ty\n"}) {
        CAPTURE(bytes);
        CHECK(topics_of(bytes) == Topics{{"0", "a"}, {"1", "b"}});
    }
}

TEST_CASE("a dotted field goes through objects, lists and tags", "[topics]") {
    for (const char* bytes :
         {R"({"id":1,"text":"no","turns":[{"said":"a"},null,{"said":["b"]}]})", R"({"id":1,"turns.said":"a b"})",
          "<topic number='1'><said>no</said><turns><said>a</said><said>b</said></turns></topic>",
          "qid,turns.said\n1,a b\n"}) {
        CAPTURE(bytes);
        CHECK(topics_of(bytes, {"turns.said"}) == Topics{{"1", "a b"}});
        CHECK_THROWS(topics_of(bytes, {"turns.sad"}));
    }
}

TEST_CASE("bad topics are refused with their place", "[topics]") {
    check_refusals([](const std::string& path) { return read_topics(path); },
                   {{"\n", "no topic"},
                    {"red fox\ngrey owl\n", "line 1: the line does not start with a topic id"},
                    {"My report\t\n1\tx\n", "line 1: the row has no query"},
                    {"1\tx\nwent on\n2\ty\n", "line 2"},
                    {"1\tx\n\ty\n", "line 2: the topic has no id"},
                    {"1\tx\n2\ty\n1\tz\n", "line 3: topic 1 is also at"},
                    {"1\tcaf\xE9\n", "line 1: the topic is not valid UTF-8"},
                    {"id,query\n1,\"x\n", "line 2: a quote is never closed"},
                    {"id,query\n1,x,y\n", "line 2: 3 cells"},
                    {"{\"id\":1,\"text\":\"x\"}\n{\"id\":2,", "line 2: this is not valid JSON"},
                    {R"({"id":1,"summary":"x"})", "--topic-field from id, summary"},
                    {"<top><num>1<title>x</top>\n<top><num>2<title>y", "line 2: this <top> is never closed"},
                    {"{\"id\":1,\"text\":\"x\"}\n{\"text\":\"y\"}", "line 2: the topic has no id, but"},
                    {"{\"text\":\"x\"}\n{\"id\":0,\"text\":\"y\"}", "line 2: the topic has an id, but"},
                    {R"({"a_id":1,"b_id":2,"text":"x"})", "any of a_id, b_id"},
                    {R"({"id":1,"query":{"en":"x"}})", "query.KEY"},
                    {"<top><title>x</top>", "no id"},
                    {"<html>x</html>", "no <top>"}});
}

TEST_CASE("judgments are the same however they were saved", "[qrels]") {
    const test::TempDir dir;
    for (const char* bytes :
         {"1 0 a 2\n1 0 b 0\n007 0 a -1\n", "\uFEFF1\tQ0  a 2\r\n\r\n1 0 b 0 \r\n007 0 a -1",
          "query-id\tcorpus-id\tscore\r\n1\ta\t2\r\n1\tb\t0\r\n007\ta\t-1\r\n",
          "1\ta\t2.0\n1\tb\t0\n1\tb\t0\n007\ta\t-1\n", "1, 0, a, 2\n1, 0, b, 0\n007, 0, a, -1\n",
          "qid\tcid\tscore\n1\ta\t2\n1\tb\t0\n007\ta\t-1\n", "question iter answer rel\n1 0 a 2\n1 0 b 0\n007 0 a -1\n",
          "score,docid,claim\n2,a,1\n0,b,1\n-1,a,007\n",
          "Judgments, 2nd round\n\"Label\";\"DocNo\";\"QID\"\n2;a;1\n;;\n0;\"b\";1\n-1;a;007\n"}) {
        CAPTURE(bytes);
        CHECK(read_qrels(dir.write("qrels", bytes).string()) ==
              Qrels{{"1", {{"a", 2}, {"b", 0}}}, {"007", {{"a", -1}}}});
    }
    check_refusals(read_qrels, {{"", "no judgment"},
                                {"1 0 a 1\n1 0 b\n", "line 2"},
                                {"a,b,c,score\n1,2,3,1\n", "call them qid and docid"},
                                {"1 0 a yes\n", "'yes' is not a number"},
                                {"1 0 a 0.5\n", "whole number"},
                                {"1 0 a 1\n1 0 a 0\n", "line 2: document a already has the grade 1"},
                                {"1 Q0 a 1 2.5 tag\n", "name the qrels first"}});
}

TEST_CASE("BEIR's judgments equal their TREC form", "[qrels][optional]") {
    const auto folder = test::sample("judged/scifact");
    if (!folder) return;
    const Qrels qrels = read_qrels((*folder / "qrels/test.tsv").string());
    CHECK(qrels.size() == 300);
    CHECK(qrels == read_qrels((*folder / "qrels.beir-v1.0.0-scifact.test.txt").string()));
}

TEST_CASE("runs are read in TREC's and MS MARCO's forms", "[run]") {
    const test::TempDir dir;
    const auto run_of = [&](std::string_view bytes) { return read_run(dir.write("run", bytes).string()); };
    const Run expected{"t", {{"1", {{"a", 2.5}, {"b", -0.1}}}, {"2", {{"a", 1}}}}};
    CHECK(run_of("1 Q0 a 1 2.5 t\r\n2\tQ0\ta\t1\t1\tt more\n\n1 Q0 b 2 -1e-1 t") == expected);
    CHECK(run_of("qid;docno;rank;score;name\n1;a;0;2,5;t\n1;b;1;-0,1;t\n2;a;0;1;t\n") == expected);
    CHECK(run_of("1\ta\t2\n1\tb\t1\n") == Run{"none", {{"1", {{"a", -2}, {"b", -1}}}}});
    check_refusals(read_run,
                   {{"", "no result"},
                    {"1 Q0 a 1 2 t\n1 Q0 b 2 1", "line 2: the line has 5 fields"},
                    {"1 Q0 a b 1 2 t\n", "the rank 'b' is not a number"},
                    {"1 Q0 a 1 nan t\n", "the score 'nan'"},
                    {"1 a 2.5\n", "the rank is not a whole number"},
                    {"1 Q0 a 1 2 t\n2 Q0 a 1 2 t\n1 Q0 a 2 1 t\n", "line 3: topic 1 already has document a"}});
}

TEST_CASE("a written run keeps its order when it is evaluated", "[run]") {
    std::string lines;
    append_run_lines(lines, "q", std::vector<Hit>{{"a", 2.00004F}, {"b", 2}, {"c", 1.5F}}, "t");
    CHECK(lines == "q Q0 a 1 2.000000 t\nq Q0 b 2 1.999999 t\nq Q0 c 3 1.500000 t\n");

    const test::TempDir dir;
    for (const float score : {0.0F, 0.00001F, -3.0F, 7.5F, 12.0F, 40.0F, 1e6F}) {
        CAPTURE(score);
        std::vector<Hit> hits(500);
        for (std::size_t i = 0; i < hits.size(); ++i) hits[i] = {std::to_string(i), i < 300 ? score : score - 0.0002F};
        lines.clear();
        append_run_lines(lines, "q", hits, "t");
        const std::vector<Retrieved> read = read_run(dir.write("run", lines).string()).topics.at("q");
        CHECK(std::ranges::adjacent_find(read, std::less_equal(), &Retrieved::score) == read.end());
    }
}

TEST_CASE("an id that a run cannot hold is refused, and nothing is written", "[run]") {
    for (const char* id : {"a b", "", "a\tb", "a\nb", "a\x1B", "a\u00A0b"}) {
        CAPTURE(id);
        std::string lines;
        CHECK_THROWS_WITH(append_run_lines(lines, "q", std::vector<Hit>{{"é", 2}, {id, 1}}, "t"),
                          Catch::Contains("document id"));
        CHECK_THROWS_WITH(append_run_lines(lines, id, {}, "t"), Catch::Contains("topic id"));
        CHECK_THROWS_WITH(append_run_lines(lines, "q", {}, id), Catch::Contains("tag"));
        CHECK(lines.empty());
    }
}
