"""What a long call shows, and the ranks that share it."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from ._errors import UsageError

_QUIET_SECONDS = 2
_SECONDS_BETWEEN_LOG_LINES = 30


class Progress(NamedTuple):
    """How far a call has come. A total is 0 if it is unknown; bytes and documents count what a build has read."""

    stage: str
    done: int
    total: int
    bytes_done: int
    bytes_total: int
    text_bytes: int
    documents: int
    seconds: float


class _Bar:
    """A bar of tqdm for each stage, once the call has proved long."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._stage = ""

    def __call__(self, now: Progress) -> None:
        if now.seconds < _QUIET_SECONDS or sys.stderr is None:
            return
        if now.stage != "reading":
            done, total, unit = now.done, now.total, "it"
        elif now.bytes_total:
            done, total, unit = now.bytes_done, now.bytes_total, "B"
        else:
            done, total, unit = now.documents, 0, " documents"
        if now.stage != self._stage:
            self.close()
            self._stage = now.stage
            self._bar = self._open(desc=now.stage, initial=done, total=total or None, unit=unit,
                                   unit_scale=unit != "it")
        if self._bar is not None:
            self._bar.update(done - self._bar.n)

    @staticmethod
    def _open(**settings: object) -> Any:
        if not importlib.util.find_spec("tqdm"):
            return None
        is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
        interval = 0.1 if is_watched else _SECONDS_BETWEEN_LOG_LINES
        return importlib.import_module("tqdm").tqdm(leave=False, miniters=0, mininterval=interval, **settings)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def handle_of(comm: Any) -> int:
    mpi = sys.modules.get("mpi4py.MPI")
    if mpi is None or not isinstance(comm, mpi.Intracomm):
        raise TypeError(f"comm must be an intracommunicator of mpi4py, not {type(comm).__name__}")
    if not mpi.Is_initialized() or mpi.Is_finalized() or comm == mpi.COMM_NULL:
        raise UsageError("comm has no ranks: it was freed, or MPI is not running")
    if mpi.Query_thread() < mpi.THREAD_FUNNELED:
        raise UsageError("mpindex uses threads, so MPI must be started with THREAD_FUNNELED or more")
    return int(comm.py2f())


@contextmanager
def watched(options: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The options, with `progress` and `comm` as the compiled module takes them."""
    native = dict(options)
    if native.get("comm") is not None:
        native["comm"] = handle_of(native["comm"])
    progress = native.pop("progress", None)
    with closing(_Bar()) as bar:
        show = progress if callable(progress) else bar if progress is None or progress else None
        if show is not None:
            native["progress"] = lambda *values: show(Progress(*values))
        yield native


def from_master(result: Any, options: Mapping[str, Any]) -> Any:
    """The result of a shared call, which only rank 0 has."""
    comm = options.get("comm")
    return result if comm is None else comm.bcast(result)
