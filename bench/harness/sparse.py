"""Made-up passages in the shape of SPLADE's, over the terms of real queries. No model has seen them."""

import gzip
import json
import random
from collections import Counter
from pathlib import Path

from harness.bench import PROJECT, Bench, Unavailable, made_once

PASSAGES = 1_000_000
FILES = 8
VOCABULARY = 30_522  # BERT's
DRAWS = (70, 230)  # from the background, for each passage; with its topics' terms that leaves about 170
TOPICS_OF_A_PASSAGE = 2
BACKGROUND_WEIGHT = 24
MOST_WEIGHT = 300
QUERIES = 100

QUERY_FILES = {"splade-pp": "topics.dl19-passage.splade-pp-ed.tsv.gz",
               "splade-v3": "topics.msmarco-passage.dev-subset.splade-v3.tsv.gz"}


def query_lines(bench: Bench, name: str) -> list[str]:
    """Lines of `id<TAB>tokens`, in which a token stands as often as its weight."""
    for folder in (bench.corpora / "sparse-topics", PROJECT.parent / "shared" / "samples" / "sparse"):
        if (folder / name).exists():
            return gzip.decompress((folder / name).read_bytes()).decode().removesuffix("\n").split("\n")
    raise Unavailable(f"no {name} in {bench.corpora / 'sparse-topics'}; bench/README.md says what to put there")


def query_sets(bench: Bench) -> list[Path]:
    sets = {bench.scratch / f"{label}.tsv": name for label, name in QUERY_FILES.items()}
    for path, name in sets.items():
        path.write_text("".join(f"{line}\n" for line in query_lines(bench, name)[:QUERIES]), encoding="utf-8")
    return list(sets)


def member(term: str, weight: float) -> tuple[str, str]:
    return term, f"{json.dumps(term, ensure_ascii=False)}:{min(int(weight) + 1, MOST_WEIGHT)}"


def write_passages(queries: list[Counter[str]], count: int, folder: Path) -> None:
    """A passage is about two of the queries, whose terms weigh much in it, and has many light terms besides.

    The light ones are as common as they are among the queries, so that a query's common terms have long lists.
    """
    chance = random.Random(1)
    uses = Counter(term for query in queries for term in query)
    terms = [*uses, *(f"madeup{number}" for number in range(VOCABULARY - len(uses)))]
    background = [member(term, chance.expovariate(1 / BACKGROUND_WEIGHT))
                  for term in chance.choices(terms, [uses[term] + 0.5 for term in terms], k=2_000_000)]
    topics = []
    for query in queries:
        scale = 200 / max(query.values())
        topics.append([member(term, weight * scale * chance.uniform(0.1, 1.2))
                       for term, weight in query.items() for _ in range(8)])
    for file in range(FILES):
        with (folder / f"part-{file}.jsonl").open("w", encoding="utf-8") as output:
            for number in range(count * file // FILES, count * (file + 1) // FILES):
                vector = dict(chance.choices(background, k=chance.randint(*DRAWS)))
                for topic in chance.choices(topics, k=TOPICS_OF_A_PASSAGE):
                    vector.update(chance.choices(topic, k=len(topic) // 12))
                output.write(f'{{"id":"{number}","contents":"","vector":{{{",".join(vector.values())}}}}}\n')


def passages(bench: Bench) -> Path:
    count = round(PASSAGES * bench.fraction)

    def write(folder: Path) -> None:
        lines = (line for name in QUERY_FILES.values() for line in query_lines(bench, name))
        queries = (Counter(line.partition("\t")[2].split()) for line in lines)
        write_passages([query for query in queries if query], count, folder)

    return made_once(bench.work / f"sparse-{count}", write)
