"""Learned weights, on made-up passages and real queries, against Anserini's -impact."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import peers, product, queries, sparse
from harness.bench import Bench, Case, made_once
from harness.measure import Command, measure, settle

OPTIONS = ("--vector-field", "vector")
WARMUP_SECONDS = 8


def anserini_indexer(bench: Bench, index: Path) -> Command:
    return peers.anserini(bench, "io.anserini.index.IndexCollection", "-collection", "JsonVectorCollection", "-input",
                          sparse.passages(bench), "-index", index, "-impact", "-pretokenized", "-threads",
                          peers.THREADS)


def kept_index(bench: Bench, make: Callable[[Path], object]) -> Path:
    """Anserini's index, which takes long to build and so is kept for later runs."""
    return made_once(bench.work / f"anserini-{sparse.passages(bench).name}", make)


def both_indexes(bench: Bench) -> tuple[Path, Path]:
    corpus = sparse.passages(bench)
    theirs = kept_index(bench, lambda index: measure(anserini_indexer(bench, index)))
    ours = bench.scratch / "index"
    measure(product.command(bench, 2, "build", corpus, "-o", ours, *OPTIONS))
    settle([ours, theirs])
    return ours, theirs


def build(bench: Bench) -> None:
    corpus, index = sparse.passages(bench), bench.scratch / "anserini"
    ours = product.build(bench, "mpindex, made-up passages", [corpus], *OPTIONS)
    theirs = peers.time_indexer(bench, f"Anserini, {peers.THREADS} threads", anserini_indexer(bench, index), corpus,
                                index)
    bench.report.at_least("speed over Anserini's", theirs.wall / ours.wall, 30)
    kept_index(bench, index.rename)


def search(bench: Bench) -> None:
    index, anserini_index = both_indexes(bench)
    sets = sparse.query_sets(bench)
    anserini = queries.timings_of(peers.anserini(bench, str(peers.SOURCES / "AnseriniImpact.java"), anserini_index,
                                                 round(WARMUP_SECONDS * bench.fraction), *sets))
    for cell, ours in queries.time_queries(bench, index, sets, ("or10", "or1000")).items():
        label, theirs = " ".join(cell), anserini[cell]
        bench.report.note(f"{label}: {ours.per_second:,.1f} queries/s, and Anserini {theirs.per_second:,.1f}")
        bench.report.require(f"as many results as Anserini, {label}", ours.results == theirs.results)
        bench.report.at_least(f"throughput over Anserini's, {label}", ours.per_second / theirs.per_second, 2)


def scores_in(run: Path) -> dict[str, dict[str, float]]:
    scores: dict[str, dict[str, float]] = defaultdict(dict)
    for line in run.read_text().splitlines():
        topic, _, document, _, score, _ = line.split()
        scores[topic][document] = float(score)
    return scores


def ranks_alike(ours: dict[str, float], theirs: dict[str, float]) -> bool:
    """Equal scores at each rank and for each document. Either may have other documents of the lowest score."""
    same = partial(math.isclose, rel_tol=1e-6, abs_tol=0.01)
    lowest = min(theirs.values())
    return (len(ours) == len(theirs) and all(map(same, ours.values(), theirs.values()))
            and all(same(score, theirs.get(document, lowest)) for document, score in ours.items()))


def ranking(bench: Bench) -> None:
    index, anserini_index = both_indexes(bench)
    our_run, their_run = bench.scratch / "ours.txt", bench.scratch / "theirs.txt"
    for path in sparse.query_sets(bench):
        measure(product.command(bench, 0, "run", index, path, "-k", 100, "-o", our_run))
        measure(peers.anserini(bench, "io.anserini.search.SearchCollection", "-index", anserini_index, "-topics", path,
                               "-topicReader", "TsvString", "-impact", "-pretokenized", "-hits", 100, "-output",
                               their_run))
        ours, theirs = scores_in(our_run), scores_in(their_run)
        alike = sum(ranks_alike(ours[topic], scores) for topic, scores in theirs.items())
        bench.report.require(f"the top 100 are Anserini's for {alike} of {len(theirs)} topics, {path.stem}",
                             alike == len(theirs) == len(ours) > 0)


CASES: dict[str, Case] = {"build": build, "search": search, "ranking": ranking}
