"""Changing and exporting an index, against building it afresh."""

import json
import os
import tempfile
import time
from itertools import islice
from pathlib import Path

from harness import corpora, product, queries
from harness.bench import Bench, Case
from harness.measure import Measurement, files_in, measure, median_run

SMALL_ADDS = 1000


def new_records(docs: Path) -> list[bytes]:
    """Every hundredth document, under a new id."""
    return [corpora.with_id_prefix(record, "new") for record in islice(corpora.lines(docs), 0, None, 100)]


def change(bench: Bench, label: str, start_from: Path | None, *arguments: str | Path) -> Measurement:
    """Time and report a command that writes the scratch folder's "changed"."""
    writer = product.command(bench, 2, *arguments)
    measured = median_run(bench.repeat, lambda: product.write_index(writer, bench.scratch / "changed", start_from))
    bench.report.row(f"{label}, 2 ranks", measured)
    return measured


def add(bench: Bench) -> None:
    docs = corpora.corpus(bench, "docs")
    more = bench.scratch / "more.jsonl"
    more.write_bytes(b"".join(new_records(docs)))
    start_up = product.build_nothing(bench, 2)
    full = product.build(bench, "docs", [docs])
    added = change(bench, "add 1%", bench.scratch / "index", "add", bench.scratch / "changed", more)
    bench.report.at_most("time over a build's, start-up aside",
                         max(added.wall - start_up.wall, 0) / (full.wall - start_up.wall), 0.05)


def small_adds(bench: Bench) -> None:
    docs = corpora.corpus(bench, "docs")
    index, batch = bench.scratch / "index", bench.scratch / "batch.jsonl"
    product.build(bench, "docs", [docs], once=True)
    records = new_records(docs)
    batches = [records[first::SMALL_ADDS] for first in range(min(SMALL_ADDS, len(records)))]
    start = time.perf_counter()
    for batch_records in batches:
        batch.write_bytes(b"".join(batch_records))
        measure(product.command(bench, 0, "add", index, batch))
    bench.report.note(f"{len(batches)} adds took {time.perf_counter() - start:.0f} s")
    bench.report.at_most("slices", product.stats(bench, index)["slices"], 40)

    sets = [queries.own_queries(bench)]
    [before] = queries.time_queries(bench, index, sets, ["or10"]).values()
    measure(product.command(bench, 2, "compact", index))
    [after] = queries.time_queries(bench, index, sets, ["or10"]).values()
    bench.report.note(f"{before.per_second:,.0f} queries/s before compact, and {after.per_second:,.0f} after")
    bench.report.at_most("query time over that after compact", after.per_second / before.per_second, 2)


def compact_and_merge(bench: Bench) -> None:
    files = files_in(corpora.corpus(bench, "docs"))
    first, second, changed = (bench.scratch / name for name in ("first", "second", "changed"))
    full = product.build(bench, "docs", files)
    product.build(bench, "first half", files[:len(files) // 2], once=True, index=first)
    product.build(bench, "second half", files[len(files) // 2:], once=True, index=second)
    merged = change(bench, "merge the halves", None, "merge", first, second, "-o", changed)
    bench.report.at_least("speed of merge over a build's", full.wall / merged.wall, 2)

    ids = bench.scratch / "ids.txt"
    ids.write_text("".join(f"{json.loads(record)['id']}\n"
                           for record in islice(corpora.lines(files[0].parent), 0, None, 100)))
    measure(product.command(bench, 0, "delete", bench.scratch / "index", "--ids", ids))
    compacted = change(bench, "compact after deleting 1%", bench.scratch / "index", "compact", changed)
    bench.report.at_least("speed of compact over a build's", full.wall / compacted.wall, 2)


def export(bench: Bench) -> None:
    full = product.build(bench, "docs", [corpora.corpus(bench, "docs")], ranks=1)
    for form in ("hadoop", "ciff", "pisa"):
        with tempfile.TemporaryDirectory(dir=bench.scratch) as folder:
            os.sync()
            measured = measure(product.command(bench, 0, "export", bench.scratch / "index", "--to", form,
                                               "-o", Path(folder) / "export"))
        bench.report.row(f"export to {form}", measured)
        bench.report.at_most(f"time of {form} over a build's", measured.wall / full.wall, 3)


def parquet(bench: Bench) -> None:
    docs = corpora.corpus(bench, "docs")
    tables = corpora.as_parquet(bench, docs, bench.work / "docs-parquet")
    walls, digests = [], []
    for label, corpus in (("JSON Lines", docs), ("Parquet", tables)):
        walls.append(product.build(bench, label, [corpus]).wall)
        exporter = product.command(bench, 0, "export", bench.scratch / "index", "--to", "hadoop", "-o", "-")
        digests.append(measure(["bash", "-c", 'set -o pipefail; "$@" | sha256sum', "bash", *exporter]).output)
    bench.report.require("the same postings", digests[0] == digests[1])
    bench.report.at_least("speed of Parquet over JSON Lines", walls[0] / walls[1], 0.8)


CASES: dict[str, Case] = {"add": add, "small-adds": small_adds, "merge": compact_and_merge, "export": export,
                          "parquet": parquet}
