"""Queries and what an index holds, against the program and against the records themselves."""

import json
import os
from collections import Counter
from pathlib import Path
from typing import Any

import mpindex
import pytest
from mpindex import Index
from support import program, records

RECORDS = records()


def words_of(record: dict[str, Any]) -> list[str]:
    return f"{record['title']} {record['text']}".split()


@pytest.mark.parametrize("query, options, arguments", [
    ("red fox", {}, ""),
    ('"red fox" -dog über', {"k": 30}, "-k 30"),
    ("red AND fox", {"plain": True}, "--plain"),
    ("red fox", {"phrase": True}, "--phrase"),
    ("ed fo", {"exact": True}, "--exact"),
    ("Red fox", {"pretokenized": True}, "--pretokenized"),
    ("red fox", {"k1": 1.2, "b": 0.75, "filter": "language:en"}, "--k1 1.2 --b 0.75 --filter language:en"),
    ("red fox", {"model": "ql", "mu": 50}, "--model ql --mu 50"),
    ("fox", {"model": "bm25f", "field_weights": {"title": 3, "text": 1}},
     "--model bm25f --field-weights title=3,text=1"),
    ("rare7", {"feedback": "rm3", "fb_docs": 3, "fb_terms": 4}, "--feedback rm3 --fb-docs 3 --fb-terms 4"),
    ("rare7 fox", {"feedback": "rocchio", "original_weight": 0.2}, "--feedback rocchio --original-weight 0.2"),
])
def test_search_gives_the_programs_hits(index: Index, query: str, options: dict[str, Any], arguments: str) -> None:
    expected = json.loads(program("search", index, query, "--json", *arguments.split()))["hits"]
    assert expected
    hits = index.search(query, **options)
    assert [hit.id for hit in hits] == [hit["id"] for hit in expected]
    assert [hit.score for hit in hits] == pytest.approx([hit["score"] for hit in expected])


def test_weighted_terms_are_a_query(index: Index) -> None:
    assert index.search({"red": 1, "fox": 1, "dog": 0}) == index.search("red fox")
    assert index.search({"fox": 2})[0].score == pytest.approx(2 * index.search("fox")[0].score)
    with pytest.raises(mpindex.QueryError):
        index.search({"fox": -1})


def test_an_expanded_query_finds_what_feedback_finds(index: Index) -> None:
    terms = index.expand("rare7 rare7 fox")
    assert len(terms) > 2
    assert terms == index.expand("rare7 rare7 fox", index.search("rare7 rare7 fox"))
    assert terms != index.expand("rare7 rare7 fox", [("d1", 1.0)])
    assert dict(index.search(terms)) == pytest.approx(dict(index.search("rare7 rare7 fox", feedback="rm3")))


def test_explain_adds_up_to_the_score(index: Index) -> None:
    hit = index.search("red fox", k1=2)[0]
    parts = index.explain("red fox", hit.id, k1=2)
    assert {part.text for part in parts} == {"red", "fox"}
    assert sum(part.score for part in parts) == pytest.approx(hit.score)


def test_counts_and_matches_are_the_records_own(index: Index, corpus: Path) -> None:
    found = [record for record in RECORDS if "fox" in words_of(record) and record["year"] >= 2002]
    assert index.count("fox", filter="year:>=2002") == len(found)
    assert index.count("fox AND year:>=2002", by="language") == Counter(record["language"] for record in found)
    assert list(index.match("fox", filter="year:>=2002")) == [record["id"] for record in found]
    assert list(map(json.loads, index.match("fox AND year:>=2002", records=True))) == found
    assert list(map(json.loads, index.match("fox AND year:>=2002", records=True, corpus=corpus))) == found
    assert index.occurrences("fox") == sum(words_of(record).count("fox") for record in RECORDS)
    assert index.occurrences("ero", exact=True) == sum(words_of(record).count("heron") for record in RECORDS)


def test_documents_come_back(index: Index) -> None:
    record = RECORDS[7]
    assert len(index) == len(RECORDS) and "d7" in index and "d" not in index
    assert index.text("d7") == f"{record['title']}\n{record['text']}"
    assert json.loads(index.record("d7")) == record
    assert index.origin("d7") == ("corpus.jsonl", 8)
    assert index.fields("d7") == {key: value for key, value in record.items() if key != "id"}
    assert index.vector("d7", "text") == Counter(index.analyze(record["text"]))
    rare = record["text"].split()[-1]
    assert f"<{rare}>" in index.snippet(rare, "d7", ("<", ">"))
    assert index.settings["fields"] == {"title": "text", "text": "text", "language": "keyword", "year": "number",
                                        "day": "date"}
    with pytest.raises(KeyError, match="nobody"):
        index.text("nobody")


def test_terms_and_postings(index: Index) -> None:
    texts = {record["id"]: index.analyze(record["text"]) for record in RECORDS}
    terms = sorted({term for text in texts.values() for term in text}, key=str.encode)
    expected = [(term, sum(term in text for text in texts.values()), sum(text.count(term) for text in texts.values()))
                for term in terms]
    assert list(index.terms(field="text")) == expected
    assert [each.term for each in index.terms("rare1", "text")] == [term for term in terms if term.startswith("rare1")]
    assert index.term_counts(terms[0], "text") == expected[0]
    assert [(each.id, each.frequency) for each in index.postings("fox", "text")] == [
        (id, text.count("fox")) for id, text in texts.items() if "fox" in text]
    rows = [line.split("\t") for line in program("postings", index, "fox", "--field", "text").splitlines()]
    assert [each.positions for each in index.postings("fox", "text")] == [json.loads(f"[{row[2]}]") for row in rows]


def test_iterators_outlast_their_batches_and_their_index(tmp_path: Path) -> None:
    ids = [f"{number:0200}" for number in range(5000)]
    index = mpindex.build(({"id": id, "text": "fox"} for id in ids), tmp_path)
    matches, postings, abandoned = index.match("fox"), index.postings("fox"), index.match("fox")
    assert next(abandoned) == ids[0]
    del index, abandoned
    assert list(matches) == [posting.id for posting in postings] == ids


def test_overlap_is_the_programs(index: Index, tmp_path: Path) -> None:
    texts = {"copy": "ünrelated " + max((record["text"] for record in RECORDS), key=len), "own": "nothing of the kind"}
    file = tmp_path / "texts.tsv"
    file.write_text("".join(f"{qid}\t{text}\n" for qid, text in texts.items()))
    found = index.overlaps(texts, min_words=5)
    assert found == index.overlaps(file, min_words=5) == {qid: index.overlap(texts[qid], min_words=5) for qid in texts}
    assert found["copy"].spans[0].start == len("ünrelated ")
    assert [{"qid": qid, **each._asdict(), "spans": [span._asdict() for span in each.spans]}
            for qid, each in found.items()] == list(
        map(json.loads, program("overlap", index, file, "--min-words", 5).splitlines()))


def test_analysis() -> None:
    assert mpindex.analyze("The Foxes' dens", analyzer="english") == ["fox", "den"]
    assert mpindex.analyze("The Foxes", stopwords="english") == ["foxes"]
    assert mpindex.analyze("北京大学", language="zh") == program("analyze", "--language", "zh", "北京大学").split()


def test_figures_exports_and_report(index: Index, tmp_path: Path) -> None:
    printed = json.loads(program("stats", index, "--json"))
    assert all(index.stats()[name] == printed[name] for name in ("documents", "terms", "tokens", "postings", "bytes"))
    with pytest.warns(mpindex.Notice, match="title"):
        assert index.export(tmp_path / "ours", "hadoop")["documents"] == len(RECORDS)
    assert (tmp_path / "ours").read_text() == program("export", index, "--to", "hadoop", "-o", "-")
    index.report(tmp_path / "report.html")
    assert "</html>" in (tmp_path / "report.html").read_text()


def test_an_id_that_is_not_utf8_goes_both_ways(tmp_path: Path) -> None:
    name = os.fsdecode(b"caf\xe9.txt")
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / name).write_text("red fox")
    index = mpindex.build(tmp_path / "texts", tmp_path / "index", store=True)
    hits = index.search("fox")
    assert index.text(hits[0].id) == "red fox"
    assert b"caf" in hits._repr_html_().encode()


def test_a_notebook_shows_text_as_text(tmp_path: Path) -> None:
    index = mpindex.build([{"id": "<i>", "text": "a <script> fox for $5"}], tmp_path, store=True)
    page = index.search("fox")._repr_html_()
    assert "&lt;i&gt;" in page and "&lt;script&gt; <mark>fox</mark> for <span>$</span>5" in page
    assert "&lt;q&gt;" in index.run({"<q>": "fox"})._repr_html_()


@pytest.mark.parametrize("query, options, error, message", [
    ("(fox", {}, mpindex.QueryError, "fox"),
    ("colour:red", {}, mpindex.QueryError, "colour"),
    ("fox", {"k": 0}, ValueError, "at least 1"),
    ("fox", {"k": -1}, ValueError, "k must be"),
    ("fox", {"k": 2.5}, TypeError, "k must be an int"),
    ("fox", {"model": "tfidf", "k1": 2}, ValueError, "has no --k1"),
    ("fox", {"feedback": "rm4"}, ValueError, "rm3, rocchio"),
    ("fox", {"plain": "no"}, TypeError, "True or False"),
    ("fox", {"plain": True, "phrase": True}, ValueError, "not both"),
    ("fox", {"filter": ""}, ValueError, "filter is empty"),
    ("fox", {"fliter": "dog"}, TypeError, "no option 'fliter' here; there are .*filter"),
    (["fox"], {}, TypeError, "a query must be"),
    ("\udc80", {}, UnicodeEncodeError, "surrogates"),
])
def test_a_bad_argument_is_named(index: Index, query: Any, options: dict[str, Any], error: type[Exception],
                                 message: str) -> None:
    with pytest.raises(error, match=message):
        index.search(query, **options)


def test_no_call_ignores_an_unknown_option(index: Index, tmp_path: Path) -> None:
    calls: list[tuple[Any, ...]] = [
        (index.count, "fox"), (index.match, "fox"), (index.run, {}), (index.overlaps, {}), (index.stats,),
        (index.export, tmp_path / "out"), (index.report, tmp_path / "out"), (index.verify,), (index.compact,),
        (index.add, []), (index.delete, []), (mpindex.analyze, "fox"), (mpindex.build, [], tmp_path / "new"),
        (mpindex.dry_run, []), (mpindex.merge, [index], tmp_path / "new"), (mpindex.evaluate, {}, {})]
    for call, *arguments in calls:
        with pytest.raises(TypeError, match="no option 'colour'"):
            call(*arguments, colour="red")


def test_an_iterator_refuses_at_the_call(index: Index) -> None:
    with pytest.raises(mpindex.QueryError):
        index.match("(fox")
    with pytest.raises(mpindex.UsageError, match="colour"):
        index.terms(field="colour")
