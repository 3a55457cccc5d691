"""Records with two text fields and three metadata keys, against flat builds and Lucene."""

import json
import re
from collections import defaultdict
from functools import partial
from itertools import islice
from pathlib import Path

from harness import corpora, metadata, peers, product, queries
from harness.bench import Bench, Case, made_once
from harness.measure import Command, files_in, measure

FIELDS = ("--field", "title,text", "--keyword", "url,language", "--date", "date")
WEIGHTS = "title=2,text=1"
LONGEST_TITLE = 200
RANKED_SHARE = 0.1  # of the records, for the check of rankings
SCORE_TOLERANCE = 2e-4  # a run has four decimals, and steps between equal scores

Ranking = list[tuple[str, float]]


def record_of(line: bytes) -> dict[str, str]:
    document = json.loads(line)
    title = document["contents"].partition("\n")[0]
    if len(title) > LONGEST_TITLE:
        title = title[:LONGEST_TITLE].rpartition(" ")[0]
    site, _, page = document["id"].rpartition("-")
    return {"id": document["id"], "title": title, "text": document["contents"][len(title):].lstrip(),
            "url": f"https://{site}.example/{page}", **metadata.language_and_date(document["id"])}


def records(bench: Bench) -> Path:
    def write(folder: Path) -> None:
        for file in files_in(corpora.corpus(bench, "docs")):
            with (folder / file.name).open("w", encoding="utf-8") as output:
                for line in islice(corpora.lines(file), 0, None, round(1 / bench.fraction)):
                    print(json.dumps(record_of(line), ensure_ascii=False), file=output)

    return made_once(bench.work / f"records-{bench.fraction:g}", write)


def build(bench: Bench) -> None:
    corpus = records(bench)
    flat = product.build(bench, "flat", [corpus], "--text-field", "title,text")
    ours = product.build(bench, "with fields", [corpus], *FIELDS)
    lucene = peers.lucene(bench, corpus)
    documents = product.stats(bench, bench.scratch / "index")["documents"]
    bench.report.require(f"the same {documents:,} documents as Lucene", documents == int(lucene.output))
    bench.report.at_least("speed over the flat build's", flat.wall / ours.wall, 0.8)
    bench.report.at_least("speed over Lucene's", lucene.wall / ours.wall, 10)


def our_index(bench: Bench, corpus: Path) -> Path:
    index = bench.scratch / "index"
    measure(product.command(bench, 2, "build", corpus, "-o", index, *FIELDS))
    return index


def top10(bench: Bench, **settings: str) -> None:
    corpus = records(bench)
    queries.race_lucene(bench, our_index(bench, corpus), peers.lucene_for_queries(bench, corpus),
                        queries.query_sets(bench), ["or10"], weights=WEIGHTS, **settings)


def ascii_words(text: str) -> str:
    return " ".join(re.findall("[a-z0-9]{1,40}", text.lower()))


def read_run(searcher: Command) -> dict[str, Ranking]:
    run = defaultdict(list)
    for line in measure(searcher).output.splitlines():
        topic, _, document, _, score, _ = line.split()
        run[topic].append((document, float(score)))
    return run


def agree(ours: Ranking, theirs: Ranking) -> bool:
    """The engines order equal scores differently, so any document may take a place that ties with the last."""
    scores = dict(ours)
    return len(ours) == len(theirs) and all(
        abs(score - at_rank) <= SCORE_TOLERANCE and abs(score - scores.get(document, ours[-1][1])) <= SCORE_TOLERANCE
        for (document, score), (_, at_rank) in zip(theirs, ours))


def ranking(bench: Bench) -> None:
    corpus, topics, lucene_index = bench.scratch / "words", bench.scratch / "topics.tsv", bench.scratch / "lucene"
    corpus.mkdir()
    with (corpus / "all.jsonl").open("w") as output:
        for record in map(json.loads, islice(corpora.lines(records(bench)), 0, None, round(1 / RANKED_SHARE))):
            print(json.dumps(record | {key: ascii_words(record[key]) for key in ("title", "text")}), file=output)
    texts = map(ascii_words, queries.texts_of(queries.own_queries(bench)))
    queries.write_set(topics, filter(None, texts))
    index = our_index(bench, corpus)
    measure(peers.lucene_program(bench, "LuceneIndex", corpus, lucene_index, 1, "merged"))

    for weights in ("title=1,text=1", WEIGHTS, "title=3.5,text=1.25"):
        ours = read_run(product.command(bench, 0, "run", index, topics, "-o", "-", "-k", 10, "--model", "bm25f",
                                        "--field-weights", weights))
        theirs = read_run(peers.lucene_program(bench, "LuceneQuery", lucene_index, "run", 10, topics, model="bm25f",
                                               weights=weights))
        wrong = [topic for topic in sorted({*ours, *theirs}, key=int) if not agree(ours[topic], theirs[topic])]
        for topic in wrong[:3]:
            bench.report.note(f"query {topic}: {ours[topic][:3]}, but Lucene has {theirs[topic][:3]}")
        bench.report.require(f"{weights}: {len(theirs) - len(wrong):,} of {len(theirs):,} queries rank as in Lucene",
                             bool(theirs) and not wrong)


CASES: dict[str, Case] = {
    "build": build,
    "top10-fields": top10,
    "top10-bm25f": partial(top10, model="bm25f"),
    "top10-language": partial(top10, filter="language:de"),
    "top10-date": partial(top10, filter="date:[2020-01-01T00:00:00Z TO 2020-12-31T23:59:59Z]"),
    "ranking": ranking,
}
