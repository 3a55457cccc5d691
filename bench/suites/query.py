"""Warm queries on one thread, and the size of the index, against Lucene."""

import math
import os
import statistics
from collections import Counter
from functools import partial
from pathlib import Path

from harness import corpora, peers, product, queries
from harness.bench import Bench, Case
from harness.measure import files_in, measure, size_of
from harness.queries import Timing

COMMAND_SECONDS = 2  # long enough to outweigh start-up and first reads
COMMANDS = {
    "or10": ("search", "--plain", "-k", "10"),
    "or1000": ("search", "--plain", "-k", "1000"),
    "or-count": ("count", "--plain"),
    "phrase-count": ("count", "--phrase"),
}


def our_index(bench: Bench, corpus: Path) -> Path:
    index = bench.scratch / "index"
    measure(product.command(bench, 2, "build", corpus, "-o", index))
    return index


def compare_sizes(bench: Bench, index: Path, lucene_index: Path) -> None:
    by_type: Counter[str] = Counter()
    for file in files_in(lucene_index):
        by_type[file.suffix] += size_of(file)
    parts = ", ".join(f"{suffix} {size / 1e6:.2f}" for suffix, size in by_type.most_common() if size >= 10_000)
    bench.report.note(f"index MB: mpindex {size_of(index) / 1e6:.2f}, Lucene {by_type.total() / 1e6:.2f} ({parts})")
    bench.report.at_most("size over that of Lucene's one segment", size_of(index) / by_type.total(), 1)


def compare_command_line(bench: Bench, index: Path, query_set: Path, kind: str, library: Timing) -> None:
    """Each answers the same file twice, and its better time counts. Only the library is warm in its second pass."""
    texts = queries.texts_of(query_set)
    texts *= math.ceil(COMMAND_SECONDS * library.per_second / len(texts))
    repeated = queries.write_set(bench.scratch / "repeated.tsv", texts)
    name, *options = COMMANDS[kind]
    searcher = product.command(bench, 0, name, index, *options, "--threads", "1", "--queries", repeated)
    rate = len(texts) / min(measure(searcher, stdout=Path(os.devnull)).wall for _ in range(2))
    warm = queries.time_queries(bench, index, [repeated], [kind])[kind, repeated.stem]
    bench.report.at_least(f"throughput of --queries over the library's, {kind}", rate / warm.per_second, 0.9)


def against_lucene(name: str, bench: Bench) -> None:
    corpus = corpora.corpus(bench, name)
    index, lucene_index = our_index(bench, corpus), peers.lucene_for_queries(bench, corpus)
    sets = queries.query_sets(bench, name)
    compare_sizes(bench, index, lucene_index)
    cells = queries.race_lucene(bench, index, lucene_index, sets, bench.kinds)
    bench.report.mean_at_least("throughput over Lucene's",
                               [ours.per_second / theirs.per_second for ours, theirs in cells.values()], 3)
    for kind in bench.kinds:
        if kind in COMMANDS:
            compare_command_line(bench, index, sets[0], kind, cells[kind, sets[0].stem][0])


def one_process(bench: Bench) -> None:
    index = our_index(bench, corpora.corpus(bench, "docs"))
    texts = queries.texts_of(queries.own_queries(bench))[:100]
    times = [1000 * measure(product.command(bench, 0, "search", index, "--plain", text)).wall for text in texts]
    bench.report.note(f"{len(times)} processes, the slowest {max(times):.1f} ms")
    bench.report.at_most("median ms from start to exit", statistics.median(times), 30)


CASES: dict[str, Case] = {
    **{name: partial(against_lucene, name) for name in ("docs", "passages", "heldout")},
    "process": one_process,
}
