"""An open index."""

from __future__ import annotations

import itertools
import json
import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Unpack, overload

from . import _core
from ._drawing import drawn
from ._errors import UsageError, notify
from ._progress import from_master, watched
from ._results import Hit, Hits, Origin, Overlap, Posting, ScorePart, Span, Summary, TermCounts
from ._run import Run, native_run
from ._sources import is_frame, paths_of, qrels_of, topics_of
from .options import (AddOptions, CountOptions, DeleteOptions, Id, JobOptions, Keys, LanguageOptions, MatchOptions,
                      Qrels, Query, Results, RunOptions, SearchOptions, Shared, Source, StrPath, Topics, Watched)


def analyze(text: str, **options: Unpack[LanguageOptions]) -> list[str]:
    """Give the terms of a text. Options: analyzer, language, stemmer, stopwords."""
    return _core.analyze(text, options)


def run_job(job: Callable[..., dict[str, Any]], path: StrPath, arguments: list[Any],
            options: Mapping[str, Any]) -> Summary:
    with watched(options) as native:
        summary: Summary = from_master(Summary(**job(path, *arguments, native)), options)
    if summary.skipped and (options.get("comm") is None or options["comm"].rank == 0):
        notify(summary.reading.strip())
    return summary


def _items_of(stream: _core.Stream) -> Iterator[Any]:
    """The first batch is taken at once, so that a bad argument raises at the call."""
    return itertools.chain(stream.next(), itertools.chain.from_iterable(iter(stream.next, [])))


def _overlap_of(found: tuple[Any, ...]) -> Overlap:
    words, covered, longest, spans = found
    return Overlap(words, covered, longest, list(map(Span._make, spans)))


class Index:
    """An index on disk. Any number of threads may use it at once, and calls release the GIL.

    It sees the index as it was when it was opened, and as its own `add`, `delete` and `compact` leave it. It pickles as
    its path, and can be given wherever a path is taken. A call that is given an unknown id raises KeyError.
    """

    path: Path
    """The folder, as an absolute path."""
    summary: Summary | None = None
    """Of the call that made or last changed the index through this object."""

    def __init__(self, path: StrPath) -> None:
        """Open the index in a folder. No postings are read."""
        self.path = Path(path).absolute()
        self._opened: _core.Index | None = _core.open_index(self.path)

    @property
    def _reader(self) -> _core.Index:
        reader = self._opened
        if reader is None:
            reader = self._opened = _core.open_index(self.path)
        return reader

    def close(self) -> None:
        """Let go of the files. A later call opens the index again, as it is then."""
        self._opened = None

    def __enter__(self) -> Index:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path,)

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def __repr__(self) -> str:
        return f"mpindex.Index({os.fspath(self)!r})"

    def __len__(self) -> int:
        return self._reader.size()

    def __contains__(self, id: Id) -> bool:
        return self._reader.has(id)

    @property
    def settings(self) -> dict[str, Any]:
        """analyzer, stemmer, stopwords, postings, store, store_records, and fields as {name: kind}."""
        return self._reader.settings()

    def stats(self, **options: Unpack[Watched]) -> dict[str, Any]:
        """Give the figures of `mpindex stats`, for the index as it is on disk now. It may have to read all terms."""
        with watched(options) as native:
            return _core.statistics(self.path, native)

    def search(self, query: Query, k: int = 10, **options: Unpack[SearchOptions]) -> Hits:
        """Give the best `k` hits, by falling score and then by id.

        A text has the full syntax, with operators, "phrases" and fields; give plain=True for text from elsewhere.
        A mapping is terms as they are indexed, each with its weight.

        Options:
            reading the text: plain, phrase, exact, pretokenized
            where to look: filter, field_weights
            ranking: model, k1, b, mu
            feedback: feedback, fb_docs, fb_terms, original_weight
            others: threads
        """
        reader = self._reader
        hits = Hits(reader.search(query, k, options, Hit))
        hits._search = weakref.ref(reader), query, options
        return hits

    def run(self, topics: Topics, k: int = 1000, *, rescore: Results | None = None, exclude: Qrels | None = None,
            only_judged: Qrels | None = None, **options: Unpack[RunOptions]) -> Run:
        """Search for many topics at once, on every core.

        `topics` is a path, {qid: query}, a DataFrame with `qid` and `query`, or texts, which are numbered from 0.
        Each text is a bag of words, unless syntax=True. `rescore` is a run, or {qid: ids}, whose documents alone are
        ranked. `exclude` leaves out the documents that judgments call relevant, and `only_judged` the topics that they
        lack.

        Options: those of `search` but plain, phrase and exact; and syntax, topic_field, remove_query, max_passage,
        progress and comm.
        """
        with watched(options) as native:
            native["rescore"] = None if rescore is None else native_run(rescore)
            native["exclude"] = None if exclude is None else qrels_of(exclude)
            native["only_judged"] = None if only_judged is None else qrels_of(only_judged)
            found = self._reader.run(topics_of(topics), k, native)
        run: Run = from_master(Run._made(found, self.path, [topics, rescore, exclude, only_judged]), options)
        return run

    @overload
    def count(self, query: str, *, by: None = None, **options: Unpack[CountOptions]) -> int: ...

    @overload
    def count(self, query: str, *, by: str, **options: Unpack[CountOptions]) -> dict[str, int]: ...

    def count(self, query: str, *, by: str | None = None, **options: Unpack[CountOptions]) -> int | dict[str, int]:
        """Count the documents that match; or with `by`, those of each value of that field, most first.

        Options: plain, phrase, exact, pretokenized, filter, field_weights, threads.
        """
        documents, _, values = self._reader.count(query, {**options, "by": by})
        return documents if by is None else values

    def occurrences(self, text: str, **options: Unpack[CountOptions]) -> int:
        """Count how often a phrase occurs, or with exact=True a string. Options are `count`'s."""
        return self._reader.count(text, {**options, "phrase": not options.get("exact")})[1]

    def match(self, query: str, *, corpus: StrPath | Iterable[StrPath] = (),
              **options: Unpack[MatchOptions]) -> Iterator[str]:
        """Yield the id of every match, in input order and constant memory.

        With records=True it yields whole records instead, from the index or from the files below `corpus`.
        Other options are `count`'s, and those of `build` that say how the corpus is read.
        """
        return _items_of(self._reader.match(query, paths_of(corpus), options))

    def overlap(self, text: str, *, min_words: int = 13, list: int = 3) -> Overlap:
        """Find the runs of `min_words` words or more that a text shares with documents, and `list` ids for each."""
        return _overlap_of(self._reader.overlap(text, {"min_words": min_words, "list": list}))

    def overlaps(self, texts: Topics, *, min_words: int = 13, list: int = 3, topic_field: Keys = None,
                 **options: Unpack[Shared]) -> dict[str, Overlap]:
        """As `overlap`, on every core, for texts that are given as `run` takes topics."""
        with watched({**options, "min_words": min_words, "list": list, "topic_field": topic_field}) as native:
            found = self._reader.overlaps(topics_of(texts), native)
        return {qid: _overlap_of(each) for qid, each in from_master(found, options)}

    def explain(self, query: Query, id: Id, **options: Unpack[SearchOptions]) -> list[ScorePart]:
        """Give the parts that add up to a document's score, largest first. Options are `search`'s."""
        return list(map(ScorePart._make, self._reader.explain(query, id, options)))

    def snippet(self, query: Query, id: Id, marks: tuple[str, str] = ("[", "]"),
                **options: Unpack[SearchOptions]) -> str:
        """Give one line of a document's stored text, with the matching words between `marks`."""
        return self._reader.snippets(query, [id], marks, options)[0]

    def expand(self, query: Query, hits: Sequence[tuple[str, float]] | None = None,
               **options: Unpack[SearchOptions]) -> dict[str, float]:
        """Give a bag of words as weighted terms, with those that feedback adds from `hits` or from its own best.

        Options are `search`'s, but plain=True and feedback="rm3" are the defaults.
        """
        if options.get("phrase") or options.get("exact") or not options.get("plain", True):
            raise UsageError("only a bag of words can be given back as terms")
        weights: dict[str, float] = {}
        for term, weight in self._reader.expand(query, hits, {"feedback": "rm3", **options, "plain": True}):
            weights[term] = weights.get(term, 0) + weight
        return weights

    def text(self, id: Id) -> str:
        """Give a document's stored text, with a line break between its fields."""
        return self._reader.text(id)

    def record(self, id: Id) -> str:
        """Give a document's record as it was in the input, if the index stores records."""
        return self._reader.record(id)

    def origin(self, id: Id) -> Origin:
        """Give the file and the record that a document came from."""
        return Origin._make(self._reader.origin(id))

    def fields(self, id: Id) -> dict[str, Any]:
        """Give a document's values by field: a number, a str, or for a keyword with several values a list."""
        return {name: json.loads(values[0]) if kind == "number" else values[0] if len(values) == 1 else values
                for name, kind, values in self._reader.fields(id) if values and kind != "weights"}

    def vector(self, id: Id, field: str | None = None) -> dict[str, int]:
        """Give a document's terms in a field, by default the first, each with its frequency or weight."""
        return self._reader.vector(id, field)

    def analyze(self, text: str) -> list[str]:
        """Give the terms that this index makes of a text."""
        return self._reader.analyze(text)

    def terms(self, prefix: str = "", field: str | None = None) -> Iterator[TermCounts]:
        """Yield the terms of a field, by default the first, in the order of their bytes."""
        return map(TermCounts._make, _items_of(self._reader.terms(prefix, field)))

    def term_counts(self, term: str, field: str | None = None) -> TermCounts:
        """Count one term, which is taken as it is indexed."""
        return TermCounts._make(self._reader.count_term(term, field))

    def postings(self, term: str, field: str | None = None) -> Iterator[Posting]:
        """Yield the documents that hold a term, which is taken as it is indexed, in input order."""
        return map(Posting._make, _items_of(self._reader.postings(term, field)))

    def export(self, output: StrPath, to: Literal["ciff", "pisa", "hadoop"] = "ciff", *, field: str | None = None,
               **options: Unpack[Watched]) -> dict[str, int]:
        """Write one field in another tool's format, and give its numbers of documents, terms and postings."""
        with watched({**options, "to": to, "field": field}) as native:
            return _core.export(self.path, output, native)

    def report(self, output: StrPath, **options: Unpack[Watched]) -> None:
        """Write the HTML page of `mpindex report`."""
        with watched(options) as native:
            _core.report(self.path, output, native)

    def verify(self, **options: Unpack[Shared]) -> None:
        """Check every checksum and invariant, or raise CorruptFile. Options: threads, progress, comm."""
        run_job(_core.verify, self.path, [], options)

    def _change(self, job: Callable[..., dict[str, Any]], arguments: list[Any],
                options: Mapping[str, Any]) -> Summary:
        # No job removes files that a reader holds.
        self.close()
        try:
            self.summary = run_job(job, self.path, arguments, options)
        finally:
            self.close()
        return self.summary

    def add(self, source: Source, **options: Unpack[AddOptions]) -> Summary:
        """Add documents, in one commit. With duplicates="last", each replaces the one that has its id.

        The source and options are `build`'s, but for the analysis and what is kept, which stay the index's own.
        """
        with drawn(source, options.get("comm")) as documents:
            return self._change(_core.add, [documents], options)

    def delete(self, ids: Id | Iterable[Id] | None = None, *, query: str | None = None,
               **options: Unpack[DeleteOptions]) -> Summary:
        """Delete documents by id, or all that match a query, in one commit.

        An unknown id deletes nothing and raises Error, unless ignore_missing=True. A query takes `count`'s options.
        """
        if (ids is None) == (query is None):
            raise UsageError("give either ids or a query")
        if query is not None:
            return self._change(_core.delete_query, [query], options)
        if is_frame(ids):
            raise TypeError("give the DataFrame's column of ids, not all of it")
        is_one = isinstance(ids, (str, bytes)) or not isinstance(ids, Iterable)
        return self._change(_core.delete_ids, [[ids] if is_one else ids], options)

    def compact(self, **options: Unpack[JobOptions]) -> Summary:
        """Join small slices, and take deleted documents off the disk.

        Options: threads, memory, scratch, slice_size, partitions, progress, comm.
        """
        return self._change(_core.compact, [], options)
