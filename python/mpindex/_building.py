"""The calls that make an index."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Unpack

from . import _core
from ._drawing import drawn, mark_as_begun
from ._errors import UsageError
from ._index import Index, run_job
from ._progress import watched
from ._sources import documents_of, paths_of
from .options import BuildOptions, ImportOptions, MergeOptions, Source, StrPath


def _make(job: Callable[..., dict[str, Any]], path: StrPath, source: object, options: Mapping[str, Any]) -> Index:
    if not os.fspath(path):
        raise UsageError("an index is a folder; name one")
    # The source's own code, or another thread, may change the working folder meanwhile.
    folder = Path(os.fsdecode(path)).absolute()
    summary = run_job(job, folder, [source], options)
    index = Index(folder)
    index.summary = summary
    return index


def build(source: Source, index: StrPath, **options: Unpack[BuildOptions]) -> Index:
    """Build an index in the folder `index`, on every core, and open it.

    `source` is a path or several; any iterable of dicts, named tuples or dataclasses; a DataFrame; or an Arrow stream.
    Records are read as JSON Lines would be, so keys such as `id`, `docno`, `title` and `text` need no option.
    If it fails or is interrupted, an index that was there stays as it was.

    Options, as for `mpindex build`:
        analysis: analyzer, language, stemmer, stopwords
        what is kept: postings, store, store_records
        keys: id_field, text_field, field, keyword, number, date, vector_field, scale
        files: format, include, exclude, hidden, record_tag, header, quotes, encoding
        bad records: on_error, max_errors, replace_invalid, duplicates
        resources: threads, memory, scratch, slice_size, partitions, inverters
        others: overwrite, progress, comm
    """
    with drawn(source, options.get("comm")) as documents:
        return _make(_core.build, index, documents, options)


def dry_run(source: Source, **options: Unpack[BuildOptions]) -> str:
    """Say how `build` would read the source, and write nothing. An iterator cannot be built from afterwards."""
    mark_as_begun(source)
    with watched(options) as native:
        return _core.dry_run(documents_of(source), native)


def merge(sources: Iterable[StrPath], index: StrPath, **options: Unpack[MergeOptions]) -> Index:
    """Make a new index of others that have the same settings, and open it.

    Options: duplicates, overwrite, threads, memory, scratch, slice_size, partitions, progress, comm.
    """
    return _make(_core.merge, index, paths_of(sources), options)


def import_ciff(file: StrPath, index: StrPath, **options: Unpack[ImportOptions]) -> Index:
    """Make an index of a CIFF file, and open it.

    Options: those of `merge` but comm, and analyzer, stemmer and stopwords, which say how queries are analysed.
    """
    return _make(_core.import_ciff, index, file, options)
