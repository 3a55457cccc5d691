"""Query sets, and timing them on mpindex and Lucene."""

import json
import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import corpora, peers
from harness.bench import Bench, Unavailable
from harness.measure import Command, measure, settle

KINDS = ("or10", "or1000", "and10", "phrase10", "or-count", "and-count", "phrase-count")
LOG_QUERIES = 2000
QUESTIONS = 1000
DRAWN_QUERIES = 1000
DRAWN_LENGTHS = {1: 3, 2: 6, 3: 5, 4: 3, 5: 2, 6: 1}  # words: weight
CHECKED_QUERIES = 20  # of each ranked cell, against a search without pruning
LUCENE_WARMUP_SECONDS = 8  # and 2 more for each kind
RESULTS_TOLERANCE = 0.02  # the engines break a few words differently

Cell = tuple[str, str]  # a kind, and the name of a query set


@dataclass(frozen=True)
class Timing:
    per_second: float
    median_ms: float
    p99_ms: float
    results: int


def texts_of(path: Path) -> list[str]:
    """The queries of id:query or id<TAB>query lines."""
    if not path.exists():
        raise Unavailable(f"no queries in {path}; bench/README.md says where they come from")
    return [re.split("[:\t]", line, maxsplit=1)[-1]
            for line in path.read_text(encoding="utf-8", errors="replace").splitlines()]


def write_set(path: Path, texts: Iterable[str]) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{number}\t{text}\n" for number, text in enumerate(texts, 1)), encoding="utf-8")
    return path


def drawn_from(corpus: Path) -> list[str]:
    """Runs of words from random lines of random documents."""
    chance = random.Random(0)
    records = list(corpora.lines(corpus))
    texts: dict[str, None] = {}
    for length in chance.choices(list(DRAWN_LENGTHS), list(DRAWN_LENGTHS.values()), k=DRAWN_QUERIES):
        while True:
            words = chance.choice(json.loads(chance.choice(records))["contents"].splitlines()).split()
            run = words[chance.randrange(len(words) + 1):][:length]
            text = " ".join(run)
            if len(run) == length and all(map(str.isalpha, run)) and max(map(len, run)) >= 4 and text not in texts:
                texts[text] = None
                break
    return list(texts)


def own_queries(bench: Bench, corpus: str = "docs") -> Path:
    """Those taken from the corpus's text; passages has the text of docs."""
    texts = (drawn_from(corpora.corpus(bench, corpus)) if corpus == "heldout"
             else texts_of(bench.corpora / "docs.queries.tsv"))
    return write_set(bench.work / f"queries-{corpus}" / "own.tsv", texts)


def query_sets(bench: Bench, corpus: str = "docs") -> list[Path]:
    own = own_queries(bench, corpus)
    return [own, write_set(own.with_stem("log"), texts_of(bench.query_log)[:LOG_QUERIES]),
            write_set(own.with_stem("questions"), texts_of(bench.questions)[:QUESTIONS])]


def timings_of(searcher: Command) -> dict[Cell, Timing]:
    rows = (line.split() for line in measure(searcher).output.splitlines()[1:])
    return {(kind, name): Timing(float(rate), float(median), float(p99), int(results))
            for kind, name, rate, median, p99, results in rows}


def time_queries(bench: Bench, index: Path, sets: Sequence[Path], kinds: Sequence[str],
                 **settings: str) -> dict[Cell, Timing]:
    return timings_of([bench.program("bench_query"), index, *sets, f"kinds={','.join(kinds)}",
                       f"check={CHECKED_QUERIES}", *(f"{name}={value}" for name, value in settings.items())])


def race_lucene(bench: Bench, index: Path, lucene_index: Path, sets: Sequence[Path], kinds: Sequence[str],
                **settings: str) -> dict[Cell, tuple[Timing, Timing]]:
    """Time and judge each cell, and return ours and Lucene's. `settings` are any of model, weights and filter."""
    settle([index, lucene_index])
    warmup_seconds = round((LUCENE_WARMUP_SECONDS + 2 * len(kinds)) * bench.fraction)
    lucene = timings_of(peers.lucene_program(bench, "LuceneQuery", lucene_index, ",".join(kinds), warmup_seconds, *sets,
                                             **settings))
    cells = {cell: (ours, lucene[cell]) for cell, ours in time_queries(bench, index, sets, kinds, **settings).items()}

    report = bench.report
    report.note(f"{'mpindex, then Lucene':24}{'queries/s':>18}{'median ms':>16}{'p99 ms':>16}{'results':>28}")
    for cell, (ours, theirs) in cells.items():
        report.note(f"{' '.join(cell):24}{ours.per_second:9,.0f}{theirs.per_second:9,.0f}{ours.median_ms:8.3f}"
                    f"{theirs.median_ms:8.3f}{ours.p99_ms:8.2f}{theirs.p99_ms:8.2f}{ours.results:14,}"
                    f"{theirs.results:14,}")
    report.require(f"as many results as Lucene in each row, within {RESULTS_TOLERANCE:.0%}",
                   all(abs(ours.results - theirs.results) <= RESULTS_TOLERANCE * theirs.results
                       for ours, theirs in cells.values()))
    for cell, (ours, theirs) in cells.items():
        report.at_least(f"throughput over Lucene's, {' '.join(cell)}", ours.per_second / theirs.per_second, 2)
    return cells
