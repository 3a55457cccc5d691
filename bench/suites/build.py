"""Building an index with positions, against Lucene and SQLite FTS5."""

from functools import partial

from harness import corpora, peers, product
from harness.bench import Bench, Case
from harness.measure import size_of


def against_peers(name: str, over_lucene: float, over_fts5: float, bench: Bench) -> None:
    corpus = corpora.fourfold_docs(bench) if name == "fourfold" else corpora.corpus(bench, name)
    launched = product.build(bench, "mpindex", [corpus])
    threaded = product.build_on_threads(bench, "mpindex", [corpus], 2)
    lucene = peers.lucene(bench, corpus)
    fts5 = peers.fts5(bench, corpus)
    documents = product.stats(bench, bench.scratch / "index")["documents"]
    bench.report.require(f"the same {documents:,} documents as Lucene", documents == int(lucene.output))
    for how, ours in (("under mpirun", launched), ("on threads", threaded)):
        bench.report.at_least(f"speed over Lucene's, {how}", lucene.wall / ours.wall, over_lucene)
        bench.report.at_least(f"speed over FTS5's, {how}", fts5.wall / ours.wall, over_fts5)
    bench.report.at_most("size over Lucene's", launched.index_bytes / lucene.index_bytes, 1.1)


def scaling(bench: Bench) -> None:
    copies = corpora.copies_of_docs(bench, 4)
    single = product.build(bench, "docs", copies[:1])
    one_rank = product.build(bench, "4 x docs", copies, ranks=1, once=True)
    two_ranks = product.build(bench, "4 x docs", copies, once=True)
    bench.report.at_least("speed of 2 ranks over 1", one_rank.wall / two_ranks.wall, 1.8)
    bench.report.at_least("MB/s over that of docs alone",
                          size_of(*copies) / two_ranks.wall / (size_of(copies[0]) / single.wall), 1)


def threads(bench: Bench) -> None:
    docs = [corpora.corpus(bench, "docs")]
    launched = product.build(bench, "docs", docs)
    expected = product.fingerprint(bench.scratch / "index")
    threaded = product.build_on_threads(bench, "docs", docs, 2)
    bench.report.require("the same bytes", product.fingerprint(bench.scratch / "index") == expected)
    bench.report.at_least("speed of 2 threads over 2 ranks", launched.wall / threaded.wall, 1)


CASES: dict[str, Case] = {
    "docs": partial(against_peers, "docs", 15, 10),
    "passages": partial(against_peers, "passages", 15, 10),
    "russian": partial(against_peers, "russian", 7, 7),
    "chinese": partial(against_peers, "chinese", 7, 7),
    "fourfold": partial(against_peers, "fourfold", 15, 15),
    "scaling": scaling,
    "threads": threads,
}
