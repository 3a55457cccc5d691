"""The stage that loads what an index stores."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Sequence
from typing import Any

import pandas
import pyterrier as pt

from .._errors import UsageError
from .._index import Index
from ._stage import Stage

# A record may have a key such as `score`, which must not replace the pipeline's own unless it is asked for.
_NOT_BY_DEFAULT = {"qid", "query", "docno", "score", "rank", "contents"}


class _Documents:
    """The values of an index's documents, by name."""

    def __init__(self, index: Index) -> None:
        settings = index.settings
        self._index = index
        self._has_records = settings["store_records"]
        self._kinds = {name: kind for name, kind in settings["fields"].items() if kind != "weights"}
        if not settings["store"]:
            raise UsageError(f"{index.path} stores no text; build it again with store=True")
        first = next(index.match("*:*"), None)
        self._first_record = {} if first is None else self._record(first)

    def _record(self, docno: str) -> dict[str, Any]:
        """Empty unless it was kept and is in JSON."""
        text = self._index.record(docno) if self._has_records else ""
        try:
            record = json.loads(text)
        except ValueError:
            return {}
        return record if isinstance(record, dict) else {}

    def names(self, wanted: str | Sequence[str]) -> list[str]:
        known = list(dict.fromkeys([*self._first_record, *self._kinds, "text"]))
        if wanted == "*":
            return [name for name in known if name not in _NOT_BY_DEFAULT]
        names = [wanted] if isinstance(wanted, str) else list(wanted)
        # Later records may have keys that the first lacks.
        if not self._first_record and (unknown := [name for name in names if name not in known]):
            raise UsageError(f"{self._index.path} has no {unknown[0]!r} to load, only {', '.join(known)}")
        return names

    def values(self, docno: str, names: Sequence[str]) -> list[Any]:
        found = self._record(docno)
        if any(found.get(name) is None for name in names):
            found = {**self._stored(docno), **{name: value for name, value in found.items() if value is not None}}
        return [found.get(name) for name in names]

    def _stored(self, docno: str) -> dict[str, Any]:
        texts = {name: "" for name, kind in self._kinds.items() if kind == "text"}
        texts |= {name: "" for name, value in self._first_record.items() if isinstance(value, str)}
        if "text" not in texts:
            texts["text"] = self._index.text(docno)
        return texts | self._index.fields(docno)


@dataclasses.dataclass(eq=False, repr=False)
class TextLoader(Stage):
    """Adds a column for each of `fields`, by `docno`.

    A name is a key of the records, if they are stored and in JSON; or else a field. If `text` is neither, it is all the
    stored text. "*" stands for `text`, the fields and the keys of the first record.
    """

    fields: str | Sequence[str] = "*"
    _: dataclasses.KW_ONLY
    verbose: bool = False

    def transform(self, inp: pandas.DataFrame) -> pandas.DataFrame:
        pt.validate.columns(inp, includes=["docno"], context=self)
        documents = _Documents(self.index.open())
        names = documents.names(self.fields)
        docnos = inp["docno"].tolist()
        loaded = {docno: documents.values(docno, names)
                  for docno in pt.tqdm(dict.fromkeys(docnos), desc="loading text", disable=not self.verbose)}
        out = inp.copy()
        for place, name in enumerate(names):
            out[name] = pandas.Series([loaded[docno][place] for docno in docnos], inp.index, object).infer_objects()
        return out

    def fuse_rank_cutoff(self, k: int) -> pt.Transformer | None:
        """Load only what the cut-off keeps."""
        return None if self.fields != "*" and "rank" in self.fields else pt.RankCutoff(k) >> self
