"""The calls that make an index."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Unpack

from . import _core
from ._index import Index, run_job
from ._progress import watched
from ._sources import documents_of, paths_of
from .options import BuildOptions, ImportOptions, MergeOptions, Source, StrPath


def _make(job: Callable[..., dict[str, Any]], path: StrPath, source: object, options: Mapping[str, Any]) -> Index:
    summary = run_job(job, path, [source], options)
    index = Index(path)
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
    return _make(_core.build, index, documents_of(source), options)


def dry_run(source: Source, **options: Unpack[BuildOptions]) -> str:
    """Say how `build` would read the source, and write nothing. It consumes the start of an iterator."""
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
