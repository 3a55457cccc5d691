"""Warm queries on one thread, against Lucene."""

import statistics
from functools import partial
from itertools import islice
from pathlib import Path

from harness import corpora, peers, product, queries
from harness.bench import Bench, Case
from harness.measure import measure


def our_index(bench: Bench, corpus: Path) -> Path:
    index = bench.scratch / "index"
    measure(product.command(bench, 2, "build", corpus, "-o", index))
    return index


def against_lucene(name: str, mode: str, bench: Bench) -> None:
    corpus = corpora.corpus(bench, name)
    queries.race_lucene(bench, our_index(bench, corpus), peers.lucene_for_queries(bench, corpus), mode)


def one_process(bench: Bench) -> None:
    index = our_index(bench, corpora.corpus(bench, "docs"))
    texts = [line.decode().partition("\t")[2].strip()
             for line in islice(corpora.lines(queries.corpus_queries(bench)), 100)]
    times = [1000 * measure(product.command(bench, 0, "search", index, "--plain", text)).wall for text in texts]
    bench.report.note(f"{len(times)} processes, the slowest {max(times):.1f} ms")
    bench.report.at_most("median ms from start to exit", statistics.median(times), 30)


CASES: dict[str, Case] = {
    **{f"{name}-{mode}": partial(against_lucene, name, mode)
       for name in ("docs", "passages") for mode in ("top10", "top1000", "and", "phrase")},
    "process": one_process,
}
