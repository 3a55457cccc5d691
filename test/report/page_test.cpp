#include <fmt/core.h>
#include <unistd.h>

#include <boost/filesystem/operations.hpp>

#include "index/manifest.hpp"
#include "oracle/corpus.hpp"
#include "report/html.hpp"
#include "report/report.hpp"
#include "report/synthetic_log.hpp"
#include "support/program.hpp"
#include "support/skip.hpp"

namespace mpindex::test {
namespace {

using Catch::Contains;

const std::string markup = "<q>'&amp;";

/// An index with `markup` in its name, a term, an id, a skipped file's name, its input's path and its hosts.
fs::path index_full_of_markup(const TempDir& dir, std::size_t ranks) {
    Random random(1);
    Corpus corpus = random_corpus(random, 300);
    corpus.push_back({"id" + markup});
    for (int i = 0; i < 6000; ++i) corpus.back().text += "term" + markup + " ";
    dir.write("in/corpus.jsonl", to_jsonl(corpus));
    dir.write("in/file" + markup + "\xFF\x1B\u202E\u202C.jsonl", "{\"id\": \"a\", \"text\": \"fine\"}\n{broken\n");
    BuildOptions options;
    options.inputs = {(dir.path() / "in").string()};
    options.analyzer = "whitespace";
    options.skip_bad_records = true;
    fs::path index = dir.path() / ("index" + markup);
    build_index(index.string(), options);

    BuildLog log = cluster_log(ranks);
    log.inputs = {"input" + markup};
    for (RankLog& rank : log.ranks) rank.host += markup;
    replace_file(index / build_log_name, to_text(log));
    return index;
}

/// Runs in the loaded page, and leaves what it saw in place of it.
constexpr std::string_view probe_script = R"js(<script>addEventListener("load", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const clipped = all("svg text, svg path, svg rect").filter((part) => {
    const inner = box(part), outer = box(part.ownerSVGElement);
    return inner.left < outer.left - 1 || inner.right > outer.right + 1 || inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1;
  });
  const overlapping = all("svg").flatMap((svg) => {
    const labels = [...svg.querySelectorAll("text")].map(box);
    return labels.filter((a) => labels.some((b) => a != b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom));
  });
  const rows = new Set(all(".rows").flatMap((panel, number) =>
    [...panel.children].flatMap((path) => path.getAttribute("d").match(/ \d+/g).map((row) => number + row))));
  document.documentElement.textContent = [
    "", "sections " + all("section").map((section) => section.id), "injected " + all("q").length,
    "fetched " + performance.getEntriesByType("resource").length,
    "spills " + (document.documentElement.scrollWidth > innerWidth), "clipped " + clipped.length,
    "overlapping " + overlapping.length, "ranks drawn " + (rows.size || all("#timeline .lane").length),
    "ranks listed " + all("#ranks tbody tr").length, "page " + getComputedStyle(document.body).backgroundColor,
    ...new Set(all("bdi").map((text) => encodeURI(text.textContent))), ""].join("\n");
})</script>)js";

std::string seen_by_chromium(const TempDir& dir, std::string page, const Words& flags) {
    // The page's own policy would stop the probe.
    page.insert(page.find("<meta http-equiv"), probe_script);
    Words command{"timeout",
                  "120",
                  "chromium",
                  "--headless",
                  "--disable-gpu",
                  "--disable-quic",
                  "--no-first-run",
                  "--disable-background-networking",
                  "--disable-component-update",
                  "--disable-sync",
                  "--dump-dom",
                  "--user-data-dir=" + (dir.path() / "profile").string()};
    if (geteuid() == 0) command.emplace_back("--no-sandbox");
    command.insert(command.end(), flags.begin(), flags.end());
    command.push_back("file://" + dir.write("page.html", page).string());
    const Outcome outcome = Process(command).wait();
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
}

}  // namespace

TEST_CASE("any bytes become visible text", "[page]") {
    const auto [text, shown] = GENERATE(table<std::string, std::string>({
        {"<a href=\"x\">'&", "&#60;a href=&#34;x&#34;&#62;&#39;&#38;"},
        {"naïve 日本語 שלום 👩\u200D🔬", "naïve 日本語 שלום 👩\u200D🔬"},
        {std::string("\0\n\x7F\u0085", 5), R"(\u{0}\u{a}\u{7f}\u{85})"},
        {"\u202Etxt\u202C\u2066\u2069\u200F\u2028\uFEFF\uFFFF",
         R"(\u{202e}txt\u{202c}\u{2066}\u{2069}\u{200f}\u{2028}\u{feff}\u{ffff})"},
        {"\xC0\xBC \xED\xA0\x80 \xE2\x82< \xF0\x9F", R"(\xc0\xbc \xed\xa0\x80 \xe2\x82&#60; \xf0\x9f)"},
    }));
    CHECK(report::escaped(text) == shown);
    CHECK(report::html("<p>{}</p>", text).markup == "<p>" + shown + "</p>");
}

TEST_CASE("a page has no script, no address and none of the user's markup, and is small at 1,024 ranks", "[page]") {
    const TempDir dir;
    const std::string page = report_page(index_full_of_markup(dir, 1024));
    for (const char* absent : {"<script", "://", "src=", "url(", "<q>", "\xFF", "\x1B"}) {
        CAPTURE(absent);
        CHECK(page.find(absent) == std::string::npos);
    }
    const std::size_t bytes = page.size();
    CHECK(bytes < 1'000'000);
}

TEST_CASE("Chromium lays out every rank, and shows the user's text as text", "[page][browser][optional]") {
    if (Process({"sh", "-c", "command -v chromium"}).wait().status != 0) {
        skip("chromium is not on the PATH");
        return;
    }
    const auto [ranks, flags, background] = GENERATE(table<std::size_t, Words, std::string>({
        {2, {"--window-size=500,900", "--blink-settings=preferredColorScheme=0"}, "rgb(19, 23, 30)"},
        {1024, {"--window-size=1200,900", "--blink-settings=preferredColorScheme=1"}, "rgb(255, 255, 255)"},
    }));
    const TempDir dir;
    const std::string seen = seen_by_chromium(dir, report_page(index_full_of_markup(dir, ranks)), flags);
    CHECK_THAT(seen, Contains(fmt::format(
                         "\nsections limits,timeline,ranks,bytes,laws,terms,lengths,skipped\ninjected 0\nfetched 0\n"
                         "spills false\nclipped 0\noverlapping 0\nranks drawn {0}\nranks listed {0}\npage {1}\n",
                         ranks, background)));
    for (const char* place : {"index", "input", "node0", "term", "id", "file"}) {
        CHECK_THAT(seen, Contains(fmt::format("{}%3Cq%3E'&amp;amp;", place)));
    }
    CHECK_THAT(seen, Contains("%5Cxff%5Cu%7B1b%7D%5Cu%7B202e%7D"));
}

TEST_CASE("without a sound log, the page says so and still describes the index", "[page]") {
    const TempDir dir;
    const fs::path index = build_corpus(dir, {{"a", "heron otter"}});
    const auto check_page = [&] {
        CHECK_THAT(report_page(index), Contains("is missing or damaged") && Contains("<bdi>heron</bdi>"));
    };
    const std::vector<void (*)(BuildLog&)> damages{
        [](BuildLog& log) { log.ranks.clear(); },
        [](BuildLog& log) { log.seconds = 0; },
        [](BuildLog& log) { log.seconds = 1e300; },
        [](BuildLog& log) { log.ranks[1].step_seconds = 0; },
        [](BuildLog& log) { log.ranks[1].timeline.clear(); },
        [](BuildLog& log) { log.ranks[1].timeline[7][0] = -1; },
        [](BuildLog& log) { log.ranks[1].timeline[7][0] = 1e30; },
    };
    for (const auto damage : damages) {
        BuildLog log = cluster_log(2);
        damage(log);
        replace_file(index / build_log_name, to_text(log));
        check_page();
    }
    replace_file(index / build_log_name, to_text(cluster_log(2)).substr(0, 500));
    check_page();
    fs::remove(index / build_log_name);
    check_page();
}

TEST_CASE("the page follows an index through add, delete, compact and merge", "[page]") {
    const TempDir dir;
    const auto page_of = [](const std::string& index) {
        std::string page = report_page(index);
        for (const char* wrong : {"nan", "inf", "missing or damaged"}) CHECK_THAT(page, !Contains(wrong));
        return page;
    };
    CHECK_THAT(page_of(build_corpus(dir, {{"blank", ""}}, {}, "blank")),
               Contains("<dt>Terms<dd>0<") && !Contains("Zipf"));
    const std::string index = build_corpus(dir, {{"a", "heron"}});
    CHECK_THAT(page_of(index), Contains("mpindex build") && Contains("Too little text for a fit"));

    AddOptions more;
    more.inputs = {dir.write("more.jsonl", to_jsonl({{"gone", "otter heron"}})).string()};
    add_documents(index, more);
    CHECK_THAT(page_of(index), Contains("mpindex add") && Contains("<dt>Terms<dd>2<") && Contains("<bdi>gone</bdi>"));
    delete_documents(index, {"gone"});
    CHECK_THAT(page_of(index), Contains("include 1 deleted document") && Contains("<dt>Terms<dd>1<") &&
                                   Contains("<dt>Tokens<dd>1<") && !Contains("gone") && !Contains("otter"));
    compact_index(index);
    CHECK_THAT(page_of(index), Contains("mpindex compact") && !Contains("otter"));

    const std::string merged = (dir.path() / "merged").string();
    merge_indexes({index, (dir.path() / "blank").string()}, merged);
    CHECK_THAT(page_of(merged), Contains("mpindex merge") && Contains("<dt>Documents<dd>2<"));
    delete_documents(merged, {"a", "blank"});
    compact_index(merged);
    CHECK_THAT(page_of(merged), Contains("<dt>Documents<dd>0<"));
}

TEST_CASE("without frequencies the page counts a term once in each document", "[page]") {
    const TempDir dir;
    BuildOptions options;
    options.postings = PostingsLevel::docs;
    const std::string index = build_corpus(dir, {{"a", "heron heron"}, {"b", "vole"}}, options);
    CHECK_THAT(report_page(index), Contains("counts once in each document") && Contains("<bdi>heron</bdi><td>1<"));
}

TEST_CASE("the command reports on a build by two ranks, and leaves no file if it fails", "[page]") {
    const TempDir dir;
    const std::string index = (dir.path() / "index").string();
    const std::string page = (dir.path() / "report.html").string();
    CHECK_THAT(error_of({"report", index, "-o", page}), Contains(index));
    CHECK(fs::is_empty(dir.path()));

    output_of({"build", dir.write("in.jsonl", to_jsonl({{"a", "heron"}})).string(), "-o", index}, {.ranks = 2});
    output_of({"report", index, "-o", page});
    CHECK_THAT(read_file(page), Contains(">rank 1<") && Contains("<bdi>heron</bdi>"));
    CHECK(output_of({"report", index, "-o", "-"}) == read_file(page));
}

}  // namespace mpindex::test
