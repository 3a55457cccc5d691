"""Finding copied text: overlap against phrase counts of its 13-grams, and exact strings against grep."""

import json
import random
import statistics
import subprocess
import time
from itertools import islice
from pathlib import Path

from harness import corpora, product, queries
from harness.bench import Bench, Case
from harness.measure import Measurement, converse, files_in, measure, median_run, settle

TEXTS = 5000
WORDS = 50
RUN = 13
STRINGS = 1000
GREPPED = 15


def some_documents(bench: Bench, corpus: str) -> list[str]:
    lines = corpora.lines(corpora.corpus(bench, corpus))
    return [json.loads(line)["contents"] for line in islice(lines, 0, None, round(10 / bench.fraction))]


def index_of_docs(bench: Bench, *options: str) -> Path:
    index = bench.scratch / "index"
    measure(product.command(bench, 2, "build", corpora.corpus(bench, "docs"), "-o", index, *options))
    settle([index])
    return index


def texts_from(bench: Bench, corpus: str, count: int) -> list[list[str]]:
    """Runs of terms from random places, so that both commands see the same words."""
    chance = random.Random(corpus)
    lines = bench.scratch / "documents.txt"
    documents = chance.choices(some_documents(bench, corpus), k=2 * count)
    lines.write_text("".join(" ".join(text.split()[:500]) + "\n" for text in documents), encoding="utf-8")
    analysed = measure(product.command(bench, 0, "analyze", "--lines", lines)).output.split("\n")
    long_enough = [terms for terms in map(str.split, analysed) if len(terms) >= WORDS][:count]
    return [terms[(start := chance.randint(0, len(terms) - WORDS)):start + WORDS] for terms in long_enough]


def overlap(bench: Bench) -> None:
    index = index_of_docs(bench)
    half = round(TEXTS * bench.fraction / 2)
    texts = texts_from(bench, "docs", half) + texts_from(bench, "heldout", half)
    starts = range(WORDS - RUN + 1)
    whole = queries.write_set(bench.scratch / "texts.tsv", map(" ".join, texts))
    grams = queries.write_set(bench.scratch / "grams.tsv",
                              (" ".join(text[start:start + RUN]) for text in texts for start in starts))

    def timed(label: str, *arguments: str | Path) -> Measurement:
        command = product.command(bench, 0, *arguments, "--threads", 1)
        measured = median_run(bench.repeat, lambda: measure(command))
        bench.report.row(label, measured)
        return measured

    ours = timed(f"overlap, {len(texts):,} texts", "overlap", index, whole)
    counts = timed(f"count --phrase, their {RUN}-grams", "count", index, "--phrase", "--queries", grams)
    found = [row.split("\t")[1] != "0" for row in counts.output.splitlines()]
    covered = [len({word for start in starts if found[number * len(starts) + start]
                    for word in range(start, start + RUN)}) for number in range(len(texts))]
    bench.report.require(f"both cover the same words, in {sum(map(bool, covered)):,} texts",
                         covered == [json.loads(line)["covered"] for line in ours.output.splitlines()])
    bench.report.at_least("speed over the phrase counts'", counts.wall / ours.wall, 4)


def strings_from_docs(bench: Bench) -> list[str]:
    chance = random.Random(0)
    documents = some_documents(bench, "docs")
    strings: list[str] = []
    while len(strings) < max(STRINGS * bench.fraction, GREPPED):
        text, size = chance.choice(documents), chance.randint(20, 60)
        start = chance.randrange(len(text) + 1)
        string = text[start:start + size]
        if len(string) == size and string.isprintable() and not string.isspace():
            strings.append(string)
    return strings


def time_grep(string: str, files: list[Path]) -> float:
    start = time.perf_counter()
    subprocess.run(["env", "LC_ALL=C", "grep", "-F", "-c", "-e", string, *files], stdout=subprocess.PIPE)
    return time.perf_counter() - start


def exact(bench: Bench) -> None:
    index, corpus = index_of_docs(bench, "--store"), corpora.corpus(bench, "docs")
    strings = strings_from_docs(bench)
    counter = product.command(bench, 0, "count", index, "--exact", "--queries", "-", "--threads", 1)
    answers = converse(counter, (f"q\t{string}" for string in ["the index is open", *strings]))[1:]
    bench.report.require(f"each of {len(strings):,} strings is found", all(int(row.split()[1]) for _, row in answers))
    ours = statistics.quantiles((seconds for seconds, _ in answers), n=100)
    settle([corpus])
    grep = statistics.median(time_grep(string, files_in(corpus)) for string in strings[:GREPPED])
    bench.report.note(f"ms: median {1000 * ours[49]:.2f}, 90% {1000 * ours[89]:.1f}, 99% {1000 * ours[98]:.0f}; "
                      f"grep -F {1000 * grep:.0f}")
    bench.report.at_least("median speed over grep's", grep / ours[49], 100)


CASES: dict[str, Case] = {"overlap": overlap, "exact": exact}
