"""Documents, topics, judgments and runs as users hold them, in the forms that the compiled module takes."""

from __future__ import annotations

import dataclasses
import datetime
import decimal
import enum
import itertools
import os
import sys
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

from ._errors import UsageError

_TOPIC = ("qid", "query_id", "query-id", "id", "_id")
_DOCUMENT = ("docno", "doc_id", "docid", "corpus-id")
_GRADE = ("label", "relevance", "score")
_QUERY = ("query_toks", "query", "text", "title")


def is_path(value: object) -> bool:
    return isinstance(value, (str, bytes, os.PathLike))


def is_frame(value: object) -> bool:
    # Whoever has a DataFrame has imported pandas.
    return isinstance(value, getattr(sys.modules.get("pandas"), "DataFrame", ()))


def paths_of(paths: Any) -> list[Any]:
    return [paths] if is_path(paths) else list(paths)


def with_named_index(frame: Any) -> Any:
    """A frame's index counts as columns where it has names of its own."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(levels) if levels else frame


def _cells_of(column: Any) -> Any:
    # pandas would widen a float32 of 0.7 to 0.699999988, which no longer matches >=0.7.
    return column.to_numpy() if column.dtype in ("float16", "float32") else column


def _rows_of(frame: Any) -> Iterator[dict[Any, Any]]:
    """Labels that are strings may be the ids, so they are kept too."""
    if frame.index.name is None and frame.index.inferred_type == "string":
        frame = frame.rename_axis("row_id")
    frame = with_named_index(frame)
    names = list(frame.columns)
    if not frame.columns.is_unique:
        raise UsageError(f"the DataFrame has several columns of one name: {names}")
    return (dict(zip(names, row)) for row in zip(*(_cells_of(column) for _, column in frame.items())))


def documents_of(source: Any) -> object:
    """A list of paths, an iterator of records, or the capsule of an Arrow stream."""
    if is_path(source):
        return [source]
    # pandas would need pyarrow for a stream.
    if is_frame(source):
        return _rows_of(source)
    if hasattr(source, "__arrow_c_stream__"):
        return source.__arrow_c_stream__()
    if isinstance(source, Mapping):
        raise TypeError('the source is one mapping; give a record for each document, such as {"id": ..., "text": ...}')
    items = iter(source)
    first = list(itertools.islice(items, 1))
    if first and is_path(first[0]):
        if isinstance(first[0], str) and " " in first[0] and not os.path.lexists(first[0]):
            raise UsageError(f"there is no file {first[0][:60]!r}; a str is a path, so give a text as a record, such "
                             'as {"id": ..., "text": ...}')
        return [*first, *items]
    return itertools.chain(first, items)


def plain_value(value: Any, record: int) -> object:
    """What stands in a record for a value of another type than JSON's."""
    pandas, numpy = sys.modules.get("pandas"), sys.modules.get("numpy")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return None
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if numpy and isinstance(value, numpy.datetime64):
        return None if numpy.isnat(value) else str(value)
    if numpy and isinstance(value, numpy.ndarray) and value.dtype.kind == "M":
        return list(value)
    if numpy and isinstance(value, numpy.floating):
        return float(str(value))  # a float32 keeps the digits that it shows
    if numpy and isinstance(value, numpy.void) and value.dtype.names:
        return dict(zip(value.dtype.names, value))
    if pandas and isinstance(value, (pandas.Period, pandas.Interval)):
        return str(value)
    if isinstance(value, Mapping) or (pandas and isinstance(value, pandas.Series)):
        return dict(value.items())
    if isinstance(value, Sequence) and hasattr(value, "keys"):
        return dict(zip(value.keys(), value))  # a row of sqlite3
    if hasattr(value, "tolist"):
        return value.tolist()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, decimal.Decimal):
        return int(value) if value.is_finite() and value == value.to_integral_value() else float(value)
    if isinstance(value, (uuid.UUID, datetime.timedelta, os.PathLike)):
        return os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    if isinstance(value, Set):
        return sorted(value, key=str)
    if isinstance(value, bytearray):
        return bytes(value)
    if isinstance(value, Sequence):
        return list(value)
    raise TypeError(f"records, record {record}: a value of the type {type(value).__name__} cannot be indexed; "
                    "convert it, or leave it out")


def _columns_of(table: Any, what: str, *wanted: Sequence[str]) -> Iterable[tuple[Any, ...]]:
    """The rows of a frame, or dicts or named tuples, cut to the first name of each of `wanted` that they have."""
    def chosen(names: Iterable[str]) -> list[str]:
        known = list(names)
        found = [next((name for name in choices if name in known), "") for choices in wanted]
        if "" in found:
            raise UsageError(f"{what} need one of the columns {', '.join(wanted[found.index('')])}, but have {known}")
        return found

    def cut(row: Any) -> tuple[Any, ...]:
        record = row._asdict() if hasattr(row, "_asdict") else row
        if not isinstance(record, Mapping):
            raise TypeError(f"{what} must be a path, a mapping by topic, a DataFrame, or dicts or named tuples, "
                            f"not items of the type {type(row).__name__}")
        return tuple(record[name] for name in chosen(record))

    if not is_frame(table):
        return map(cut, table)
    # An index only supplies what the columns lack, so that one named `qid` does not displace a column `query_id`.
    if not all(set(choices) & set(table.columns) for choices in wanted):
        table = with_named_index(table)
    return zip(*(table[name].tolist() for name in chosen(table.columns)))


def _topic_rows(topics: Any) -> Iterable[tuple[Any, ...]]:
    if not is_frame(topics):
        if hasattr(topics, "items"):
            return list(topics.items())
        is_ordered = not isinstance(topics, (set, frozenset))
        topics = list(topics)
        if all(isinstance(topic, str) for topic in topics):
            if not is_ordered:
                raise TypeError("a set has no order by which to number the topics; give a list or a mapping")
            return enumerate(topics)
        if all(type(topic) is tuple and len(topic) == 2 for topic in topics):
            return list(topics)
    return _columns_of(topics, "the topics", _TOPIC, _QUERY)


def topics_of(topics: Any) -> object:
    """A path, or {qid: query}."""
    if is_path(topics):
        return os.fsdecode(topics)
    if isinstance(topics, Mapping):
        return dict(topics)
    queries: dict[Any, Any] = {}
    for qid, query in _topic_rows(topics):
        if queries.setdefault(qid, query) != query:
            raise UsageError(f"topic {qid} has two queries; give each topic its own id")
    return queries


def qrels_of(qrels: Any) -> object:
    """A path, or {qid: {id: grade}}."""
    if is_path(qrels):
        return os.fsdecode(qrels)
    if isinstance(qrels, Mapping):
        return dict(qrels)
    grades: dict[Any, dict[Any, Any]] = {}
    for qid, document, grade in _columns_of(qrels, "the judgments", _TOPIC, _DOCUMENT, _GRADE):
        if grades.setdefault(qid, {}).setdefault(document, grade) != grade:
            raise UsageError(f"document {document} has two grades for topic {qid}")
    return grades


def _scores_of(qid: object, results: Any) -> Mapping[Any, Any]:
    """Ids without scores are taken to come best first, but those of a set tie."""
    if isinstance(results, Mapping):
        return results
    if hasattr(results, "items"):
        results = results.items()
    if is_path(results):
        raise TypeError(f"the results of topic {qid} must be a list or a mapping, not {type(results).__name__}")
    scores = {}
    ranks = itertools.repeat(1) if isinstance(results, (set, frozenset)) else itertools.count(1)
    for rank, result in zip(ranks, results):
        document, score = result if isinstance(result, (tuple, list)) else (result, -rank)
        if document in scores:
            raise UsageError(f"topic {qid} has document {document} twice")
        scores[document] = score
    return scores


def results_of(run: Any) -> object:
    """A path, or {qid: {id: score}}."""
    if is_path(run):
        return os.fsdecode(run)
    if not isinstance(run, Mapping):
        rows = _columns_of(run, "the results", _TOPIC, _DOCUMENT, ("score",))
        run = {}
        for qid, document, score in rows:
            run.setdefault(qid, []).append((document, score))
    return {qid: _scores_of(qid, results) for qid, results in run.items()}
