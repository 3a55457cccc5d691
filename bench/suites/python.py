"""The Python package, against the program, the C++ library and SQLite FTS5."""

import re
import statistics
from functools import partial
from pathlib import Path

from harness import corpora, product, queries
from harness.bench import PROJECT, Bench, Case, Unavailable
from harness.measure import Command, measure, settle, size_of
from harness.queries import Cell, Timing

SECONDS = "0.3"  # the least for a row in one turn
# For each row of the client: how the library is called, its kind of query, and the most time over the library's.
TARGETS = {"loop10": ("loop", "or10", 1.3), "batch10": ("batch", "or10", 1.1), "batch1000": ("batch", "or1000", 1.1),
           "arrays10": ("batch", "or10", None), "arrays1000": ("batch", "or1000", None)}


def client(bench: Bench, *arguments: str | Path) -> Command:
    """The client, under the interpreter that the package was built for."""
    found = re.search(r"^_?Python_EXECUTABLE:\w+=(.+)", (bench.build / "CMakeCache.txt").read_text(), re.MULTILINE)
    if not found or not (bench.build / "python" / "mpindex" / "__init__.py").exists():
        raise Unavailable(f"no Python package; run: cmake --build {bench.build} --target mpindex_python")
    return ["env", f"PYTHONPATH={bench.build / 'python'}", found[1], PROJECT / "bench" / "python_client.py", *arguments]


def build_from_dicts(bench: Bench) -> None:
    corpus = corpora.corpus(bench, "docs")
    files = product.build(bench, "from files", [corpus])
    documents = product.stats(bench, bench.scratch / "index")["documents"]

    def seconds_of(engine: str, runs: int) -> float:
        builder = client(bench, engine, corpus, bench.scratch / engine)
        seconds = statistics.median(float(measure(builder).output) for _ in range(runs))
        bench.report.note(f"{engine + ' from dicts in memory':40}{seconds:9.2f}{size_of(corpus) / 1e6 / seconds:18.1f}")
        return seconds

    ours = seconds_of("mpindex", bench.repeat)
    bench.report.require(f"the same {documents:,} documents as from files",
                         product.stats(bench, bench.scratch / "mpindex")["documents"] == documents)
    bench.report.at_least("speed over that from files", files.wall / ours, 0.5)
    bench.report.at_least("speed over FTS5's", seconds_of("fts5", 1) / ours, 5)


def by_kind(timings: dict[Cell, Timing]) -> dict[str, Timing]:
    return {kind: timing for (kind, _), timing in timings.items()}


def against_library(name: str, bench: Bench) -> None:
    index = bench.scratch / "index"
    measure(product.command(bench, 2, "build", corpora.corpus(bench, name), "-o", index))
    settle([index])
    for query_set in queries.query_sets(bench, name):
        # A machine's speed drifts by more than the margins, so the sides take turns, and each one's best counts.
        turns = [{"loop": by_kind(queries.time_queries(bench, index, [query_set], ["or10"], seconds=SECONDS)),
                  "batch": by_kind(queries.time_queries(bench, index, [query_set], ["or10", "or1000"], seconds=SECONDS,
                                                        batch="1")),
                  "python": by_kind(queries.timings_of(client(bench, "queries", index, query_set, SECONDS)))}
                 for _ in range(bench.repeat)]
        for row, (side, kind, target) in TARGETS.items():
            ours = max((turn["python"][row] for turn in turns), key=lambda timing: timing.per_second)
            theirs = max((turn[side][kind] for turn in turns), key=lambda timing: timing.per_second)
            what = f"time over C++'s {1e6 / theirs.per_second:.0f} µs, {row} {query_set.stem}"
            ratio = theirs.per_second / ours.per_second
            if ours.results != theirs.results:
                bench.report.require(f"{theirs.results:,} results, {row} {query_set.stem}", False)
            elif target:
                bench.report.at_most(what, ratio, target)
            else:
                bench.report.note(f"{'':7}{what}: {ratio:.3g}")


CASES: dict[str, Case] = {
    "build": build_from_dicts,
    **{name: partial(against_library, name) for name in ("docs", "passages")},
}
