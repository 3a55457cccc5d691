"""Large indexes: queries over 16 slices on 2 ranks or threads, the memory of match, and a model of terabytes."""

import json
import math
import random
import re
import statistics
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

from harness import corpora, product, queries
from harness.bench import Bench, Case
from harness.measure import Command, converse, files_in, measure, settle, size_of

SLICES = 16
BATCH = 20_000
HEAVY_PHRASE = "of the"
PHRASE_ROUNDS = 20
TARGET = 0.9
WAYS = {"2 threads": (0, 2), "2 ranks": (2, 1)}  # ranks, and threads in each
MATCHES = 10_000_000
TEXTS = 5000
TEXT_WORDS = 50
OPEN_SECONDS = 0.001
MODELLED_SLICES = {1e12: 32 << 30, 1e13: 64 << 30}  # the bytes of a corpus, and of its largest slices
MODELLED_RANKS = (1, 32, 1024)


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
        return max(future.result() for future in [pool.submit(timer) for timer in timers])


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
    by_threads, by_ranks = (whole.with_suffix(f".{ranks}").read_bytes() for ranks, _ in WAYS.values())
    bench.report.require("the same output", by_threads == by_ranks)


def phrase_seconds(counter: Command) -> float:
    """The median time to an answer, in a conversation that asks the next only then."""
    return statistics.median(seconds for seconds, _ in converse(counter, [HEAVY_PHRASE] * PHRASE_ROUNDS))


def heavy_phrase(bench: Bench, index: Path) -> None:
    def timer(ranks: int = 0, threads: int = 1) -> Callable[[], float]:
        counter = product.command(bench, ranks, "count", index, "--phrase", "--queries", "-", "--threads", threads)
        return partial(phrase_seconds, counter)

    def share(workers: tuple[int, int]) -> float:
        """The two times follow each other, so that a change in the machine's speed touches both."""
        apart, shared = slowest(timer(), timer()), timer(*workers)()
        bench.report.note(f'"{HEAVY_PHRASE}": {apart * 1000:.1f} ms in each of two, and {shared * 1000:.1f} ms shared')
        return apart / 2 / shared

    for way, workers in WAYS.items():
        bench.report.at_least(f"one phrase on {way} over two processes", median(bench, partial(share, workers)), TARGET)


def sixteen_slices(bench: Bench) -> None:
    index = sliced_index(bench)
    for name in ("search", "count"):
        batch(bench, index, name)
    heavy_phrase(bench, index)


def match(bench: Bench) -> None:
    count = round(MATCHES * bench.fraction)
    corpus, ids = bench.scratch / "all.tsv", bench.scratch / "ids.txt"
    with corpus.open("w") as out:
        out.writelines(f"document-{number}\tword\n" for number in range(count))
    product.build(bench, f"{count:,} documents", [corpus], once=True)
    measured = measure(product.command(bench, 0, "match", bench.scratch / "index", "word"), stdout=ids)
    bench.report.row("match", measured)
    bench.report.require("every id is listed", size_of(ids) == size_of(corpus) - count * len("\tword"))
    bench.report.at_most("peak MB", measured.peak_bytes / 1e6, 100)


def copied_texts(docs: Path) -> list[str]:
    chance = random.Random(0)
    documents = (json.loads(line)["contents"].split()[:500] for line in islice(corpora.lines(docs), 0, None, 10))
    long_enough = [words for words in documents if len(words) >= TEXT_WORDS]
    return [" ".join(words[chance.randint(0, len(words) - TEXT_WORDS):][:TEXT_WORDS])
            for words in chance.choices(long_enough, k=TEXTS)]


def default_slices(bench: Bench, corpus_bytes: float) -> int:
    """How many a build makes, by a dry run on that much text: one file under many names."""
    file, folder = files_in(corpora.corpus(bench, "passages"))[0], bench.scratch / f"links-{corpus_bytes:g}"
    folder.mkdir()
    for number in range(round(corpus_bytes / size_of(file))):
        (folder / f"{number}{file.suffix}").symlink_to(file.resolve())
    said = measure(product.command(bench, 0, "build", folder, "--dry-run")).output
    return int(re.findall(r"would write ([\d,]+) slice", said)[0].replace(",", ""))


def modelled_seconds(corpus_bytes: float, slices: int, ranks: int, cost: float, opens: int, items: int) -> float:
    """The time of the busiest rank, if ranks get equal shares of whole slices and open `opens` files in each."""
    readers = min(max(ranks // slices, 1), items)
    share = max(corpus_bytes / ranks, MODELLED_SLICES[corpus_bytes] / readers)
    return share * cost + math.ceil(slices / ranks) * opens * OPEN_SECONDS


def model(bench: Bench) -> None:
    docs, index = corpora.corpus(bench, "docs"), bench.scratch / "index"
    product.build(bench, "docs", [docs], once=True)
    settle([index])

    def cpu(*arguments: str | Path) -> float:
        return median(bench, lambda: measure(product.command(bench, 0, *arguments, "--threads", 1)).cpu)

    phrases = queries.write_set(bench.scratch / "phrases.tsv", [HEAVY_PHRASE] * PHRASE_ROUNDS)
    texts = queries.write_set(bench.scratch / "texts.tsv", copied_texts(docs))
    jobs = {f'`count "{HEAVY_PHRASE}"`': (cpu("count", index, "--phrase", "--queries", phrases) / PHRASE_ROUNDS, 2, 1),
            f"`overlap`, {TEXTS:,} texts": (cpu("overlap", index, texts), 128, TEXTS)}
    slices = {size: default_slices(bench, size) for size in MODELLED_SLICES}
    bench.report.note(", ".join(f"{size / 1e12:g} TB has {count} slices" for size, count in slices.items()))
    bench.report.note(f"| Query | CPU s a GB | Text | {' | '.join(f'{ranks:,}' for ranks in MODELLED_RANKS)} ranks |")
    for name, (seconds, opens, items) in jobs.items():
        cost = seconds / size_of(docs)
        for size in MODELLED_SLICES:
            times = " | ".join(f"{modelled_seconds(size, slices[size], ranks, cost, opens, items):,.1f} s"
                               for ranks in MODELLED_RANKS)
            bench.report.note(f"| {name} | {cost * 1e9:.3g} | {size / 1e12:g} TB | {times} |")


CASES: dict[str, Case] = {"slices": sixteen_slices, "match": match, "model": model}
