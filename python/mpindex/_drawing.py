"""Drawing on a source of documents, which may give each of them only once."""

from __future__ import annotations

import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ._errors import Error, UsageError
from ._progress import handle_of
from ._sources import documents_of

# Iterators such as `map` take no weak reference, so the list is kept short.
_begun: deque[Callable[[], object]] = deque(maxlen=4)


def mark_as_begun(source: object) -> None:
    if not isinstance(source, Iterator):
        return
    try:
        _begun.append(weakref.ref(source))
    except TypeError:
        _begun.append(lambda: source)


@contextmanager
def from_its_start(source: object) -> Iterator[None]:
    """A failure invites another try, and in a notebook that would get the same iterator without its first records."""
    if isinstance(source, Iterator) and any(each() is source for each in _begun.copy()):
        raise UsageError("an earlier call has taken the first records of this iterator, so they would be missing; "
                         "make the iterator anew")
    try:
        yield
    except BaseException:
        mark_as_begun(source)
        raise


@contextmanager
def drawn(source: object, comm: Any) -> Iterator[object]:
    """The source as the compiled module takes it. Only rank 0 looks at it, and no rank waits for one that failed."""
    if comm is not None:
        handle_of(comm)
        if comm.rank != 0:
            if failure := comm.bcast(None):
                raise Error(f"the source of rank 0 failed: {failure}")
            yield iter(())
            return
    is_open = False
    try:
        with from_its_start(source):
            documents = documents_of(source)
            is_open = True
            if comm is not None:
                comm.bcast(None)
            yield documents
    except BaseException as error:
        if comm is not None and not is_open:
            comm.bcast(repr(error))
        raise
