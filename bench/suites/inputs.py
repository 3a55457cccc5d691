"""What other forms of input and other options cost."""

from harness import corpora, peers, product
from harness.bench import Bench, Case
from harness.measure import measure, median_run


def web(bench: Bench) -> None:
    corpus = corpora.corpus(bench, "web")
    ours = product.build(bench, "mpindex, english", [corpus], "--analyzer", "english")
    bench.report.at_least("speed over Anserini's", peers.anserini_trecweb(bench, corpus).wall / ours.wall, 15)


def options(bench: Bench) -> None:
    docs = [corpora.corpus(bench, "docs")]
    standard = product.build(bench, "standard", docs)
    english = product.build(bench, "english", docs, "--analyzer", "english")
    stored = product.build(bench, "--store", docs, "--store")
    bench.report.at_most("time of english over standard", english.wall / standard.wall, 1.1)
    bench.report.at_most("time with --store over without", stored.wall / standard.wall, 1.6)


def one_gzip(bench: Bench) -> None:
    stream = [corpora.gzipped_passages(bench)]
    one_rank = product.build(bench, "passages as one .gz", stream, ranks=1)
    two_ranks = product.build(bench, "passages as one .gz", stream)
    bench.report.at_least("speed of 2 ranks over 1", one_rank.wall / two_ranks.wall, 1.5)


def small_files(bench: Bench) -> None:
    tree, together = corpora.small_files(bench)
    files = product.build(bench, "small files", [tree])
    jsonl = product.build(bench, "as JSON Lines", [together])
    reader = ["sh", "-c", 'find "$0" -type f -exec cat {} + >/dev/null', str(tree)]
    cat = median_run(bench.repeat, lambda: measure(reader))
    bench.report.row("cat", cat)
    bench.report.at_most("time over (2 x cat + JSON Lines)", files.wall / (2 * cat.wall + jsonl.wall), 1)


CASES: dict[str, Case] = {"web": web, "options": options, "gzip": one_gzip, "small-files": small_files}
