"""Queries over 16 slices on 2 ranks or 2 threads, against two processes that share nothing."""

import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from harness import corpora, product, queries
from harness.bench import Bench, Case
from harness.measure import Command, files_in, measure, settle, size_of

SLICES = 16
BATCH = 20_000
HEAVY_PHRASE = "of the"
PHRASE_ROUNDS = 40
TARGET = 0.9
WAYS = {"2 threads": (0, 2), "2 ranks": (2, 1)}  # ranks, and threads in each


def sliced_index(bench: Bench) -> Path:
    files = files_in(corpora.fourfold_docs(bench) if bench.fraction == 1 else corpora.corpus(bench, "docs"))
    files = files[:max(1, round(len(files) * bench.fraction))]
    product.build(bench, "16 slices", files, "--slice-size", str(size_of(*files) // SLICES), once=True)
    index = bench.scratch / "index"
    bench.report.note(f"{product.stats(bench, index)['slices']} slices")
    settle([index])
    return index


def slowest(*timers: Callable[[], float]) -> float:
    """Run them all at once."""
    with ThreadPoolExecutor(len(timers)) as pool:
        return max(pool.map(lambda timer: timer(), timers))


def median(bench: Bench, timer: Callable[[], float]) -> float:
    return sorted(timer() for _ in range(bench.repeat))[bench.repeat // 2]


def batch(bench: Bench, index: Path, name: str) -> None:
    own = queries.texts_of(queries.own_queries(bench))
    texts = [own[number % len(own)] for number in range(round(BATCH * bench.fraction))]
    whole, first, second, idle = (
        queries.write_set(bench.scratch / f"{part}.tsv", some)
        for part, some in (("whole", texts), ("first", texts[::2]), ("second", texts[1::2]), ("idle", ["zzzzzz"])))

    def seconds(file: Path, ranks: int = 0, threads: int = 1) -> float:
        asker = product.command(bench, ranks, name, index, "--plain", "--queries", file, "--threads", threads)
        return measure(asker, stdout=file.with_suffix(f".{ranks}")).wall

    apart = (median(bench, partial(slowest, partial(seconds, first), partial(seconds, second)))
             - median(bench, partial(seconds, idle)))
    bench.report.note(f"{name}, two processes: {len(texts) / apart:,.0f} queries/s")
    for way, workers in WAYS.items():
        shared = median(bench, partial(seconds, whole, *workers)) - median(bench, partial(seconds, idle, *workers))
        bench.report.at_least(f"{name} of a batch on {way} over two processes, start-up aside", apart / shared, TARGET)
    bench.report.require("the same output", whole.with_suffix(".0").read_bytes() == whole.with_suffix(".2").read_bytes())


def phrase_seconds(counter: Command) -> float:
    """The median time to an answer, in a conversation that asks the next only then."""
    times = []
    with subprocess.Popen(list(map(str, counter)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin and process.stdout
        for _ in range(PHRASE_ROUNDS):
            start = time.perf_counter()
            print(HEAVY_PHRASE, file=process.stdin, flush=True)
            if not process.stdout.readline():
                raise ChildProcessError("count ended without an answer")
            times.append(time.perf_counter() - start)
    return sorted(times)[len(times) // 2]


def heavy_phrase(bench: Bench, index: Path) -> None:
    def timer(ranks: int = 0, threads: int = 1) -> Callable[[], float]:
        return partial(phrase_seconds,
                       product.command(bench, ranks, "count", index, "--phrase", "--queries", "-", "--threads", threads))

    apart = slowest(timer(), timer())
    bench.report.note(f'"{HEAVY_PHRASE}" in each of two processes: {apart * 1000:.1f} ms')
    for way, workers in WAYS.items():
        bench.report.at_least(f"one phrase on {way} over two processes", apart / 2 / timer(*workers)(), TARGET)


def sixteen_slices(bench: Bench) -> None:
    index = sliced_index(bench)
    for name in ("search", "count"):
        batch(bench, index, name)
    heavy_phrase(bench, index)


CASES: dict[str, Case] = {"slices": sixteen_slices}
