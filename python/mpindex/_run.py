"""The hits of many topics."""

from __future__ import annotations

import importlib
import itertools
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _core
from ._results import ROWS_SHOWN, Hit, Hits, escaped, html_table
from ._sources import is_path, results_of
from .options import Results, StrPath

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray


class RunArrays(NamedTuple):
    """A row for each hit. `topic` is the place of its topic in the run, and ranks count from 0."""

    topic: NDArray[numpy.int64]
    docno: NDArray[numpy.object_]
    rank: NDArray[numpy.int64]
    score: NDArray[numpy.float64]


class Run(Mapping[str, Hits]):
    """The hits of each topic, by its id. `Index.run` and `fuse` give one, and it pickles.

    Evaluators order by score alone. So where a search gave equal scores, `to_dict`, `to_pandas` and `to_numpy` part
    them by the least step of a 32-bit float, and any evaluator then finds the figures of the written file.
    """

    def __init__(self, results: Results) -> None:
        """Take a run file, {qid: {id: score}}, or a DataFrame with `qid`, `docno` and `score`."""
        native = native_run(results)
        self._adopt(native if isinstance(native, _core.Run) else _core.make_run(native), None, [])

    def _adopt(self, native: _core.Run, index: Path | None, inputs: list[str]) -> None:
        self._native = native
        self._sizes = dict(native.sizes())
        self._places = {qid: place for place, qid in enumerate(self._sizes)}
        self._index = index
        self._inputs = inputs

    @classmethod
    def _made(cls, native: _core.Run, index: Path | None, inputs: list[Any]) -> Run:
        """`write` will replace neither a file of the index or its corpus, nor those of `inputs` that are paths."""
        run = cls.__new__(cls)
        run._adopt(native, index, [os.path.abspath(each) for each in inputs if is_path(each)])
        return run

    def __getstate__(self) -> tuple[Any, ...]:
        scores = {qid: dict(hits) for qid, hits in self.items()}
        return scores, self._native.is_searched(), self._index, self._inputs

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        scores, is_searched, index, inputs = state
        self._adopt(_core.restore_run(scores, is_searched), index, inputs)

    def __getitem__(self, qid: str) -> Hits:
        return Hits(self._native.hits(self._places[qid], Hit))

    def __contains__(self, qid: object) -> bool:
        return qid in self._sizes

    def __iter__(self) -> Iterator[str]:
        return iter(self._sizes)

    def __len__(self) -> int:
        return len(self._sizes)

    def __repr__(self) -> str:
        return f"<mpindex.Run of {len(self):,} topics and {sum(self._sizes.values()):,} hits>"

    def _repr_html_(self) -> str:
        rows = ([escaped(qid), f"{size:,}", escaped(", ".join(hit.id for hit in self[qid][:5]))]
                for qid, size in itertools.islice(self._sizes.items(), ROWS_SHOWN))
        return html_table(["qid", "hits", "best"], rows, f"{min(len(self), ROWS_SHOWN)} of {len(self):,} topics")

    def write(self, path: StrPath, tag: str = "mpindex") -> None:
        """Write the file that `mpindex run` or `mpindex fuse` would, gzipped if its name ends in .gz."""
        index: StrPath = str(self._index) if self._index and self._index.exists() else ""
        self._native.write(path, tag, index, self._inputs)

    def to_dict(self) -> dict[str, dict[str, float]]:
        """Give {qid: {id: score}}, as ir_measures and pytrec_eval take it."""
        ids, scores = self._native.columns()
        hits = zip(ids, memoryview(scores).cast("d"))
        return {qid: dict(itertools.islice(hits, size)) for qid, size in self._sizes.items()}

    def to_numpy(self) -> RunArrays:
        """Give the hits of all topics as flat arrays."""
        import numpy

        ids, scores = self._native.columns()
        sizes = numpy.fromiter(self._sizes.values(), numpy.int64, len(self))
        topic = numpy.repeat(numpy.arange(len(self)), sizes)
        rank = numpy.arange(len(ids)) - numpy.repeat(sizes.cumsum() - sizes, sizes)
        return RunArrays(topic, numpy.fromiter(ids, object, len(ids)), rank, numpy.frombuffer(scores, numpy.float64))

    def to_pandas(self) -> Any:
        """Give a DataFrame with `qid`, `docno`, `rank` and `score`. Ranks count from 0, as in PyTerrier."""
        import numpy

        topic, docno, rank, score = self.to_numpy()
        qid = numpy.fromiter(self, object, len(self))[topic]
        return importlib.import_module("pandas").DataFrame({"qid": qid, "docno": docno, "rank": rank, "score": score})


def _are_searched(hits: object) -> bool:
    return (isinstance(hits, list) and all(isinstance(hit, Hit) for hit in hits)
            and all(one.score >= other.score for one, other in itertools.pairwise(hits)))


def native_run(results: Results) -> object:
    """Lists of hits keep the order of their ties, as those of `Index.run` do."""
    if isinstance(results, Run):
        return results._native
    plain = results_of(results)
    if isinstance(results, Mapping) and all(map(_are_searched, results.values())):
        return _core.restore_run(plain, True)
    return plain
