"""Query sets, and timing them on mpindex and Lucene."""

import json
import re
from pathlib import Path
from typing import Any

from harness import peers
from harness.bench import Bench, Unavailable
from harness.measure import measure, settle

LOG_QUERIES = 2000
WARMUP_PASSES = 1
LUCENE_WARMUP_SECONDS = 10


def corpus_queries(bench: Bench) -> Path:
    path = bench.corpora / "docs.queries.tsv"
    if not path.exists():
        raise Unavailable(f"no queries in {path}; bench/README.md says what to put there")
    return path


def log_queries(bench: Bench) -> Path:
    """The first queries of the log, as id<TAB>query lines."""
    if not bench.query_log.exists():
        raise Unavailable(f"no query log in {bench.query_log}; name one with --query-log")
    lines = bench.query_log.read_text(encoding="utf-8", errors="replace").splitlines()[:LOG_QUERIES]
    path = bench.scratch / "log.tsv"
    path.write_text("".join(re.sub("[:\t]", "\t", line, count=1) + "\n" for line in lines), encoding="utf-8")
    return path


def time_queries(bench: Bench, index: Path, queries: Path, mode: str, **settings: str) -> Any:
    pairs = (f"{name}={value}" for name, value in settings.items())
    return json.loads(measure([bench.program("bench_query"), index, queries, mode, WARMUP_PASSES, *pairs]).output)


def show(bench: Bench, label: str, timing: Any) -> None:
    results = f"{timing['results']:14,} results" if "results" in timing else ""
    bench.report.note(f"{label:28}{timing['queries_per_second']:10,.0f} queries/s"
                      f"   median {timing['median_ms']:7.3f} ms   p99 {timing['p99_ms']:7.3f} ms{results}")


def race_lucene(bench: Bench, index: Path, lucene_index: Path, mode: str, **settings: str) -> None:
    """Time both query sets on both engines. `settings` are any of model, weights and filter."""
    sets = {"corpus queries": corpus_queries(bench), "query log": log_queries(bench)}
    settle([index, lucene_index])
    warmup_seconds = round(LUCENE_WARMUP_SECONDS * bench.fraction)
    searcher = peers.lucene_program(bench, "LuceneQuery", lucene_index, mode, warmup_seconds, *sets.values(),
                                    **settings)
    for (label, path), line in zip(sets.items(), measure(searcher).output.splitlines(), strict=True):
        lucene = json.loads(line)
        ours = time_queries(bench, index, path, mode, **settings)
        show(bench, f"mpindex, {label}", ours)
        show(bench, f"Lucene, {label}", lucene)
        bench.report.at_least(f"throughput over Lucene's, {label}",
                              ours["queries_per_second"] / lucene["queries_per_second"], 2)
