"""The index that makes the stages, and the stage that builds it."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

import pandas
import pyterrier as pt

from .._building import build
from .._drawing import from_its_start
from .._errors import Error
from .._index import Index
from .._sources import with_named_index
from ..options import BuildOptions, StrPath
from ._ranking import Feedback, Retriever
from ._text import TextLoader

_MANIFEST = "manifest.json"
_DOCUMENT_COLUMNS = [["docno", "text"], ["docno", "toks"]]


class MpindexIndex(pt.Artifact, pt.Indexer):
    """The folder of an index, which need not be built yet. Any index of mpindex serves, however it was built."""

    ARTIFACT_TYPE = "sparse_index"
    ARTIFACT_FORMAT = "mpindex"
    ARTIFACT_PACKAGE_HINT = "mpindex"

    def __init__(self, path: StrPath) -> None:
        super().__init__(Path(path).absolute())
        self._opened = path if isinstance(path, Index) else None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path,)

    def __repr__(self) -> str:
        return f"MpindexIndex({str(self.path)!r})"

    def __len__(self) -> int:
        return len(self.open()) if self.built() else 0

    def built(self) -> bool:
        """Say whether the folder holds a finished index."""
        return Path(self.path, _MANIFEST).exists()

    def open(self) -> Index:
        """Give the `mpindex.Index` that the stages use. They see what is added to it or deleted from it."""
        if self._opened is None:
            self._opened = Index(self.path)
        return self._opened

    def indexer(self, **options: Unpack[BuildOptions]) -> Indexer:
        """Give the stage that builds this index, with options of `mpindex.build`."""
        return Indexer(self, **options)

    def index(self, iter: Iterable[Any], **options: Unpack[BuildOptions]) -> MpindexIndex:
        """Build this index, as `indexer` does, and give it."""
        return self.indexer(**options).index(iter)

    def index_inputs(self) -> list[list[str]]:
        return _DOCUMENT_COLUMNS

    def retriever(self, model: str | None = None, **settings: Any) -> Retriever:
        """Give a Retriever with any model. By default that is BM25, or the dot product in an index of weights."""
        return Retriever(self, model, **settings)

    def bm25(self, **settings: Any) -> Retriever:
        """Give a Retriever with Lucene's BM25, by default with k1=0.9 and b=0.4."""
        return self.retriever("bm25", **settings)

    def ql(self, **settings: Any) -> Retriever:
        """Give a Retriever with query likelihood and Dirichlet smoothing, by default with mu=1000."""
        return self.retriever("ql", **settings)

    def dph(self, **settings: Any) -> Retriever:
        """Give a Retriever with DPH."""
        return self.retriever("dph", **settings)

    def rm3(self, **settings: Any) -> Feedback:
        """Give the Feedback stage with RM3, as in `bm25 >> index.rm3() >> bm25`."""
        return Feedback(self, "rm3", **settings)

    def rocchio(self, **settings: Any) -> Feedback:
        """Give the Feedback stage with Rocchio's method."""
        return Feedback(self, "rocchio", **settings)

    def text_loader(self, fields: str | Sequence[str] = "*", *, verbose: bool = False) -> TextLoader:
        """Give a TextLoader. pt.text.get_text(index) calls this."""
        return TextLoader(self, fields, verbose=verbose)


class Indexer(pt.Indexer):
    """Builds an index of dicts with `docno`, and text or `toks`.

    It takes the options of `mpindex.build`. As pipelines expect, text is by default analysed as English, and the
    records are kept for a TextLoader. Documents with `toks` give an index of weights, which stores their text.
    """

    def __init__(self, target: MpindexIndex, **options: Unpack[BuildOptions]) -> None:
        self.target = target
        self.options = options

    def __repr__(self) -> str:
        return f"Indexer({self.target!r}{''.join(f', {name}={value!r}' for name, value in self.options.items())})"

    def index_inputs(self) -> list[list[str]]:
        return _DOCUMENT_COLUMNS

    def index(self, iter: Iterable[Any]) -> MpindexIndex:
        """Build the index, and give it."""
        with from_its_start(iter):
            self._build(*_keys_of(iter))
        return self.target

    def _build(self, keys: list[str], documents: Any) -> None:
        options: dict[str, Any] = {"id_field": "docno"} if "docno" in keys else {}
        if "toks" in keys:
            options["vector_field"] = "toks"
        options |= self.options
        has_weights = options.get("vector_field") is not None
        if not has_weights and "language" not in options:
            options.setdefault("analyzer", "english")
        if "store" not in options:
            options = {"store": True, "store_records": not has_weights} | options

        if self.target._opened is not None:
            self.target._opened.close()
        build(documents, self.target.path, **options)


def _keys_of(documents: Any) -> tuple[list[str], Any]:
    """Those of the first document, and all the documents again."""
    if isinstance(documents, pandas.DataFrame):
        return list(with_named_index(documents.head(0)).columns), documents
    if isinstance(documents, (str, Path, Mapping)) or hasattr(documents, "__arrow_c_stream__"):
        return list(getattr(documents, "column_names", ())), documents
    rest = iter(documents)
    first = list(itertools.islice(rest, 1))
    return _names_in(first[0]) if first else [], itertools.chain(first, rest)


def _names_in(record: Any) -> list[str]:
    if dataclasses.is_dataclass(record):
        return [field.name for field in dataclasses.fields(record)]
    return list(record.keys() if hasattr(record, "keys") else getattr(record, "_fields", ()))


def artifact_metadata(path: str, listing: Sequence[str]) -> dict[str, str] | None:
    """Tell pt.Artifact.load that a folder holds an index of mpindex, though it has no pt_meta.json."""
    if _MANIFEST not in listing:
        return None
    try:
        Index(path).close()
    except Error:
        return None
    return {"type": MpindexIndex.ARTIFACT_TYPE, "format": MpindexIndex.ARTIFACT_FORMAT}
