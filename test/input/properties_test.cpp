#include <fmt/core.h>
#include <hwy/targets.h>

#include <catch2/catch.hpp>

#include "input/formats/html.hpp"
#include "input/reading.hpp"
#include "input/stream/ascii.hpp"
#include "input/writing.hpp"
#include "support/files.hpp"
#include "support/random.hpp"

#ifdef MPINDEX_HAS_CSV
#include <csv.h>
#endif
#ifdef MPINDEX_HAS_GUMBO
#include <gumbo.h>
#endif

using namespace mpindex;
using namespace mpindex::test;

namespace {

std::string random_join(Random& random, const Strings& parts, std::uint64_t most) {
    std::string text;
    for (auto count = random.below(most + 1); count > 0; --count) text += random.pick(parts);
    return text;
}

/// How to write a file of one format: what goes before, around and after records with an ID and a TEXT.
struct FileShape {
    std::string name;
    std::string head;
    std::string record;
    std::string tail;
    Strings fillers;
};

std::string filled_in(std::string record, const std::string& id, const std::string& text) {
    if (record.empty()) return warc_response(id, "", text);
    record.replace(record.find("@I"), 2, id);
    return record.replace(record.find("@T"), 2, text);
}

}  // namespace

TEST_CASE("any grain and read size yields every record once, at its place", "[input]") {
    const std::vector<FileShape> shapes{
        {"f.jsonl", "\xEF\xBB\xBF", "{\"id\":\"@I\",\"contents\":\"@T\"}\n", "", {"\n", " \r\n"}},
        {"f.json", "[", "{\"id\":\"@I\",\n\"m\":[{\"k\":\"}\\\\\"}],\"text\":\"@T\"},", "]", {"\n", " "}},
        {"f.tsv", "id\ttext\n", "@I\t@T\r\n", "", {"\n", "\t\n"}},
        {"f.csv", "id,n,text\n", "@I,\"\"\"\n,\",\"@T\"\n", "", {"\n", ",,\r\n"}},
        {"f.plaintext", "", "@I @T\n", "", {"\n"}},
        {"f.trec", "", "<DOC>\n<DOCNO>@I</DOCNO>@T</doc>", "", {"\n", "<!-- c -->"}},
        {"f.trecweb", "", "<DOC>\n<DOCNO>@I</DOCNO><DOCHDR>h</DOCHDR>\n<doc>\n@T</DOC>\n", "", {"\n"}},
        {"f.warc", "", "", "", {"\r\n"}},
    };
    const TempDir dir;
    for (unsigned round = 0; round < 160; ++round) {
        Random random(round);
        const FileShape& shape = shapes[round % shapes.size()];
        const bool is_packed = random.one_in(3);
        const std::string name = shape.name + (is_packed ? ".gz" : "");
        std::string bytes = shape.head;
        Reading expected;
        for (auto number = 1UL, count = 1 + random.below(30); number <= count; ++number) {
            bytes += random_join(random, shape.fillers, 2);
            const std::string id = "d" + std::to_string(number);
            const std::string text =
                "w" + random_join(random, {"red", " ", "é", "doc ", "/doc "}, random.one_in(8) ? 200 : 8);
            const auto line = shape.record.empty() ? 0 : 1 + std::count(bytes.begin(), bytes.end(), '\n');
            expected.documents.push_back(id + "=" + squeeze(text));
            expected.places.push_back(name + " " + std::to_string(number) + " " + std::to_string(line));
            bytes += filled_in(shape.record, id, text);
        }
        bytes += shape.tail;
        if (bytes.ends_with('\n') && random.one_in(2)) bytes.pop_back();
        const std::uint64_t grain_bytes = 1 + random.below(random.one_in(2) ? 40 : 2000);
        CAPTURE(name, grain_bytes);
        const Reading reading =
            read_input({dir.write(name, is_packed ? compressed(bytes, "gzip") : bytes)}, {{}, grain_bytes});
        CHECK(reading.documents == expected.documents);
        CHECK(reading.places == expected.places);
        CHECK(reading.skips == expected.skips);
    }
}

TEST_CASE("a mangled file gives the same documents and skips at any grain size", "[input]") {
    const std::vector<std::pair<std::string, Strings>> alphabets{
        {"f.jsonl", {json_line("a", "x"), json_line("b", "y"), "{", "}", "[", "]", "\"", "\\", "\n", ",", ":"}},
        {"f.tsv", {"a\tx\n", "b", "\t", "\n", "\r", "\xFF"}},
        {"f.csv", {"a,x\n", "b", ",", "\"", "\n", " "}},
        {"f.trec", {"<DOC>", "</DOC>", "<DOCNO>a</DOCNO>", "<doc ", "x", "\n", "<", "/"}},
        {"f.trecweb", {"<DOC>\n", "</DOC>", "<DOCNO>a</DOCNO>", "<DOCHDR></DOCHDR>", "<doc>", "x", "\n"}},
        {"f.warc", {warc_response("<a>", "", "x"), "WARC/1.0\n", "Content-Length: 20\n", "\n", "x"}},
    };
    const TempDir dir;
    for (unsigned round = 0; round < 300; ++round) {
        Random random(round);
        const auto& [name, parts] = alphabets[round % alphabets.size()];
        const std::string bytes = parts[0] + random_join(random, parts, 60);
        const std::uint64_t grain_bytes = 1 + random.below(60);
        const fs::path file = dir.write(name, bytes);
        const Reading whole = read_input({file});
        const Reading cut = read_input({file}, {{}, grain_bytes});
        INFO(name + " in grains of " + std::to_string(grain_bytes) + ": " + bytes);
        CHECK(cut.documents == whole.documents);
        CHECK(cut.places == whole.places);
        CHECK(cut.skips == whole.skips);
        CHECK(cut.tallies == whole.tallies);
    }
}

TEST_CASE("the same pages give the same text as TRECWEB and as WARC", "[input]") {
    const Strings parts{"red",
                        " ",
                        "\r\n",
                        "caf\xE9",
                        "é",
                        "&amp;",
                        "&eacute",
                        "1 < 2",
                        "<p>",
                        "<b>",
                        "</td>",
                        "<title>t</title>",
                        "<script>a<b</script>",
                        "<!-- c -->",
                        "<a href='>'>",
                        "<doc>",
                        "<meta charset=koi8-r>",
                        "<DOCNO>n</DOCNO>",
                        "\nWARC/1.0\n"};
    const Strings charsets{"", "; charset=utf-8", "; charset=ISO-8859-1"};
    const TempDir dir;
    for (unsigned round = 0; round < 20; ++round) {
        Random random(round);
        std::string trecweb;
        std::string warc;
        for (int number = 0; number < 20; ++number) {
            const std::string id = "d" + std::to_string(number);
            const std::string header = "Content-Type: text/html" + random.pick(charsets) + "\r\n";
            const std::string page = "<html>" + random_join(random, parts, 20) + "</html>";
            trecweb += fmt::format(
                "<DOC>\n<DOCNO>{}</DOCNO>\n<DOCHDR>\nhttp://x.example/\nHTTP/1.1 200 OK\n{}</DOCHDR>\n{}\n</DOC>\n", id,
                header, page);
            warc += random.one_in(3)
                        ? warc_response(id, header + "Content-Encoding: gzip\r\n", compressed(page, "gzip"))
                        : warc_response(id, header, page);
        }
        const Reading from_trecweb = read_input({dir.write("f.trecweb", trecweb)});
        CHECK(from_trecweb.documents.size() == 20);
        CHECK(from_trecweb.documents == read_input({dir.write("f.warc", warc)}).documents);
    }
}

#ifdef MPINDEX_HAS_CSV
TEST_CASE("CSV cells are those that libcsv finds", "[input]") {
    const TempDir dir;
    for (unsigned round = 0; round < 100; ++round) {
        Random random(round);
        std::string rows;
        for (auto count = 1 + random.below(10); count > 0; --count) {
            rows += "d";
            for (int cell = 0; cell < 2; ++cell) {
                rows += random.one_in(2)
                            ? ",\"" + random_join(random, {"a", "\"\"", ",", "\n", "\r\n", " ", ";"}, 8) + "\""
                            : "," + random_join(random, {"a", " ", "é"}, 5);
            }
            rows += random.one_in(2) ? "\n" : "\r\n";
        }
        std::vector<Strings> table(1);
        const auto add_cell = [](void* bytes, std::size_t size, void* out) {
            static_cast<std::vector<Strings>*>(out)->back().push_back(squeeze({static_cast<char*>(bytes), size}));
        };
        const auto add_row = [](int, void* out) { static_cast<std::vector<Strings>*>(out)->emplace_back(); };
        csv_parser parser{};
        csv_init(&parser, CSV_STRICT);
        CHECK(csv_parse(&parser, rows.data(), rows.size(), add_cell, add_row, &table) == rows.size());
        csv_free(&parser);
        table.pop_back();
        Strings expected;
        for (const Strings& row : table) expected.push_back(row.at(0) + "=" + row.at(1) + "|" + row.at(2));
        CHECK(read_input({dir.write("f.csv", "id,title,text\n" + rows)}).documents == expected);
    }
}
#endif

#ifdef MPINDEX_HAS_GUMBO
namespace {

void append_gumbo_text(const GumboNode& node, std::string& text) {
    if (node.type == GUMBO_NODE_TEXT || node.type == GUMBO_NODE_WHITESPACE) text += node.v.text.text;
    if (node.type != GUMBO_NODE_ELEMENT) return;
    const GumboTag tag = node.v.element.tag;
    const char* const gap = tag == GUMBO_TAG_SPAN || tag == GUMBO_TAG_B ? "" : " ";
    text += gap;
    for (unsigned i = 0; i < node.v.element.children.length && tag != GUMBO_TAG_SCRIPT && tag != GUMBO_TAG_STYLE; ++i) {
        append_gumbo_text(*static_cast<const GumboNode*>(node.v.element.children.data[i]), text);
    }
    text += gap;
}

std::string gumbo_text(const std::string& page) {
    GumboOutput* const tree = gumbo_parse(page.c_str());
    std::string text;
    append_gumbo_text(*tree->root, text);
    gumbo_destroy_output(&kGumboDefaultOptions, tree);
    return squeeze(text);
}

std::string stripped_text(std::string_view page) {
    Bytes text;
    MarkupStripper().strip(page, Markup::html, text);
    return squeeze(text.view());
}

std::string random_page(Random& random, int depth) {
    static const Strings texts{"red",
                               "é",
                               " ",
                               "\n",
                               "1 < 2",
                               ">",
                               "\"",
                               " '",
                               "=",
                               "&amp;",
                               "&lt",
                               "&notit;",
                               "&#65",
                               "&#x1F600;",
                               "&#0;",
                               "&#153;",
                               "& ",
                               "&#x ",
                               "&nGt;",
                               "<!-- <p> -- > -->",
                               "<!-->",
                               "<!--x--!>",
                               "<?php a ?>",
                               "</ a>",
                               "<BR/>",
                               "<!x>",
                               "a long stretch of words that fills more than a block of sixty-four bytes"};
    static const Strings attributes{" a",      " b=c",     " d=\"e>f\"", " g = 'h>\"'", " i=\"'\"",
                                    " j=k\"l", "\nm=\"\"", " n='='",     " =",          " o=\"p q \""};
    static const Strings raw{"a", "<p>", "</p>", "&amp;", "<!-- b -->", "</scripts>", "<!--<script>c</script>-->"};
    std::string page;
    for (auto count = random.below(6); count > 0; --count) {
        page += random_join(random, texts, 3);
        const std::string name =
            random.pick(Strings{"div", "SPAN", "b", "blockquote", "spanner", "script", "Style", "textarea"});
        const bool is_raw = name == "script" || name == "Style" || name == "textarea";
        page += "<" + name + random_join(random, attributes, 3) + " z>";
        page += is_raw ? random_join(random, raw, 4) : depth > 0 ? random_page(random, depth - 1) : "x";
        page += "</" + name + (random.one_in(4) ? " >" : ">");
    }
    return page;
}

}  // namespace

TEST_CASE("HTML gives the text that Gumbo finds, on every SIMD target", "[input]") {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        for (unsigned round = 0; round < 150; ++round) {
            Random random(round);
            const std::string page = "<body>" + random_page(random, 2);
            INFO(page);
            CHECK(stripped_text(page) == gumbo_text(page));
        }
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("every named entity is decoded as Gumbo decodes it", "[input]") {
    std::string_view list =
#include "input/stream/entity_names.inc"
        ;
    Strings wrong;
    std::size_t count = 0;
    for (; !list.empty(); ++count) {
        std::string_view entry = ascii::take_until(list, ' ');
        const std::string page = "a&" + std::string(ascii::take_until(entry, '=')) + "b";
        if (stripped_text(page) != gumbo_text(page)) wrong.push_back(page);
    }
    CHECK(count == 2231);
    CAPTURE(wrong);
    CHECK(wrong.empty());
}
#endif
