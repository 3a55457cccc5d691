"""The types of arguments, and the keyword arguments that calls share. None stands for an option's default."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

from ._progress import Progress


class Frame(Protocol):
    """A DataFrame of pandas."""

    def itertuples(self, index: Any, name: Any) -> Any: ...


class ArrowStream(Protocol):
    """A table or reader of pyarrow, Polars, DuckDB or the like."""

    def __arrow_c_stream__(self) -> object: ...


StrPath: TypeAlias = str | os.PathLike[str]
Id: TypeAlias = str | int
Keys: TypeAlias = str | Sequence[str] | None
Source: TypeAlias = StrPath | Iterable[Any] | Frame | ArrowStream
Query: TypeAlias = str | Mapping[str, float]
Topics: TypeAlias = StrPath | Mapping[Any, Query] | Frame | Iterable[Any]
Qrels: TypeAlias = StrPath | Mapping[Any, Mapping[Any, int]] | Frame | Iterable[Any]
Results: TypeAlias = StrPath | Mapping[Any, Iterable[Any]] | Frame


class Watched(TypedDict, total=False):
    """`progress` is False for no bar, or a callable that gets a Progress about ten times a second."""

    progress: bool | Callable[[Progress], object] | None


class Threaded(TypedDict, total=False):
    """`threads` is by default the cores that the process may use."""

    threads: int | None


class Ranks(TypedDict, total=False):
    """`comm` is a communicator of mpi4py, all of whose ranks make the same call."""

    comm: Any


class Shared(Watched, Threaded, Ranks):
    """Of the calls that threads and ranks share."""


class AnalyzerOptions(TypedDict, total=False):
    """How text becomes terms."""

    analyzer: str | None
    stemmer: str | None
    stopwords: StrPath | None


class LanguageOptions(AnalyzerOptions, total=False):
    """`language` is a code of ISO 639-1."""

    language: str | None


class RecordOptions(TypedDict, total=False):
    """How records are read."""

    format: str | None
    id_field: Keys
    text_field: Keys
    record_tag: str | None
    header: bool | None
    quotes: bool | None
    encoding: str | None


class Resources(Watched, Threaded, total=False):
    """A size is bytes, or a text such as "4G"."""

    memory: int | str | None
    scratch: StrPath | None
    slice_size: int | str | None
    partitions: int | None


class JobOptions(Resources, Ranks):
    """Of `Index.compact`."""


class NewIndexOptions(Resources, total=False):
    """Of the calls that make an index of others."""

    duplicates: Literal["fail", "first", "last"] | None
    overwrite: bool


class MergeOptions(NewIndexOptions, Ranks):
    """Of `merge`."""


class ImportOptions(NewIndexOptions, AnalyzerOptions, total=False):
    """Of `import_ciff`."""


class InputOptions(JobOptions, RecordOptions, total=False):
    """Of the calls that read documents."""

    include: Keys
    exclude: Keys
    hidden: bool
    field: Keys
    keyword: Keys
    number: Keys
    date: Keys
    vector_field: str | None
    scale: float | None
    replace_invalid: bool | None
    on_error: Literal["fail", "skip"] | None
    max_errors: int | str | None
    duplicates: Literal["fail", "first", "last"] | None
    inverters: int | None


class AddOptions(InputOptions, total=False):
    """Of `Index.add`."""

    moved: bool


class BuildOptions(InputOptions, LanguageOptions, total=False):
    """Of `build`."""

    postings: Literal["positions", "freqs", "docs"] | None
    store: bool
    store_records: bool
    overwrite: bool


class ScopeOptions(TypedDict, total=False):
    """Where a query looks."""

    filter: str | None
    field_weights: Mapping[str, float] | None
    pretokenized: bool


class QueryOptions(ScopeOptions, total=False):
    """How a query is read."""

    plain: bool
    phrase: bool
    exact: bool


class DeleteOptions(QueryOptions, Watched, total=False):
    """Of `Index.delete`."""

    ignore_missing: bool


class CountOptions(QueryOptions, Threaded, total=False):
    """Of `Index.count`."""


class MatchOptions(CountOptions, RecordOptions, total=False):
    """Of `Index.match`."""

    records: bool


class RankingOptions(TypedDict, total=False):
    """The model, and feedback."""

    model: str | None
    k1: float | None
    b: float | None
    mu: float | None
    feedback: Literal["rm3", "rocchio"] | None
    fb_docs: int | None
    fb_terms: int | None
    original_weight: float | None


class SearchOptions(CountOptions, RankingOptions):
    """Of `Index.search`."""


class RunOptions(ScopeOptions, RankingOptions, Shared, total=False):
    """Of `Index.run`."""

    syntax: bool
    topic_field: Keys
    remove_query: bool
    max_passage: str | None


class EvalOptions(TypedDict, total=False):
    """trec_eval's -c, -J, -M and -l."""

    complete: bool
    judged_only: bool
    depth: int | None
    relevance_level: int | None
