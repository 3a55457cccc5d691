"""These need the real PyTerrier, but neither Java nor pytrec_eval."""

import pickle
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mpindex
import pytest
from support import SAMPLES, examples_in, records

pt = pytest.importorskip("pyterrier")

import pandas  # noqa: E402
from mpindex.pyterrier import MpindexIndex, artifact_metadata  # noqa: E402

DOCUMENTS = [{"docno": record["id"], "title": record["title"], "text": record["text"]} for record in records()]
TEXTS = {document["docno"]: document["text"] for document in DOCUMENTS}
QUERIES = {"7": "red fox", "2": "nothing matches", "10": "otter (heron: -wind"}
TOPICS = pandas.DataFrame({"qid": list(QUERIES), "query": list(QUERIES.values()), "note": ["a", "b", "c"]}, [5, 5, 1])


@pytest.fixture(autouse=True)
def offline(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """PyTerrier downloads what it lacks, into the user's home."""
    monkeypatch.setenv("PYTERRIER_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("socket.getaddrinfo", lambda host, *_, **__: pytest.fail(f"a test would reach {host}"))


@pytest.fixture(scope="module")
def built(tmp_path_factory: pytest.TempPathFactory) -> MpindexIndex:
    return MpindexIndex(tmp_path_factory.mktemp("built")).index(iter(DOCUMENTS))


def rows_of(frame: Any, columns: str = "qid docno rank score") -> list[tuple[Any, ...]]:
    return list(frame[columns.split()].itertuples(index=False, name=None))


@pytest.mark.parametrize("settings", [{}, {"model": "bm25", "k1": 1.2, "b": 0.75}, {"model": "ql", "mu": 50},
                                      {"model": "dph"}, {"filter": "river"}])
def test_a_retriever_gives_the_run_with_the_topics_columns(built: MpindexIndex, settings: dict[str, Any]) -> None:
    results = built.retriever(num_results=20, **settings)(TOPICS)
    assert rows_of(results) == rows_of(built.open().run(QUERIES, 20, **settings).to_pandas())
    assert list(results) == ["qid", "query", "note", "docno", "score", "rank"]
    assert rows_of(results, "qid note rank") == [(qid, note, rank) for qid, note in (("7", "a"), ("10", "c"))
                                                 for rank in range(20)]


def test_a_pipeline_cuts_off_loads_text_and_reranks(built: MpindexIndex) -> None:
    by_length = pt.apply.doc_score(lambda row: len(row["text"]))
    pipeline = built.bm25() % 5 >> pt.text.get_text(built, "text") >> by_length
    best = [hit.id for hit in built.open().search("red fox", 5)]
    assert list(pipeline.search("red fox")["docno"]) == sorted(best, key=lambda docno: -len(TEXTS[docno]))

    compiled = (built.bm25() >> built.text_loader() >> pt.RankCutoff(5)).compile()
    assert compiled[0].num_results == 5
    assert rows_of(compiled.search("red fox"), "docno text") == [(docno, TEXTS[docno]) for docno in best]


def test_given_results_a_retriever_ranks_all_of_them_and_no_others(built: MpindexIndex) -> None:
    given = pandas.DataFrame([{"qid": qid, "query": query, "docno": docno, "mark": f"{qid}/{docno}", "score": 1.0}
                              for docno in list(TEXTS)[:30] for qid, query in QUERIES.items()])
    given.loc[3:, "query"] = None
    ranked = built.bm25(num_results=5)(given)
    assert len(ranked) == len(given)
    scores = {qid: dict(hits) for qid, hits in built.open().run(QUERIES).items()}
    for qid, docno, mark, score in rows_of(ranked, "qid docno mark score"):
        assert (mark, score) == (f"{qid}/{docno}", pytest.approx(scores[qid].get(docno, 0), abs=1e-5))
    assert rows_of(pt.model.add_ranks(ranked)) == rows_of(ranked)
    assert len((built.bm25() >> pt.RankCutoff(4)).compile()(given)) == 4 * len(QUERIES)


@pytest.mark.parametrize("method", ["rm3", "rocchio"])
def test_feedback_in_stages_ranks_as_in_one_call_and_can_be_undone(built: MpindexIndex, method: Any) -> None:
    bm25 = built.bm25(num_results=30)
    pipeline = bm25 >> getattr(built, method)(fb_terms=3, fb_docs=5) >> bm25
    expected = built.open().run(QUERIES, 30, feedback=method, fb_terms=3, fb_docs=5).to_pandas()
    results = pipeline(TOPICS)
    assert rows_of(results, "qid docno") == rows_of(expected, "qid docno") != rows_of(bm25(TOPICS), "qid docno")
    assert list(results["score"]) == pytest.approx(list(expected["score"]), rel=1e-5)

    again = (pipeline >> pt.rewrite.reset() >> bm25).search("red fox")
    assert set(again["query"]) == {"red fox"}
    assert again["score"][0] == bm25.search("red fox")["score"][0]


def test_toks_give_the_dot_product(tmp_path: Path) -> None:
    documents = [{"docno": "a", "toks": {"##ed": 1.5, "Fox": 0.25}, "text": "first"},
                 {"docno": "b", "toks": {"Fox": 2.0}, "text": "second"}]
    index = MpindexIndex(tmp_path).index(documents, scale=100)
    topics = pandas.DataFrame([{"qid": "1", "query": "unused", "query_toks": {"Fox": 2, "##ed": 1}}])
    results = (index.retriever() >> index.text_loader())(topics)
    assert rows_of(results, "docno score text") == [("b", 400, "second"), ("a", 200, "first")]


def test_the_text_loader_gives_what_was_indexed(tmp_path: Path, index: mpindex.Index) -> None:
    documents = [{"id": 9, "docno": "a", "title": "Red", "text": "fox", "score": 7},
                 {"id": 8, "docno": "b", "title": "Den", "year": 1999}]
    kept = MpindexIndex(tmp_path / "kept").index(documents)
    results = pandas.DataFrame({"docno": ["b", "a", "b"], "score": [3.0, 2.0, 1.0]}, [4, 4, 2])
    loaded = kept.text_loader()(results)
    assert rows_of(loaded, "score title text") == [(3, "Den", ""), (2, "Red", "fox"), (1, "Den", "")]
    assert kept.text_loader("year")(results)["year"].iloc[0] == 1999
    assert list(results) == ["docno", "score"]

    joined = MpindexIndex(tmp_path / "joined").index(documents, store=True)
    assert joined.text_loader()(results)["text"].iloc[1] == "Red\nfox"
    with pytest.raises(mpindex.UsageError, match="no 'title' to load"):
        joined.text_loader("title")(results)
    with pytest.raises(mpindex.UsageError, match="stores no text"):
        MpindexIndex(tmp_path / "bare").index(documents, store=False).text_loader()(results)
    with pytest.raises(KeyError, match="absent"):
        kept.text_loader()(pandas.DataFrame({"docno": ["absent"]}))

    record = records()[3]
    loaded = MpindexIndex(index).text_loader()(pandas.DataFrame({"docno": [record["id"]]}))
    assert loaded.to_dict("records") == [{"docno": record["id"], **record}]


def test_an_indexer_ends_a_pipeline_and_stages_see_a_new_build(tmp_path: Path) -> None:
    index = MpindexIndex(tmp_path / "index")
    bm25 = index.bm25()
    assert (index.built(), len(index)) == (False, 0)
    passages = pt.text.sliding("text", length=2, stride=2, prepend_attr=None)
    assert (passages >> index).index([{"docno": "a", "text": "red foxes dig dens"}]) is index
    assert list(bm25.search("den")["docno"]) == ["a%p1"]
    assert list((bm25 >> pt.text.max_passage()).search("fox")["docno"]) == ["a"]

    frame = pandas.DataFrame({"docno": ["b"], "text": ["dens"]})
    with pytest.raises(mpindex.Error, match="overwrite"):
        index.index(frame)
    index.indexer(overwrite=True, analyzer="standard").index(frame)
    assert (list(bm25.search("dens")["docno"]), len(bm25.search("den"))) == (["b"], 0)


def test_bad_frames_are_refused_by_their_cause(built: MpindexIndex) -> None:
    rows: Any
    for rows, cause in [([("1", "fox"), ("1", "den")], "topic 1 has two queries"),
                        ([("1", "fox"), ("2", None)], "topic 2 has no value"),
                        ([("1", '#terms {"fox": ')], "is damaged"),
                        ([("1", "fox", "d1"), ("1", "fox", "d1")], "document d1 twice"),
                        ([("1", "fox", "absent")], "absent")]:
        with pytest.raises(mpindex.Error, match=cause):
            built.bm25()(pandas.DataFrame(rows, columns=["qid", "query", "docno"][:len(rows[0])]))
    with pytest.raises(pt.validate.InputValidationError):
        built.rm3()(TOPICS)


def test_stages_can_be_tuned_and_pickled(built: MpindexIndex) -> None:
    bm25 = built.bm25()
    longest = built.bm25(b=0).search("red fox")["docno"][0]
    qrels = pandas.DataFrame([{"qid": "7", "docno": longest, "label": 1}])
    measures = [pt.measures.RR @ 10]
    scan = pt.GridScan(bm25, {bm25: {"b": [1, 0]}}, TOPICS[:1], qrels, measures)
    assert scan["RR@10"][0] < scan["RR@10"][1] == 1
    bm25.set_parameter("b", 0)
    table = pt.Experiment([bm25, pickle.loads(pickle.dumps(bm25)) % 3], TOPICS[:1], qrels, measures)
    assert list(table["RR@10"]) == [1, 1]


def test_an_index_is_an_artifact_that_can_be_packed(built: MpindexIndex, tmp_path: Path) -> None:
    package = built.build_package(str(tmp_path / "index.tar.lz4"), max_file_size=20_000, verbose=False)
    unpacked = MpindexIndex.from_url(package)
    assert rows_of(unpacked.bm25()(TOPICS)) == rows_of(built.bm25()(TOPICS))
    unpacked.open().add([{"docno": "new", "text": "zebra"}])
    assert list(unpacked.bm25().search("zebra")["docno"]) == ["new"]

    assert artifact_metadata(built.path, ["manifest.json"]) == {"type": "sparse_index", "format": "mpindex"}
    (tmp_path / "manifest.json").write_text("{}")
    assert artifact_metadata(str(tmp_path), ["manifest.json"]) is None


@pytest.mark.parametrize("stage", [MpindexIndex.bm25, MpindexIndex.retriever, MpindexIndex.rm3, MpindexIndex.rocchio,
                                   MpindexIndex.text_loader])
def test_stages_pass_pyterriers_own_tests(built: MpindexIndex, stage: Callable[[MpindexIndex], Any],
                                          monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PT_TEST_TRANSFORMER_REPORTS", "0")
    case = pt.testing.transformer_test_class(lambda: stage(built))
    result = unittest.defaultTestLoader.loadTestsFromTestCase(case).run(unittest.TestResult())
    assert result.testsRun > 0
    assert result.errors + result.failures == []


def test_cacm_gives_anserinis_figures(tmp_path: Path) -> None:
    folder = SAMPLES / "judged" / "cacm"
    if not folder.exists():
        pytest.skip(f"{folder} is absent")
    pages = mpindex.build(folder / "cacm.tar.gz", tmp_path / "pages", store=True)
    index = MpindexIndex(tmp_path / "index").index({"docno": id, "text": pages.text(id)} for id in pages.match("*:*"))
    topics = pandas.DataFrame(mpindex.read_topics(folder / "topics.cacm.txt").items(), columns=["qid", "query"])
    qrels = mpindex.read_qrels(folder / "qrels.cacm.txt")
    topics = topics[topics["qid"].isin(qrels)]
    bm25, ql = index.bm25(), index.ql()
    for pipeline, figures in [(bm25, [0.3123, 0.1942]), (ql, [0.3265, 0.1942]), (ql >> bm25 >> ql, [0.3265, 0.1942]),
                              (bm25 >> index.rm3() >> bm25, [0.3648, 0.2224]),
                              (ql >> index.rm3() >> ql, [0.3629, 0.2250]),
                              (bm25 >> index.rocchio() >> bm25, [0.3600, 0.2160])]:
        measured = mpindex.evaluate(qrels, pipeline(topics), ["map", "P_30"])
        assert [round(value, 4) for value in measured.values()] == figures, pipeline


def test_the_examples_of_the_docs_run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    names: dict[str, Any] = {}
    for example in examples_in("docs/pyterrier.md"):
        exec(example, names)
    assert list(names["results"]["docno"]) == ["d2", "d1"]


def test_the_docno_is_the_id_in_every_kind_of_source(tmp_path: Path) -> None:
    frame = pandas.DataFrame({"id": [7], "docno": ["a"], "text": ["fox"]})
    for number, source in enumerate([frame.set_index("docno"), frame.itertuples(index=False)]):
        assert list(MpindexIndex(tmp_path / str(number)).index(source).open().match("fox")) == ["a"]


def test_an_indexer_refuses_an_iterator_that_it_has_begun(tmp_path: Path) -> None:
    index = MpindexIndex(tmp_path).index(DOCUMENTS[:1])
    documents = iter(DOCUMENTS)
    with pytest.raises(mpindex.Error, match="overwrite"):
        index.index(documents)
    with pytest.raises(mpindex.UsageError, match="make the iterator anew"):
        index.index(documents, overwrite=True)
