#include <fmt/core.h>
#include <zdict.h>
#include <zstd.h>

#include <catch2/catch.hpp>

#include "input/reading.hpp"
#include "input/stream/read_text.hpp"
#include "input/writing.hpp"
#include "support/files.hpp"
#include "support/program.hpp"
#include "support/random.hpp"
#include "support/skip.hpp"

using namespace mpindex;
using namespace mpindex::test;
using namespace std::string_literals;
using Catch::Contains;

namespace {

/// The reading of one file, which must not depend on the size of grains.
Reading read_file_of(const std::string& name, const std::string& bytes, const InputOptions& options = {}) {
    const TempDir dir;
    const fs::path file = dir.write(name, bytes);
    Reading whole = read_input({file}, {options});
    CHECK(read_input({file}, {options, 7 + bytes.size() / 50}).documents == whole.documents);
    return whole;
}

/// The text of a file that gives one document and no skip.
std::string only_text(const std::string& name, const std::string& bytes, const InputOptions& options = {}) {
    CAPTURE(bytes.substr(0, 400));
    const Reading reading = read_file_of(name, bytes, options);
    CHECK(reading.all_skips().empty());
    REQUIRE(reading.documents.size() == 1);
    return reading.documents[0].substr(reading.ids[0].size() + 1);
}

std::string response_text(const std::string& headers, const std::string& body, const InputOptions& options = {}) {
    return only_text("f.warc", warc_response("<a>", headers + "\r\n", body), options);
}

std::string in_chunks(std::string_view bytes, std::size_t size) {
    std::string body;
    for (std::size_t at = 0; at < bytes.size(); at += size) {
        body += fmt::format("{:x}\r\n{}\r\n", bytes.substr(at, size).size(), bytes.substr(at, size));
    }
    return body + "0\r\n\r\n";
}

std::string segment_of(const std::string& origin, int number, const std::string& block, std::size_t total = 0) {
    std::string headers = fmt::format("WARC-Segment-Origin-ID: {}\r\nWARC-Segment-Number: {}\r\n", origin, number);
    if (total > 0) headers += fmt::format("WARC-Segment-Total-Length: {}\r\n", total);
    return warc_record("continuation", fmt::format("<s{}>", number), block, headers);
}

std::string first_segment(const std::string& id, const std::string& block) {
    return warc_record("response", id, block, "WARC-Segment-Number: 1\r\n");
}

std::string trained_dictionary(const std::string& words) {
    std::string samples;
    std::vector<std::size_t> sizes;
    for (int i = 0; i < 200; ++i) {
        const std::string record = warc_record("conversion", std::to_string(i), words + std::to_string(i));
        samples += record;
        sizes.push_back(record.size());
    }
    std::string dictionary(1000, '\0');
    const std::size_t size = ZDICT_trainFromBuffer(dictionary.data(), dictionary.size(), samples.data(), sizes.data(),
                                                   static_cast<unsigned>(sizes.size()));
    REQUIRE(ZDICT_isError(size) == 0);
    return dictionary.substr(0, size);
}

std::string zstd_frame(std::string_view bytes, std::string_view dictionary = {}) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    frame.resize(ZSTD_compress_usingDict(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size(),
                                         dictionary.data(), dictionary.size(), 3));
    return frame;
}

std::string dictionary_frame(const std::string& content) {
    return "\x5D\x2A\x4D\x18" + std::string(bytes_of(static_cast<std::uint32_t>(content.size()))) + content;
}

/// Long enough to fill the table of Unix compress, and changing enough to make it start again.
std::string shifting_text(Random& random) {
    std::string text;
    for (const std::size_t size = 1 + random.below(random.one_in(2) ? 3000 : 400'000); text.size() < size;) {
        const std::uint64_t letters = 1 + random.below(90);
        for (auto count = 1 + random.below(size / 2 + 1); count > 0; --count) {
            text += static_cast<char>('!' + random.below(letters));
        }
    }
    return text;
}

}  // namespace

TEST_CASE("no damage to one of several joined streams loses it unseen", "[web]") {
    const TempDir dir;
    for (const char* filter : {"gzip", "zstd", "xz", "bzip2"}) {
        const std::string first = compressed("one\n", filter);
        const std::string middle = compressed("two\n", filter);
        const std::string last = compressed("three\n", filter);
        const auto is_whole_or_refused = [&](const std::string& bytes) {
            try {
                return read_text_file(dir.write("f", bytes)) == "one\ntwo\nthree\n";
            } catch (const Error& error) {
                return Contains(" data is ").match(error.what());
            }
        };
        // libarchive writes zstd without a checksum, so only the frame's header is guarded.
        for (std::size_t at = 0; at < (filter == "zstd"s ? 4 : middle.size()); ++at) {
            CAPTURE(filter, at);
            std::string flipped = middle;
            flipped[at] ^= 0x1A;
            CHECK(is_whole_or_refused(first + flipped + last));
        }
        CAPTURE(filter);
        for (std::size_t size = 1; size < middle.size(); ++size) {
            CHECK_THROWS_AS(read_text_file(dir.write("f", first + middle.substr(0, size))), Error);
        }
        CHECK_THROWS_AS(read_text_file(dir.write("f", first + "junk" + last)), Error);
        CHECK_THROWS_WITH(read_text_file(dir.write("f", first + std::string(21, '\0') + last)), Contains("zeros"));
        const std::string tape_padding(1024 - first.size(), '\0');
        CHECK(read_text_file(dir.write("f", first + tape_padding + last + "\0\0\0"s)) == "one\nthree\n");
    }
}

TEST_CASE("Unix compress gives back what libarchive packed", "[web]") {
    const TempDir dir;
    for (unsigned round = 0; round < 8; ++round) {
        Random random(round);
        const std::string text = shifting_text(random);
        CHECK((read_text_file(dir.write("f", compressed(text, "compress"))) == text));
    }
    CHECK_THROWS_WITH(read_text_file(dir.write("f", "\x1F\x9D")), Contains("truncated"));
    CHECK_THROWS_WITH(read_text_file(dir.write("f", "\x1F\x9D\x9F\x61\x00"s)), Contains("damaged"));
    CHECK_THROWS_WITH(read_text_file(dir.write("f", "\x1F\x9D\x90\x61\xFE\xFF")), Contains("damaged"));
}

TEST_CASE("Unix compress gives back what the compress program packed at each width", "[web][optional]") {
    const TempDir dir;
    for (unsigned width = 10; width <= 16; ++width) {
        Random random(width);
        const std::string text = shifting_text(random);
        const Outcome packed = Process({"compress", "-f", "-b", std::to_string(width)}, {.input = text}).wait();
        if (packed.status == 127) return skip("compress is not installed");
        CHECK((read_text_file(dir.write("f", packed.out)) == text));
    }
}

TEST_CASE("zstd files are read with the dictionaries that they hold", "[web]") {
    const std::string fox = trained_dictionary("red fox ");
    const std::string owl = trained_dictionary("a grey owl ");
    const std::string a = zstd_frame(warc_record("conversion", "a", "red fox 1"), fox);
    const std::string b = zstd_frame(warc_record("conversion", "b", "a grey owl 2"), owl);
    const std::string c = zstd_frame(warc_record("conversion", "c", "hen"));
    CHECK(only_text("f.warc.zst", dictionary_frame(fox) + a) == "red fox 1");
    CHECK(only_text("f.warc.zst", dictionary_frame(zstd_frame(fox)) + a) == "red fox 1");
    CHECK(only_text("f.warc.zst", dictionary_frame(compressed(fox, "zstd")) + a) == "red fox 1");
    CHECK(only_text("f.warc.zst", dictionary_frame("no dictionary") + c) == "hen");
    CHECK(read_file_of("f.warc.zst", dictionary_frame(fox) + a + dictionary_frame(owl) + b + c).ids ==
          Strings{"a", "b", "c"});
    CHECK_THAT(read_file_of("f.warc.zst", dictionary_frame(owl) + a).all_skips(), Contains("zstd -D"));
    CHECK_THAT(read_file_of("f.warc.zst", dictionary_frame(fox).substr(0, 100)).all_skips(), Contains("truncated"));
}

TEST_CASE("CDATA is text where a browser shows it", "[web]") {
    const std::string page = "<title><![CDATA[a&b]]></title><p><![CDATA[1 > <zebra>]]><script><![CDATA[x]]></script>";
    CHECK(only_text("f.xhtml", page) == "a&b|1 > <zebra>");
    CHECK(only_text("f.html", "<?xml version='1.0'?>" + page) == "a&b|1 > <zebra>");
    CHECK(response_text("Content-Type: application/xhtml+xml", page) == "a&b|1 > <zebra>");
    CHECK(response_text("Content-Type: application/rss+xml", page) == "a&b|1 > <zebra>");
    CHECK(only_text("f.html", "<p>a<svg/><![CDATA[b]]><svg><text><![CDATA[c]]></text></svg><![CDATA[d]]>") == "a c");
}

TEST_CASE("a page's title is its first, wherever that stands", "[web]") {
    CHECK(only_text("f.html", "Warning: no db<title>Red fox</title>den<title>owl</title>") ==
          "Red fox|Warning: no db den owl");
    CHECK(only_text("f.html", "<textarea>a</textarea><svg><title>icon</title></svg><title>fox</title>") ==
          "fox|a icon");
    CHECK(only_text("f.html", "<svg><title>icon</title></svg>den") == "icon den");
    CHECK(only_text("f.html", "<title> </title>den<title>owl</title>") == "den owl");
}

TEST_CASE("charset labels mean what they mean to browsers", "[web]") {
    const auto [label, bytes, text] = GENERATE(table<std::string, std::string, std::string>({
        {"gb_2312-80", "\xB1\xB1", "北"},
        {"chinese", "\x81\x40\x80", "丂€"},
        {"ISO_8859-1:1987", "\x9Cuf", "œuf"},
        {"latin5", "\x9C\xF0", "œğ"},
        {"tis-620", "\x80\xA1", "€ก"},
        {"ks_c_5601-1987", "\x8C\x63", "똠"},
        {"x-x-big5", "\xA4\x40\x87\x40", "一䏰"},
        {"ms932", "\x87\x40", "①"},
        {"iso-8859-16", "\xBA\xFE\xE9", "șțé"},
        {"koi8-ru", "\xAE\xC1", "ўа"},
        {"logical", "\xE0", "א"},
        {"x-mac-ukrainian", "\x80", "А"},
        {"x-user-defined", "\xE9", "é"},
        {"unicode20utf8", "é", "é"},
        {"hz-gb-2312", "~{11~}", "北"},
        {"cp437", "\x82", "é"},
    }));
    CHECK(only_text("f.html", "<meta charset=' " + label + "'>" + bytes) == text);
    CHECK(response_text("Content-Type: text/plain; charset=" + label, bytes) == text);
}

TEST_CASE("a byte order mark outranks the header, which outranks the page", "[web]") {
    const std::string html = "Content-Type: text/html; charset=";
    const std::string meta = "<meta charset=windows-1251>";
    const std::string peace = "\xEC\xE8\xF0";
    CHECK(response_text(html + "koi8-r", meta + "\xCD\xC9\xD2") == "мир");
    CHECK(response_text(html + "koi8-r", "\xEF\xBB\xBF" + meta + "мир", {.encoding = "latin1"}) == "мир");
    CHECK(response_text("Content-Type: text/plain; charset=koi8-r", "\xEF\xBB\xBFмир") == "мир");
    CHECK(response_text("Content-Type: text/plain; charset=koi8-r", "\xFE\xFF\x04\x3C") == "м");
    CHECK(response_text(html + "utf-16", " \0\x3C\x04"s) == "м");
    for (const char* unknown : {"none", "", "\"\"", "utf-7", "ibm037", "latin-1", "../x"}) {
        CHECK(response_text(html + unknown, meta + peace) == "мир");
    }
    const Strings heads{"<meta charset=none>" + meta,
                        "<meta name=description content='set charset=koi8-r'>" + meta,
                        "<!-- <meta charset=koi8-r> -->" + meta,
                        "<metal charset=koi8-r>" + meta,
                        "<?xml version='1.0' encoding='koi8-r'?>" + meta,
                        "<?xml version='1.0' encoding='cp1251'?>",
                        "<META content=\"text/html;charset=cp1251\" HTTP-EQUIV=Content-Type>",
                        "<meta http-equiv=content-type content=text/html; charset=cp1251>",
                        "<body>" + meta,
                        "<script>" + std::string(20'000, ' ') + "</script>" + meta};
    for (const std::string& head : heads) CHECK(response_text("Server: x", head + peace) == "мир");
    CHECK(response_text("Content-Type: text/xml", "<?xml encoding='cp1251'?><meta charset=koi8-r>" + peace) == "мир");
    CHECK(only_text("f.html", "<meta charset=ucs-2>мир") == "мир");
    CHECK(response_text(html + "utf-7", "a+b") == "a+b");
}

TEST_CASE("a body is taken for chunks only if it has them", "[web]") {
    const std::string chunked = "Content-Type: text/plain\r\nTransfer-Encoding: chunked";
    for (const char* text : {"2024\r\nred fox\r\n", "0\r\nred fox", "3\nred\nfox\n", "face\r\n", "1\n2\n3 go\n", "a"}) {
        CHECK(response_text(chunked, text) == squeeze(text));
    }
    CHECK(response_text(chunked, in_chunks("2024\r\nred fox", 3)) == "2024 red fox");
    CHECK(response_text(chunked, "3\r\nfox\r\n0\r\nExpires: never\r\n\r\n") == "fox");
    CHECK(response_text(chunked, "3\r\nred\r\n40\r\n fox") == "red fox");
    CHECK(response_text(chunked, "0\r\n\r\n").empty());
    const std::string cut = "HTTP/1.1 200 OK\r\n" + chunked + "\r\n\r\n400\r\nred fox";
    CHECK(only_text("f.warc", warc_record("response", "<a>", cut, "WARC-Truncated: length\r\n")) == "red fox");
}

TEST_CASE("compressed bodies are read as browsers read them", "[web]") {
    const std::string gzip = compressed("red fox", "gzip");
    const Members bodies{{"gzip", gzip},
                         {"zstd", compressed("red fox", "zstd")},
                         {"deflate", gzip.substr(10, gzip.size() - 18)},
                         {"br", "\x0B\x03\x80red fox\x03"},
                         {"gzip", compressed("red ", "gzip") + compressed("fox", "gzip")},
                         {"br, gzip", compressed("\x0B\x03\x80red fox\x03", "gzip")},
                         {"gzip", compressed(gzip, "gzip")},
                         {"identity", gzip}};
    for (const auto& [label, body] : bodies) {
        for (const char* end : {"", "\n", "\r\n\r\n"}) {
            CHECK(response_text("Content-Encoding: " + label, body + end) == "red fox");
        }
        CHECK(response_text("Transfer-Encoding: chunked\r\nContent-Encoding: " + label, in_chunks(body, 5)) ==
              "red fox");
    }
    CHECK(response_text("Transfer-Encoding: gzip, chunked", in_chunks(gzip, 9)) == "red fox");
    CHECK(response_text("Content-Encoding: br", "; red fox") == "; red fox");
    const Reading trailing =
        read_file_of("f.warc", warc_response("a", "Content-Encoding: gzip\r\n", gzip + "<!-- -->"));
    CHECK(trailing.all_documents() == "a=red fox");
    CHECK(trailing.tallies.at("pages with bytes after their compressed body, which were left out") == 1);
}

TEST_CASE("the final response of a record gives its page", "[web]") {
    const std::string page = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\nHTTP/1.1 is <old>";
    for (const std::string lead : {"HTTP/1.1 100 Continue\r\n\r\n", "HTTP/1.0 200 Connection established\n\n",
                                   "HTTP/1.1 100\r\n\r\nHTTP/2 103 Early Hints\r\nLink: <a.css>\r\n\r\n"}) {
        CHECK(only_text("f.warc", warc_record("response", "a", lead + page)) == "HTTP/1.1 is <old>");
    }
    const std::string image =
        "HTTP/1.1 200 OK\r\nX: " + std::string(20'000, 'x') + "\r\nContent-Type: image/png\r\n\r\nPNG";
    const Reading reading = read_file_of("f.warc", warc_record("response", "i", image) + warc_response("a", "", "x"));
    CHECK(reading.ids == Strings{"a"});
    CHECK(reading.tallies.at("records that are not documents") == 1);
}

TEST_CASE("WARC resources are documents, but for the crawler's own", "[web]") {
    const auto resource = [](const std::string& id, const std::string& uri, const std::string& type) {
        return warc_record("resource", id, "<p>fox", "WARC-Target-URI: " + uri + "\r\nContent-Type: " + type + "\r\n");
    };
    const Reading reading = read_file_of(
        "f.warc", resource("a", "http://a.example/", "text/html") + resource("b", "file:///b", "text/plain") +
                      resource("c", "file:///c", "image/png") + resource("d", "<metadata://x/wget.log>", "text/plain"));
    CHECK(reading.all_documents() == "a=fox; b=<p>fox");
    CHECK(reading.tallies.at("records that are not documents") == 2);
}

TEST_CASE("a WARC record in segments is one document, or an error", "[web]") {
    const std::string block = "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + compressed("<p>red fox", "gzip");
    const std::string info = warc_record("warcinfo", "<i>", "software: x");
    const std::string other = warc_response("<o>", "", "owl");
    for (std::size_t cut = 1; cut + 2 < block.size(); cut += 7) {
        const std::string one = first_segment("<a>", block.substr(0, cut));
        const std::string two = segment_of("<a>", 2, block.substr(cut, 2));
        const std::string three = segment_of("<a>", 3, block.substr(cut + 2), block.size());
        const Reading joined = read_file_of("f.warc", one + info + two + three + other);
        CHECK(joined.all_documents() == "<a>=red fox; <o>=owl");
        CHECK(joined.tallies.at("records that are not documents") == 1);
        CHECK_THAT(read_file_of("f.warc", one + three).all_skips(), Contains("error f.warc 1") && Contains("missing"));
        const Reading unfinished = read_file_of("f.warc", one + two + other);
        CHECK(unfinished.all_documents() == "<o>=owl");
        CHECK_THAT(unfinished.all_skips(), Contains("segment 3 does not follow"));
    }
    CHECK_THAT(read_file_of("f.warc", segment_of("<a>", 2, "fox", 9)).all_skips(), Contains("does not follow"));
    const std::string style = first_segment("<s>", "HTTP/1.1 200 OK\r\nContent-Type: text/css\r\n\r\np");
    CHECK(only_text("f.warc", segment_of("<v>", 2, "\0\1"s, 9) + style + segment_of("<s>", 2, "{}", 9) + other) ==
          "owl");
}
