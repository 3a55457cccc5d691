"""Building from files and from Python's values, and changing an index."""

import dataclasses
import datetime
import decimal
import json
import sqlite3
import sys
from collections import OrderedDict, namedtuple
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mpindex
import numpy
import pandas
import pytest
from mpindex import Index
from support import FIELD_ARGUMENTS, FIELDS, bytes_of, program, records, write_jsonl

RECORDS = records()


def test_files_give_the_programs_bytes(index: Index, corpus: Path, tmp_path: Path) -> None:
    program("build", corpus, "-o", tmp_path / "theirs", "--store-records", *FIELD_ARGUMENTS)
    assert bytes_of(index) == bytes_of(tmp_path / "theirs")
    program("build", corpus.parent, "-o", tmp_path / "other", "--language", "zh", "--postings", "freqs",
            "--id-field", "language,id", "--text-field", "text,title", "--partitions", 8, "--include", "*.jsonl")
    ours = mpindex.build([corpus.parent], tmp_path / "ours", language="zh", postings="freqs", include="*.jsonl",
                         id_field=["language", "id"], text_field="text,title", partitions=8, memory="1G", threads=2)
    assert bytes_of(ours) == bytes_of(tmp_path / "other")


def test_every_source_gives_the_same_index(index: Index, tmp_path: Path) -> None:
    row = namedtuple("row", ["id", "title", "text", "language", "year", "day"])
    record = dataclasses.make_dataclass("record", row._fields)
    sources = [RECORDS, iter(RECORDS), map(OrderedDict, RECORDS), (row(**each) for each in RECORDS),
               [record(**each) for each in RECORDS], pandas.DataFrame(RECORDS),
               pandas.DataFrame(RECORDS).set_index("id")]
    built = [mpindex.build(source, tmp_path / str(number), store_records=True, **FIELDS)
             for number, source in enumerate(sources)]
    assert all(bytes_of(each) == bytes_of(built[0]) for each in built)
    assert built[0].search("über fox", 50) == index.search("über fox", 50)
    assert [json.loads(built[0].record(each["id"])) for each in RECORDS] == RECORDS


def test_a_frames_labels_are_not_dropped_unseen(tmp_path: Path) -> None:
    frame = pandas.DataFrame({"text": ["fox", "dog"]}, index=["a", "b"])
    with pytest.raises(mpindex.Error, match="row_id"):
        mpindex.build(frame, tmp_path)
    assert list(mpindex.build(frame, tmp_path, id_field="row_id").match("dog")) == ["b"]


def test_values_of_other_types(tmp_path: Path) -> None:
    values = [
        (numpy.int64(7), 7), (numpy.float32(0.1), 0.1), (numpy.array([[1, 2]]), [[1, 2]]), (numpy.bool_(True), True),
        (float("nan"), None), (pandas.NA, None), (pandas.NaT, None), (numpy.datetime64("NaT", "s"), None),
        (numpy.datetime64("2024-05-06T07:08:09", "ns"), "2024-05-06T07:08:09.000000000"),
        (datetime.date(2024, 5, 6), "2024-05-06"), (pandas.Timestamp("2024-05-06 07:08Z"), "2024-05-06T07:08:00+00:00"),
        (10 ** 30, 10 ** 30), (decimal.Decimal("1.5"), 1.5), ({3: (1, None)}, {"3": [1, None]}),
        ({"b", "a"}, ["a", "b"]), ("é".encode(), "é"), (Path("a/b"), "a/b"), ('"\\\n\0😀', '"\\\n\0😀')]
    index = mpindex.build([{"id": 1, "text": "fox", "values": [given for given, _ in values]}], tmp_path,
                          store_records=True, text_field="text")
    assert json.loads(index.record(1))["values"] == [expected for _, expected in values]


def test_the_callers_strings_do_not_grow(tmp_path: Path) -> None:
    text = "über " * 1000
    size = sys.getsizeof(text)
    mpindex.build([{"id": "a", "text": text}], tmp_path)
    assert sys.getsizeof(text) == size


def test_records_are_drawn_on_the_calling_thread(tmp_path: Path) -> None:
    # A connection of sqlite3 refuses any other thread.
    rows = sqlite3.connect(":memory:").execute("SELECT 1, 'red fox' UNION SELECT 2, 'dog'")
    index = mpindex.build(({"id": id, "text": text} for id, text in rows), tmp_path, threads=2)
    assert list(index.match("dog")) == ["2"]


def test_weights(tmp_path: Path) -> None:
    index = mpindex.build([{"id": "a", "vector": {"fox": 0.5, "red": numpy.float32(1.25)}}], tmp_path,
                          vector_field="vector", scale=100)
    assert index.vector("a") == {"fox": 50, "red": 125}
    assert index.search({"fox": 2}) == [("a", 100)]


def test_bad_records_stop_the_build_or_are_told_of(tmp_path: Path) -> None:
    source = [{"id": "a", "text": "fox"}, 7, {"id": "c", "text": b"\xff"}]
    with pytest.raises(mpindex.Error, match="record 2"):
        mpindex.build(source, tmp_path)
    with pytest.raises(mpindex.Error, match="max-errors"):
        mpindex.build(source, tmp_path, on_error="skip", max_errors=1)
    with pytest.warns(mpindex.Notice, match="indexed 1, skipped 2"):
        index = mpindex.build(source, tmp_path, on_error="skip")
    assert index.summary and sum(index.summary.skipped.values()) == 2


def test_what_cannot_be_a_source_is_refused(tmp_path: Path) -> None:
    circle: dict[str, Any] = {"id": "a", "text": "fox"}
    circle["self"] = circle
    with pytest.raises(mpindex.Error, match="record 1: its values are nested"):
        mpindex.build([circle], tmp_path)
    with pytest.raises(TypeError, match="record 2: a value of the type object"):
        mpindex.build([RECORDS[0], {"id": "b", "text": object()}], tmp_path)
    with pytest.raises(TypeError, match="one mapping"):
        mpindex.build({"id": "a", "text": "fox"}, tmp_path)
    with pytest.raises(ValueError, match="no file 'red fox'; a str is a path"):
        mpindex.build(["red fox"], tmp_path)
    with pytest.raises(ValueError, match="several columns"):
        mpindex.build(pandas.DataFrame([["a", "b"]], columns=["text", "text"]), tmp_path)
    with pytest.raises(ValueError, match="a size such as"):
        mpindex.build(RECORDS, tmp_path, memory="much")
    with pytest.raises(mpindex.Error):
        Index(tmp_path)


def test_a_generators_exception_is_the_callers_and_changes_nothing(tmp_path: Path) -> None:
    def failing() -> Iterator[dict[str, Any]]:
        yield from records(5000)
        raise ZeroDivisionError("mine")

    before = bytes_of(mpindex.build(RECORDS[:3], tmp_path))
    with pytest.raises(ZeroDivisionError, match="mine"):
        mpindex.build(failing(), tmp_path, overwrite=True)
    with pytest.raises(ZeroDivisionError, match="mine"):
        Index(tmp_path).add(failing(), duplicates="last")
    assert before.items() <= bytes_of(tmp_path).items() and len(Index(tmp_path)) == 3


def test_other_records_never_pass_for_the_same(tmp_path: Path) -> None:
    index = mpindex.build(RECORDS[:3], tmp_path)
    with pytest.raises(mpindex.Error, match="overwrite"):
        mpindex.build(RECORDS[:4], tmp_path)
    assert [index.add([record]).documents for record in RECORDS[3:5]] == [4, 5]
    assert len(mpindex.build(RECORDS[:2], tmp_path, overwrite=True)) == 2


def test_changes_give_the_answers_of_a_fresh_build(tmp_path: Path) -> None:
    index = mpindex.build(RECORDS[:200], tmp_path / "index", **FIELDS)
    assert index.add(write_jsonl(tmp_path / "more.jsonl", RECORDS[200:])).added == 200
    with Index(index) as earlier:
        assert index.delete("d0").deleted == 1
        assert index.delete(["d1", "absent"], ignore_missing=True).deleted == 1
        with pytest.raises(mpindex.Error, match="absent"):
            index.delete(["d2", "absent"])
        index.delete(query="language:zh")
        assert len(earlier) == len(RECORDS)
    kept = [record for record in RECORDS[2:] if record["language"] != "zh"]
    hits = index.search("red fox", 100)
    assert hits == mpindex.build(kept, tmp_path / "fresh", **FIELDS).search("red fox", 100)
    assert index.compact().documents == len(kept)
    assert len(list(index.path.glob("slice-*"))) == 1
    assert index.search("red fox", 100) == hits
    index.verify()


def test_merge_and_import(tmp_path: Path) -> None:
    whole = mpindex.build(RECORDS, tmp_path / "whole")
    parts = [mpindex.build(part, tmp_path / part[0]["id"]) for part in (RECORDS[:150], RECORDS[100:])]
    with pytest.warns(mpindex.Notice, match="duplicate id: 50"):
        merged = mpindex.merge(parts, tmp_path / "merged", duplicates="first")
    assert merged.search("fox") == whole.search("fox")
    whole.export(tmp_path / "whole.ciff")
    assert mpindex.import_ciff(tmp_path / "whole.ciff", tmp_path / "imported").search("fox") == whole.search("fox")


def test_a_dry_run_is_the_programs(corpus: Path) -> None:
    assert mpindex.dry_run(corpus) == program("build", corpus, "--dry-run")
    assert "title" in mpindex.dry_run(RECORDS)
