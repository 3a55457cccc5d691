"""Time the Python package, and SQLite's FTS5, inside one process. The python suite runs this.

Usage: python_client.py mpindex|fts5 CORPUS OUTPUT    prints the seconds of a build from dicts in memory
       python_client.py queries INDEX QUERIES SECONDS prints rows as bench_query does
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import mpindex
from peers.fts5_index import write_database


def time_build(engine: str, corpus: Path, output: Path) -> None:
    records = [json.loads(line) for file in sorted(corpus.iterdir()) for line in file.read_bytes().splitlines()]
    start = time.perf_counter()
    if engine == "fts5":
        write_database(output, ((record["contents"],) for record in records))
    else:
        mpindex.build(records, output, overwrite=True, threads=2, progress=False)
    print(time.perf_counter() - start)


def fastest_pass(answer_all: Callable[[], int], least_seconds: float) -> tuple[float, int]:
    """Its seconds and its number of results."""
    passes: list[tuple[float, int]] = []
    while len(passes) < 2 or sum(seconds for seconds, _ in passes) < least_seconds:
        start = time.perf_counter()
        results = answer_all()
        passes.append((time.perf_counter() - start, results))
    return min(passes)


def time_queries(index: mpindex.Index, file: Path, least_seconds: float) -> None:
    topics = dict(line.split("\t", 1) for line in file.read_text(encoding="utf-8").splitlines())

    def loop() -> int:
        results = 0
        for text in topics.values():
            results += len(index.search(text, plain=True))
        return results

    def batch(k: int) -> mpindex.Run:
        return index.run(topics, k, threads=1, progress=False)

    kinds: dict[str, Callable[[], int]] = {
        "loop10": loop,
        "batch10": lambda: sum(batch(10)._sizes.values()),
        "arrays10": lambda: len(batch(10).to_numpy().docno),
        "batch1000": lambda: sum(batch(1000)._sizes.values()),
        "arrays1000": lambda: len(batch(1000).to_numpy().docno),
    }
    for kind, answer_all in kinds.items():
        seconds, results = fastest_pass(answer_all, least_seconds)
        print(kind, file.stem, len(topics) / seconds, 0, 0, results)


if __name__ == "__main__":
    if sys.argv[1] == "queries":
        print("kind queries per_second median_ms p99_ms results")
        time_queries(mpindex.Index(sys.argv[2]), Path(sys.argv[3]), float(sys.argv[4]))
    else:
        time_build(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
