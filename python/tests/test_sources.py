"""Odd but real values, which must give the right index and figures or an error."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import mpindex
import numpy
import pandas
import pytest
from support import records

RECORDS = records(5)
ITERATORS: list[Callable[[], Iterator[Any]]] = [lambda: (each for each in RECORDS), lambda: map(dict, RECORDS)]


@pytest.mark.parametrize("anew", ITERATORS)
def test_a_second_try_never_lacks_the_first_records(anew: Callable[[], Iterator[Any]], tmp_path: Path) -> None:
    index = mpindex.build([{"id": "old", "text": "fox"}], tmp_path)
    refused, mistaken, tried = anew(), anew(), anew()
    with pytest.raises(mpindex.Error, match="overwrite"):
        mpindex.build(refused, tmp_path)
    with pytest.raises(ValueError, match="a size such as"):
        index.add(mistaken, memory="much")
    mpindex.dry_run(tried)
    for source in (refused, mistaken, tried):
        with pytest.raises(mpindex.UsageError, match="make the iterator anew"):
            mpindex.build(source, tmp_path, overwrite=True)
    assert index.add(anew()).documents == 1 + len(RECORDS)


def test_a_mask_or_a_frame_is_no_list_of_ids(tmp_path: Path) -> None:
    frame = pandas.DataFrame({"id": [0, 1, 2], "text": ["fox", "fox", "dog"]})
    index = mpindex.build(frame, tmp_path)
    mask = frame["text"] == "dog"
    for mistake in (mask, mask.to_numpy(), True, frame[mask]):
        with pytest.raises(TypeError):
            index.delete(mistake, ignore_missing=True)
    index.delete(frame["id"][mask])
    assert list(index.match("*:*")) == ["0", "1"]


def test_half_a_surrogate_pair_is_read_as_in_a_file(tmp_path: Path) -> None:
    line = r'{"id": "a", "text": "\"über\" \ud83d fox"}'
    (tmp_path / "cut.jsonl").write_text(line, encoding="utf-8")
    theirs = mpindex.build(tmp_path / "cut.jsonl", tmp_path / "file", store=True)
    ours = mpindex.build([json.loads(line)], tmp_path / "records", store=True)
    assert ours.text("a") == theirs.text("a") == '"über" \ufffd fox'
    assert ours.stats()["also_counted"] == theirs.stats()["also_counted"] != {}


def test_a_frames_values_are_those_that_it_shows(tmp_path: Path) -> None:
    frame = pandas.DataFrame({"id": ["a", "b"], "text": "fox", "score": numpy.array([0.7, numpy.nan], "float32"),
                              "month": pandas.period_range("2024-01", periods=2, freq="M"),
                              "bin": pandas.cut([1, 3], [0, 2, 4])})
    index = mpindex.build(frame, tmp_path, number="score", date="month", keyword="bin")
    assert list(index.match("score:>=0.7")) == ["a"]
    assert list(index.match("month:2024-02")) == ["b"]
    assert index.fields("a")["bin"] == "(0, 2]"


def test_rows_that_know_their_names_are_records(tmp_path: Path) -> None:
    connection = sqlite3.connect(":memory:")
    connection.row_factory = sqlite3.Row
    index = mpindex.build(connection.execute("SELECT 'a' AS id, 'fox' AS text"), tmp_path)
    index.add(pandas.DataFrame({"id": ["b"], "text": ["fox"]}).to_records(index=False))
    assert list(index.match("fox")) == ["a", "b"]


def test_a_frames_index_may_name_its_topics(index: mpindex.Index) -> None:
    topics = pandas.DataFrame({"qid": ["7"], "query": ["fox"]})
    assert index.run(topics.set_index("qid")) == index.run(topics)


def test_no_figure_depends_on_the_order_of_a_set(index: mpindex.Index) -> None:
    ids = {f"d{number}" for number in range(50)}
    assert mpindex.Run({"1": ids}) == mpindex.Run({"1": dict.fromkeys(ids, -1)})
    with pytest.raises(TypeError, match="no order"):
        index.run({"fox", "dog"})
