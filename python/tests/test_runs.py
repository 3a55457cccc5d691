"""Batches of topics, measures and fusion, against the program's files and figures."""

import csv
import pickle
from collections import namedtuple
from pathlib import Path
from typing import Any

import mpindex
import numpy
import pandas
import pytest
from mpindex import Index, Run
from support import program

TOPICS = {"9": "red fox", "10": "rare7", "2": "lazy AND dog", "d5": "wind stone"}
QRELS = {qid: {f"d{number}": number % 3 for number in range(start, 400, 4)} for start, qid in enumerate(TOPICS)}
MEASURES = ["map", "nDCG@10", "P.5,10", "num_rel_ret"]


@pytest.fixture
def files(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """topics.tsv and qrels.txt, in the working folder."""
    monkeypatch.chdir(tmp_path)
    Path("topics.tsv").write_text("".join(f"{qid}\t{text}\n" for qid, text in TOPICS.items()))
    Path("qrels.txt").write_text("".join(f"{qid} 0 {id} {QRELS[qid][id]}\n" for qid in QRELS for id in QRELS[qid]))


def text_of(run: Run, tag: str = "mpindex") -> str:
    run.write("written.txt", tag)
    return Path("written.txt").read_text()


@pytest.mark.parametrize("options, arguments", [
    ({}, ""),
    ({"k": 7, "syntax": True, "model": "dph", "threads": 2}, "-k 7 --syntax --model dph"),
    ({"remove_query": True, "feedback": "rm3"}, "--remove-query --feedback rm3"),
    ({"exclude": "qrels.txt"}, "--exclude qrels.txt"),
    ({"exclude": QRELS, "only_judged": QRELS}, "--exclude qrels.txt"),
    ({"max_passage": "1", "k": 20}, "--max-passage 1 -k 20"),
])
def test_a_run_is_the_programs_file(index: Index, files: None, options: dict[str, Any], arguments: str) -> None:
    expected = program("run", index, "topics.tsv", "-o", "-", *arguments.split())
    run = index.run(TOPICS, **options)
    assert text_of(run) == text_of(pickle.loads(pickle.dumps(run))) == expected


def test_topics_come_in_any_form(index: Index, files: None) -> None:
    run = index.run(TOPICS)
    assert list(run) == list(TOPICS) and run["9"] == index.search("red fox", 1000)
    query = namedtuple("query", "query_id text")
    forms: list[Any] = [Path("topics.tsv"), pandas.DataFrame({"qid": list(TOPICS), "query": list(TOPICS.values())}),
                        (query(*topic) for topic in TOPICS.items()), pandas.Series(TOPICS), list(TOPICS.items())]
    assert all(index.run(topics) == run for topics in forms)
    assert index.run(["dog", "red fox"])["1"] == index.run({9: {"red": 1, "fox": 1}})["9"] == run["9"]
    assert mpindex.read_topics("topics.tsv") == TOPICS and mpindex.read_qrels("qrels.txt") == QRELS
    assert list(index.run(TOPICS, only_judged={"10": {"d1": 1}})) == ["10"]


def test_rescoring_ranks_only_the_given_documents(index: Index, files: None) -> None:
    first = index.run(TOPICS, 5, model="tfidf")
    first.write("first.txt")
    expected = program("run", index, "topics.tsv", "-o", "-", "--rescore", "first.txt")
    ids = {qid: [hit.id for hit in hits] for qid, hits in first.items()}
    for given in (first, "first.txt", first.to_dict(), first.to_pandas(), ids):
        assert text_of(index.run(TOPICS, rescore=given)) == expected


def test_arrays_and_frames_hold_the_hits(index: Index) -> None:
    run = index.run({"a": "fox", "none": "unheard", "b": "rare7"}, 50)
    rows = [(qid, hit.id, rank, pytest.approx(hit.score, rel=1e-5))
            for qid, hits in run.items() for rank, hit in enumerate(hits)]
    frame = run.to_pandas()
    assert list(frame.columns) == ["qid", "docno", "rank", "score"]
    assert list(frame.itertuples(index=False, name=None)) == rows
    arrays = run.to_numpy()
    assert set(arrays.topic) == {0, 2} and arrays.score.dtype == numpy.float64
    pairs = [pair for scores in run.to_dict().values() for pair in scores.items()]
    assert pairs == list(zip(arrays.docno, arrays.score))
    assert len({hit.score for hit in run["a"]}) < 50
    assert (numpy.diff(arrays.score[:50].astype(numpy.float32)) < 0).all()
    assert index.run({}).to_pandas().shape == (0, 4)


def test_every_form_of_a_run_scores_as_its_file(index: Index, files: None) -> None:
    run = index.run(TOPICS)
    run.write("run.txt.gz")
    printed = program("eval", "qrels.txt", "run.txt.gz", *(f"-m{measure}" for measure in MEASURES))
    expected = mpindex.evaluate("qrels.txt", "run.txt.gz", MEASURES)
    assert expected == pytest.approx({row[0]: float(row[2]) for row in map(str.split, printed.splitlines())}, abs=5e-5)
    assert "nDCG@10" in expected
    judgments = pandas.DataFrame([(qid, *row) for qid in QRELS for row in QRELS[qid].items()],
                                 columns=["qid", "docno", "label"])
    for given in (run, run.to_dict(), run.to_pandas(), Run("run.txt.gz"), dict(run)):
        same = mpindex.evaluate(QRELS, given, MEASURES) == mpindex.evaluate(judgments, given, MEASURES) == expected
        assert same, type(given)
    by_topic = mpindex.evaluate_topics(QRELS, run, "map")
    assert numpy.mean([by_topic[qid]["map"] for qid in TOPICS]) == pytest.approx(expected["map"])
    assert "runid" not in mpindex.evaluate(QRELS, run)


def test_options_of_evaluation() -> None:
    qrels = {"1": {"a": 1, "b": 2}, "2": {"a": 1}}
    run: dict[str, list[str]] = {"1": ["x", "a", "b"], "2": []}
    with pytest.warns(mpindex.Notice, match="missing from the run: 1 of 2") as notices:
        def reciprocal_rank(**options: Any) -> float:
            return mpindex.evaluate(qrels, run, "RR", **options)["RR"]

        assert reciprocal_rank() == 1 / 2
        assert reciprocal_rank(complete=True) == 1 / 4
        assert reciprocal_rank(judged_only=True) == 1
        assert reciprocal_rank(depth=1) == 0
        assert reciprocal_rank(relevance_level=2) == 1 / 3
    assert notices[0].filename == __file__


def test_fusion_and_comparison_are_the_programs(index: Index, files: None) -> None:
    runs = {name: index.run(TOPICS, 50, model=name) for name in ("bm25", "tfidf")}
    for name, run in runs.items():
        run.write(name)
    assert text_of(mpindex.fuse(list(runs.values()), 20), "fused") == program("fuse", *runs, "-k", 20, "-o", "-")
    weighted = mpindex.fuse(list(runs), weights=[1, 2])
    assert text_of(weighted, "fused") == program("fuse", *runs, "--weights", "1,2", "-o", "-")
    comparison = mpindex.compare(QRELS, runs, ["map"])
    assert comparison.table("csv") == program("eval", "qrels.txt", *runs, "-m", "map", "--table", "csv")
    assert comparison["bm25"]["map"].p is None
    last_row = list(csv.reader(comparison.table("csv").splitlines()))[-1]
    assert comparison["tfidf"]["map"] == pytest.approx(tuple(map(float, last_row[-3:])))


def test_a_run_replaces_neither_its_topics_nor_the_index(index: Index, corpus: Path, files: None) -> None:
    run = index.run("topics.tsv")
    for path in (Path("topics.tsv"), index.path / "manifest.json", corpus):
        with pytest.raises(mpindex.UsageError, match="would replace"):
            run.write(path)


def test_bad_topics_and_runs_are_refused(index: Index) -> None:
    with pytest.raises(ValueError, match="'7' stands twice"):
        index.run({7: "fox", "7": "dog"})
    with pytest.raises(ValueError, match="topic 7 has two queries"):
        index.run(pandas.DataFrame({"qid": [7, 7], "query": ["fox", "dog"]}))
    with pytest.raises(ValueError, match="one of the columns qid"):
        index.run(pandas.DataFrame({"query": ["fox"]}))
    with pytest.raises(mpindex.Error, match="topic b: "):
        index.run({"a": "fox", "b": "(fox"}, syntax=True)
    with pytest.raises(mpindex.Error, match="not a number"):
        Run({"1": {"a": float("nan")}})
    with pytest.raises(ValueError, match="document a twice"):
        Run({"1": ["a", "a"]})
    with pytest.raises(ValueError, match="not a whole number"):
        mpindex.evaluate([{"qid": "1", "docno": "a", "label": 0.5}], {"1": ["a"]})
    with pytest.raises(OSError, match="absent.tsv"):
        index.run("absent.tsv")
