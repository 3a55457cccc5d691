"""Whole runs with feedback on passages, against Anserini's."""

import json
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from harness import corpora, peers, product, queries
from harness.bench import Bench, Case, made_once
from harness.measure import Command, measure, settle

WARMUP_QUESTIONS = 1000
TIMED_QUESTIONS = 3000
LEAST_SHARED_DOCUMENTS = 0.99  # the engines break a few words differently


def passages(bench: Bench) -> Path:
    """As JSON Lines, in a file for each of Anserini's threads."""
    def write(folder: Path) -> None:
        step = round(1 / bench.fraction) * peers.THREADS
        for part in range(peers.THREADS):
            with (folder / f"{part}.jsonl").open("w", encoding="utf-8") as out:
                for line in islice(corpora.lines(corpora.corpus(bench, "passages")), part, None, step):
                    name, _, text = line.decode().rstrip("\n").partition("\t")
                    print(json.dumps({"id": name, "contents": text}, ensure_ascii=False), file=out)

    return made_once(bench.work / f"passages-json-{bench.fraction:g}", write)


def anserini_index(bench: Bench, corpus: Path) -> Path:
    """In one segment and with document vectors, where its feedback is fastest. It is kept for later runs."""
    return made_once(bench.work / f"anserini-{corpus.name}", lambda index: measure(peers.anserini(
        bench, "io.anserini.index.IndexCollection", "-collection", "JsonCollection", "-input", corpus, "-index", index,
        "-storeDocvectors", "-optimize", "-threads", peers.THREADS)))


def warm_rate(bench: Bench, searcher: Callable[[Path], Command]) -> float:
    """Topics a second. The time of a shorter run is taken off, so that neither start-up nor warming a JVM counts."""
    questions = queries.texts_of(bench.questions)
    warmup, timed = (max(1, round(count * bench.fraction ** 0.5)) for count in (WARMUP_QUESTIONS, TIMED_QUESTIONS))
    short, long = (measure(searcher(queries.write_set(bench.scratch / "topics.tsv", questions[:count]))).wall
                   for count in (warmup, warmup + timed))
    return float(timed / (long - short))


def best_documents(run: Path) -> set[tuple[str, str]]:
    with run.open() as lines:
        return {(topic, document) for topic, _, document, rank, _, _ in map(str.split, lines) if int(rank) <= 10}


def against_anserini(method: str, bench: Bench) -> None:
    corpus = passages(bench)
    theirs, ours = anserini_index(bench, corpus), bench.scratch / "index"
    measure(product.command(bench, 2, "build", corpus, "-o", ours, "--analyzer", "english", "--store"))
    settle([ours, theirs])
    our_run, their_run = bench.scratch / "ours.txt", bench.scratch / "theirs.txt"
    our_rate = warm_rate(bench, lambda topics: product.command(
        bench, peers.THREADS, "run", ours, topics, "--feedback", method, "-o", our_run))
    their_rate = warm_rate(bench, lambda topics: peers.anserini(
        bench, "io.anserini.search.SearchCollection", "-index", theirs, "-topics", topics, "-topicReader", "TsvString",
        "-bm25", f"-{method}", "-threads", peers.THREADS, "-output", their_run))
    bench.report.note(f"top 1,000 on {peers.THREADS} cores: {our_rate:,.1f} topics/s, and Anserini {their_rate:,.1f}")
    expected = best_documents(their_run)
    bench.report.at_least("share of Anserini's top 10", len(expected & best_documents(our_run)) / len(expected),
                          LEAST_SHARED_DOCUMENTS)
    bench.report.at_least("speed over Anserini's", our_rate / their_rate, 3)


CASES: dict[str, Case] = {method: partial(against_anserini, method) for method in ("rm3", "rocchio")}
