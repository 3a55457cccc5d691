"""Topics, judgments, measures and fusion."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Unpack

from . import _core
from ._run import Run, native_run
from ._sources import is_path, qrels_of
from .options import EvalOptions, Keys, Qrels, Query, Results, StrPath

Measures = str | Iterable[object] | None


def read_topics(path: StrPath, topic_field: Keys = None) -> dict[str, Query]:
    """Read topics in any form that `mpindex run` reads. Each is its text, or without one its weighted terms."""
    return _core.read_topics(path, {"topic_field": topic_field})


def read_qrels(path: StrPath) -> dict[str, dict[str, int]]:
    """Read judgments in TREC's or BEIR's form, as {qid: {id: grade}}."""
    return _core.read_qrels(path)


def _with_measures(measures: Measures, options: EvalOptions) -> dict[str, Any]:
    # The measures of ir_measures print as their names.
    names = measures if measures is None or isinstance(measures, str) else [str(measure) for measure in measures]
    return {**options, "measures": names}


def _is_number(text: str) -> bool:
    """trec_eval's `runid` and `relstring` are not."""
    return text.lstrip("-").replace(".", "", 1).isdigit()


def evaluate(qrels: Qrels, run: Results, measures: Measures = None, **options: Unpack[EvalOptions]) -> dict[str, float]:
    """Score a run as trec_eval does, and give {measure: value}.

    `qrels` is a path, {qid: {id: grade}} or a DataFrame; `run` is a Run, a path, {qid: {id: score}} or a DataFrame.
    Measures are named as in "map", "P.5,10" or "nDCG@10"; by default they are trec_eval's official ones.
    Options: complete, judged_only, depth and relevance_level, for its -c, -J, -M and -l.
    """
    summary, _ = _core.evaluate(qrels_of(qrels), native_run(run), _with_measures(measures, options))
    return {measure: value for measure, _, value, text in summary if _is_number(text)}


def evaluate_topics(qrels: Qrels, run: Results, measures: Measures = None,
                    **options: Unpack[EvalOptions]) -> dict[str, dict[str, float]]:
    """As `evaluate`, but give {qid: {measure: value}}."""
    _, rows = _core.evaluate(qrels_of(qrels), native_run(run), _with_measures(measures, options))
    topics: dict[str, dict[str, float]] = {}
    for measure, qid, value, text in rows:
        if _is_number(text):
            topics.setdefault(qid, {})[measure] = value
    return topics


class ComparedValue(NamedTuple):
    """A run's mean, and the p-value of a paired t-test against the first run, before and after Holm's correction."""

    mean: float
    p: float | None
    corrected_p: float | None


class Comparison(dict[str, dict[str, ComparedValue]]):
    """{run: {measure: ComparedValue}}. It prints as a table."""

    _tables: dict[str, str]

    def table(self, format: Literal["text", "markdown", "latex", "csv"] = "text") -> str:
        """Give what `mpindex eval --table` prints."""
        return self._tables[format]

    def __str__(self) -> str:
        return self.table()

    def _repr_markdown_(self) -> str:
        return self.table("markdown")


def compare(qrels: Qrels, runs: Mapping[str, Results], measures: Measures = None,
            **options: Unpack[EvalOptions]) -> Comparison:
    """Score the runs of {name: run} on the same topics, and test each against the first. Options are `evaluate`'s."""
    native = {name: native_run(run) for name, run in runs.items()}
    names, rows, tables = _core.compare(qrels_of(qrels), native, _with_measures(measures, options))
    comparison = Comparison((run, dict(zip(names, map(ComparedValue._make, row)))) for run, row in zip(runs, rows))
    comparison._tables = tables
    return comparison


def fuse(runs: Sequence[Results], k: int = 1000, *, constant: float | None = None,
         weights: Iterable[float] | None = None) -> Run:
    """Make one run of several, by reciprocal rank with the constant 60, or by scaled scores with a weight for each."""
    if is_path(runs) or isinstance(runs, Mapping):
        raise TypeError("give a list of runs")
    native = _core.fuse([native_run(run) for run in runs], {"k": k, "constant": constant, "weights": weights})
    return Run._made(native, None, list(runs))
