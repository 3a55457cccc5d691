"""The stages that rank documents and expand queries."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Mapping
from typing import Any, Literal

import pandas
import pyterrier as pt

from .._errors import UsageError
from .._sources import topics_of
from ..options import Query
from ._stage import Stage

# An expanded query stays in the column `query`, where pt.rewrite.reset() can undo it: this mark, then a JSON object.
_TERMS_MARK = "#terms "


def _query_of(value: Any) -> Any:
    if isinstance(value, str) and value.startswith(_TERMS_MARK + "{"):
        try:
            return json.loads(value.removeprefix(_TERMS_MARK))
        except ValueError as error:
            raise UsageError(f"the expanded query {value!r} is damaged: {error}") from None
    return value


def _queries_of(frame: pandas.DataFrame) -> dict[Any, Query]:
    """By qid, in the frame's order. Of a topic's results, one row with the query is enough."""
    column = "query_toks" if "query_toks" in frame else "query"
    given: Any = topics_of(frame[["qid", column]].dropna())
    qids = frame["qid"].drop_duplicates().tolist()
    if lacking := [qid for qid in qids if qid not in given]:
        raise UsageError(f"topic {lacking[0]} has no value in the column {column}")
    return {qid: _query_of(given[qid]) for qid in qids}


@dataclasses.dataclass(eq=False, repr=False)
class Retriever(Stage):
    """Gives the best `num_results` documents for each query. Given results, it scores and ranks all of those instead.

    It reads `query_toks` if there is such a column, and else `query`, as a bag of words unless syntax=True.
    The other settings are the options of `Index.run`, and None stands for their defaults.
    """

    model: str | None = None
    _: dataclasses.KW_ONLY
    num_results: int = 1000
    k1: float | None = None
    b: float | None = None
    mu: float | None = None
    field_weights: Mapping[str, float] | None = None
    filter: str | None = None
    syntax: bool = False
    remove_query: bool = False
    threads: int | None = None
    verbose: bool = False

    def transform(self, inp: pandas.DataFrame) -> pandas.DataFrame:
        with pt.validate.any(inp, context=self) as accepted:
            for column in ("query", "query_toks"):
                accepted.query_frame([column])
                accepted.result_frame([column])
        inp = inp.drop(columns=["score", "rank"], errors="ignore")
        return self._rescore(inp) if "docno" in inp else self._retrieve(inp)

    def _search(self, queries: Mapping[Any, Query], k: int, rescore: Mapping[Any, Any] | None = None) -> Any:
        return self.index.open().run(
            queries, k, rescore=rescore, model=self.model, k1=self.k1, b=self.b, mu=self.mu,
            field_weights=self.field_weights, filter=self.filter, syntax=self.syntax, remove_query=self.remove_query,
            threads=self.threads, progress=self.verbose).to_numpy()

    def _retrieve(self, topics: pandas.DataFrame) -> pandas.DataFrame:
        hits = self._search(_queries_of(topics), self.num_results)
        rows = topics.drop_duplicates("qid").take(hits.topic).reset_index(drop=True)
        return rows.assign(docno=hits.docno, score=hits.score, rank=hits.rank)

    def _rescore(self, results: pandas.DataFrame) -> pandas.DataFrame:
        queries = _queries_of(results)
        rows: dict[Any, dict[str, int]] = {qid: {} for qid in queries}
        for row, (qid, docno) in enumerate(zip(results["qid"].tolist(), results["docno"].tolist())):
            if rows[qid].setdefault(str(docno), row) != row:
                raise UsageError(f"topic {qid} has document {docno} twice")
        by_topic = list(rows.values())
        hits = self._search(queries, max(map(len, by_topic), default=1), {qid: list(ids) for qid, ids in rows.items()})
        ranked = results.take([by_topic[topic][docno] for topic, docno in zip(hits.topic.tolist(), hits.docno)])
        return ranked.reset_index(drop=True).assign(score=hits.score, rank=hits.rank)

    def fuse_rank_cutoff(self, k: int) -> pt.Transformer | None:
        """Search less deeply. The cut-off stays, for when the stage is given results."""
        if not 0 < k < self.num_results:
            return None
        return dataclasses.replace(self, num_results=k) >> pt.RankCutoff(k)

    def _label(self) -> str:
        return self.model.upper() if self.model else "Retriever"


@dataclasses.dataclass(eq=False, repr=False)
class Feedback(Stage):
    """Turns results into queries, with terms from each topic's best documents. A Retriever must follow.

    The earlier query moves to `query_0`, and pt.rewrite.reset() brings it back. The settings are the options of
    `Index.expand`, and None stands for their defaults.
    """

    method: Literal["rm3", "rocchio"] = "rm3"
    _: dataclasses.KW_ONLY
    fb_docs: int | None = None
    fb_terms: int | None = None
    original_weight: float | None = None
    field_weights: Mapping[str, float] | None = None

    def transform(self, inp: pandas.DataFrame) -> pandas.DataFrame:
        with pt.validate.any(inp, context=self) as accepted:
            accepted.result_frame(["query", "score"])
            accepted.result_frame(["query_toks", "score"])
        queries = _queries_of(inp)
        hits: dict[Any, list[tuple[str, float]]] = {qid: [] for qid in queries}
        best = inp.sort_values("score", ascending=False, kind="stable")
        for qid, docno, score in zip(*(best[name].tolist() for name in ("qid", "docno", "score"))):
            hits[qid].append((docno, score))
        expanded = [self.index.open().expand(query, hits[qid], feedback=self.method, fb_docs=self.fb_docs,
                                             fb_terms=self.fb_terms, original_weight=self.original_weight,
                                             field_weights=self.field_weights) for qid, query in queries.items()]

        kept = pt.model.query_columns(inp)
        topics = inp[[name for name in inp if name in kept]].groupby("qid", sort=False, as_index=False).first()
        if "query_toks" in topics:
            return topics.assign(query_toks=pandas.Series(expanded, dtype=object))
        texts = [_TERMS_MARK + json.dumps(terms, ensure_ascii=False) for terms in expanded]
        return pt.model.push_queries(topics).assign(query=pandas.Series(texts, dtype=object))

    def _label(self) -> str:
        return self.method.upper()
