"""The memory ceiling, and the balance among many ranks."""

import os
import re
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from harness import corpora, product
from harness.bench import Bench, Case, Unavailable, made_once
from harness.measure import Measurement, size_of

LIMIT_MIB = 128
PARTS = 10
ITEMS_PER_PART = 5_000_000


def limited(bench: Bench, label: str, inputs: Sequence[Path], ranks: int = 2, once: bool = True) -> Measurement:
    limit = f"{LIMIT_MIB}M"
    measured = product.build(bench, f"{label}, {limit}", inputs, "--memory", limit, ranks=ranks, once=once)
    peak = max(product.rank_counters(bench.scratch / "index", "peak_memory"))
    bench.report.at_most("MiB of the largest rank", peak / 2**20, LIMIT_MIB)
    return measured


def ceiling(bench: Bench) -> None:
    docs = [corpora.corpus(bench, "docs")]
    for ranks in (1, 2, 4):
        free = product.build(bench, "docs", docs, ranks=ranks)
        expected = product.fingerprint(bench.scratch / "index")
        tight = limited(bench, "docs", docs, ranks, once=False)
        bench.report.require("the same bytes", product.fingerprint(bench.scratch / "index") == expected)
        bench.report.at_most("time over the default's", tight.wall / free.wall, 1.5)


def threads(bench: Bench) -> None:
    """One ceiling holds for all the threads together, down to the least that they can work in."""
    # A record of docs is too large for the least.
    for name, limits in (("passages", {2: 144, 8: 512}), ("docs", {2: 200, 8: 768})):
        inputs = [corpora.corpus(bench, name)]
        product.build_on_threads(bench, name, inputs, 1)
        expected = product.fingerprint(bench.scratch / "index")
        for count, limit in limits.items():
            tight = product.build_on_threads(bench, f"{name}, {limit}M", inputs, count, "--memory", f"{limit}M")
            bench.report.at_most("MiB of the process", tight.peak_bytes / 2**20, limit)
            bench.report.require("the same bytes", product.fingerprint(bench.scratch / "index") == expected)


def grows_in_step(bench: Bench, label: str, parts: Sequence[Path]) -> None:
    few = parts[:len(parts) // 5]
    small = limited(bench, f"a fifth of {label}", few)
    large = limited(bench, label, parts)
    bench.report.at_most("time per byte over the fifth's", large.wall / size_of(*parts) / (small.wall / size_of(*few)),
                         1.25)


def generated(bench: Bench, name: str, rows: Callable[[range], str]) -> list[Path]:
    def write(folder: Path) -> None:
        for part in range(PARTS):
            (folder / f"part-{part}.tsv").write_text(rows(range(part * ITEMS_PER_PART, (part + 1) * ITEMS_PER_PART)))

    return sorted(made_once(bench.work / name, write).iterdir())


def tenfold(bench: Bench) -> None:
    grows_in_step(bench, "10 x docs", corpora.copies_of_docs(bench, 10))


def distinct_terms(bench: Bench) -> None:
    def rows(numbers: range) -> str:
        # An odd multiplier permutes the numbers, so the terms are distinct but not in order.
        return "".join(f"{first}\t{' '.join(f'w{n * 2654435761 % 2**32:x}' for n in range(first, first + 100))}\n"
                       for first in numbers[::100])

    grows_in_step(bench, "50M terms", generated(bench, "distinct-terms", rows))
    terms = product.stats(bench, bench.scratch / "index")["terms"]
    bench.report.require(f"{terms:,} terms", terms == PARTS * ITEMS_PER_PART)


def tiny_documents(bench: Bench) -> None:
    parts = generated(bench, "tiny-documents", lambda numbers: "".join(f"{n}\tword\n" for n in numbers))
    grows_in_step(bench, "50M documents", parts)
    postings = product.stats(bench, bench.scratch / "index")["postings"]
    bench.report.require(f"{postings:,} postings", postings == PARTS * ITEMS_PER_PART)


def cgroup(bench: Bench) -> None:
    """The group is nested in the caller's own, so that outer limits still hold."""
    own = re.search(r"^\d+:memory:(.*)", Path("/proc/self/cgroup").read_text(), re.MULTILINE)
    parent = Path(f"/sys/fs/cgroup/memory{own[1] if own else ''}")
    if not own or not os.access(parent, os.W_OK):
        raise Unavailable("needs root and the memory controller of cgroup v1")
    docs = corpora.corpus(bench, "docs")
    index = bench.scratch / "index"
    group = parent / f"mpindex-bench-{os.getpid()}"
    group.mkdir()
    try:
        (group / "memory.limit_in_bytes").write_text("400000000")
        measured = product.write_index(["sh", "-c", 'echo $$ >"$0/cgroup.procs" && exec "$@"', group,
                                        *product.command(bench, 2, "build", docs, "-o", index)], index)
    finally:
        while (group / "cgroup.procs").read_text():
            time.sleep(0.1)
        group.rmdir()
    bench.report.row("docs in 400 MB, 2 ranks", measured, size_of(docs))
    bench.report.at_most("MB of all ranks, with no --memory", measured.peak_bytes / 1e6, 400)


def working_seconds(bench: Bench, inputs: Sequence[Path], ranks: int) -> list[float]:
    """Each rank's CPU time for a build, less the mean of a build that is all start-up."""
    index = bench.scratch / "index"
    product.build_nothing(bench, ranks)
    start_up = statistics.mean(product.rank_counters(index, "cpu_seconds"))
    product.build(bench, "4 x docs", inputs, ranks=ranks, once=True)
    return [seconds - start_up for seconds in product.rank_counters(index, "cpu_seconds")]


def many_ranks(bench: Bench) -> None:
    copies = corpora.copies_of_docs(bench, 4)
    index = bench.scratch / "index"
    alone = working_seconds(bench, copies, 1)
    expected = product.fingerprint(index)
    shared = working_seconds(bench, copies, 16)
    bench.report.at_most("CPU time of the busiest rank over the mean", max(shared) / statistics.mean(shared), 1.25)
    bench.report.at_most("CPU time of 16 ranks over 1", sum(shared) / sum(alone), 1.3)
    bench.report.at_most("bytes exchanged over the text's",
                         sum(product.rank_counters(index, "bytes_sent")) / size_of(*copies), 0.4)
    product.build(bench, "4 x docs", copies, ranks=64, once=True)
    bench.report.require("the same bytes on 64 ranks as on 1", product.fingerprint(index) == expected)


CASES: dict[str, Case] = {"ceiling": ceiling, "tenfold": tenfold, "terms": distinct_terms, "documents": tiny_documents,
                          "cgroup": cgroup, "ranks": many_ranks, "threads": threads}
