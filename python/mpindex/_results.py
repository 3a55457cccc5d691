"""The values that calls return."""

from __future__ import annotations

import html
import weakref
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from . import _core
from .options import Query

# No snippet holds a control character.
SNIPPET_MARKS = ("\x02", "\x03")
ROWS_SHOWN = 25


class Hit(NamedTuple):
    """A document that a query found."""

    id: str
    score: float


def escaped(text: str) -> str:
    """Text for a notebook's cell, where $ and a backslash would start a formula."""
    printable = text.encode("utf-8", "backslashreplace").decode()
    return html.escape(printable).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def html_table(names: Iterable[str], rows: Iterable[Iterable[str]], caption: str) -> str:
    """The cells are HTML."""
    head = "".join(f"<th>{name}</th>" for name in names)
    lines = ("".join(f'<td style="text-align:left">{cell}</td>' for cell in row) for row in rows)
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table><p>{caption}</p>"


class Hits(list[Hit]):
    """A list of hits, best first. A notebook shows it as a table, with snippets if the index stores text."""

    # The index is held weakly, or hits would keep `compact` from removing its files.
    __slots__ = ("_search",)
    _search: tuple[weakref.ref[_core.Index], Query, Mapping[str, Any]]

    def __reduce__(self) -> tuple[Any, ...]:
        return Hits, (list(self),)

    def _snippets(self, ids: list[str]) -> list[str]:
        if not hasattr(self, "_search"):
            return []
        weak_reader, query, options = self._search
        reader = weak_reader()
        return reader.snippets(query, ids, SNIPPET_MARKS, options) if reader and reader.settings()["store"] else []

    def _repr_html_(self) -> str:
        shown = self[:ROWS_SHOWN]
        names = ["", "id", "score"]
        rows = [[str(place), escaped(hit.id), f"{hit.score:.4f}"] for place, hit in enumerate(shown)]
        snippets = self._snippets([hit.id for hit in shown])
        if snippets:
            names.append("text")
        for row, snippet in zip(rows, snippets):
            row.append(escaped(snippet).replace(SNIPPET_MARKS[0], "<mark>").replace(SNIPPET_MARKS[1], "</mark>"))
        return html_table(names, rows, f"{len(shown)} of {len(self):,} hits")


class ScorePart(NamedTuple):
    """What a term, phrase, pattern or range adds to a score. `field` is empty where fields are combined."""

    text: str
    field: str
    weight: float
    score: float


class Origin(NamedTuple):
    """A document's file, and the number of its record there, from 1."""

    source: str
    record: int


class TermCounts(NamedTuple):
    """A term as it is indexed, and how often it occurs."""

    term: str
    documents: int
    occurrences: int


class Posting(NamedTuple):
    """A document that holds a term. An index without frequencies gives 1, and one without positions none."""

    id: str
    frequency: int
    positions: list[int]


class Span(NamedTuple):
    """A run of words, text[start:end], that stands in `documents` documents, of which `ids` are the first."""

    start: int
    end: int
    words: int
    documents: int
    ids: list[str]
    context: str


class Overlap(NamedTuple):
    """A text's words, how many of them lie in any span, and how many in the longest."""

    words: int
    covered: int
    longest: int
    spans: list[Span]


@dataclass(frozen=True)
class Summary:
    """What a call did to an index. `documents`, `slices` and `bytes` are the index's afterwards.

    `deleted` includes replaced documents, `skipped` counts records and files by reason, `mapping` has a line for each
    format with the keys that were taken and left out, and `reading` is the account that the command prints.
    """

    documents: int
    added: int
    deleted: int
    without_terms: int
    skipped: dict[str, int]
    also_counted: dict[str, int]
    mapping: list[str]
    unchanged: bool
    slices: int
    bytes: int
    seconds: float
    reading: str
