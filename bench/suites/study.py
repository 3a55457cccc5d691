"""The comparisons behind docs/strategies.md and docs/scaling.md, as Markdown tables."""

import os
import re
from pathlib import Path

from harness import corpora, product
from harness.bench import PROJECT, Bench, Case, made_once
from harness.measure import Command, files_in, measure, settle
from harness.report import machine

SAMPLE_BYTES = 100_000_000
MEASURED_RANKS = (1, 2, 4, 16, 64)


def publish(bench: Bench, page: str, name: str, command: Command) -> None:
    """Print what `command` prints, and with --write-docs put it between the page's marks for `name`."""
    text = measure(command).output
    print(text, flush=True)
    if bench.write_docs:
        path = PROJECT / "docs" / page
        start, end = f"<!-- {name} -->\n", "<!-- end -->"
        before, rest = path.read_text().split(start)
        marked = f"{before}{start}{text}{rest[rest.index(end):]}"
        path.write_text(re.sub(r"(?m)^Hardware: .*$", lambda _: f"Hardware: {machine()}.", marked))


def sample(bench: Bench, name: str) -> Path:
    """About SAMPLE_BYTES of a corpus: the first lines of each of its files."""
    files = files_in(corpora.corpus(bench, name))

    def write(folder: Path) -> None:
        for file in files:
            with file.open("rb") as stream:
                (folder / file.name).write_bytes(b"".join(stream.readlines(SAMPLE_BYTES // len(files))))

    return made_once(bench.work / "samples" / name, write)


def strategies(bench: Bench) -> None:
    samples = [sample(bench, "docs"), sample(bench, "passages")]
    settle(samples)
    publish(bench, "strategies.md", "strategies",
            product.command(bench, 2, bench.scratch, *samples, program="bench_strategies"))


def codes(bench: Bench) -> None:
    index = bench.scratch / "index"
    measure(product.command(bench, 2, "build", corpora.corpus(bench, "docs"), "-o", index))
    publish(bench, "strategies.md", "codes", [bench.program("bench_codes"), index])


def calibrate(bench: Bench) -> None:
    docs = corpora.corpus(bench, "docs")
    costs = bench.work / "costs.txt"
    settle([docs])
    measure(product.command(bench, 2, "calibrate", costs, docs, bench.scratch, program="bench_scaling"))
    publish(bench, "scaling.md", "costs", [bench.program("bench_scaling"), "costs", costs])


def costs_of(bench: Bench) -> Path:
    if not (bench.work / "costs.txt").exists():
        calibrate(bench)
    return bench.work / "costs.txt"


def compare(bench: Bench) -> None:
    costs, docs = costs_of(bench), corpora.corpus(bench, "docs")
    indexes = [bench.scratch / str(ranks) for ranks in MEASURED_RANKS]
    for ranks, index in zip(MEASURED_RANKS, indexes):
        product.write_index(product.command(bench, ranks, "build", corpora.corpus(bench, "docs"), "-o", index), index)
    publish(bench, "scaling.md", "compare",
            [bench.program("bench_scaling"), "compare", costs, len(os.sched_getaffinity(0)), docs, *indexes])


def predict(bench: Bench) -> None:
    model, costs = bench.program("bench_scaling"), costs_of(bench)
    publish(bench, "scaling.md", "predict", [model, "predict", costs, "storage=inf"])
    publish(bench, "scaling.md", "explain", [model, "explain", costs, "storage=inf"])
    publish(bench, "scaling.md", "large-files", [model, "predict", costs, "storage=inf", "file_size=1e10"])
    publish(bench, "scaling.md", "storage", [model, "predict", costs])
    publish(bench, "scaling.md", "shards", [model, "shards", costs, "memory=1e9"])


CASES: dict[str, Case] = {
    "strategies": strategies,
    "codes": codes,
    "calibrate": calibrate,
    "compare": compare,
    "predict": predict,
}
