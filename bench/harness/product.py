"""Running mpindex, and reading what it leaves."""

import hashlib
import json
import os
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.bench import Bench
from harness.measure import Command, Measurement, files_in, measure, median_run, settle, size_of

THREADED_WRITERS = ("build", "add", "compact", "merge", "verify")


def command(bench: Bench, ranks: int, *arguments: str | int | Path, program: str = "mpindex") -> Command:
    """The program under mpirun, or alone if `ranks` is 0. A writer has one thread unless it is given --threads."""
    if ranks < 2 and program == "mpindex" and arguments[0] in THREADED_WRITERS and "--threads" not in arguments:
        arguments = (arguments[0], "--threads", 1, *arguments[1:])
    launcher: list[str | int] = []
    if ranks:
        launcher = ["mpirun", "--oversubscribe", "-np", ranks]
        if os.geteuid() == 0:
            launcher.append("--allow-run-as-root")
    return [*launcher, bench.program(program), *arguments]


def rank_counters(index: Path, name: str) -> list[float]:
    return [rank[name] for rank in json.loads((index / "build.json").read_text())["ranks"]]


def stats(bench: Bench, index: Path) -> Any:
    return json.loads(measure(command(bench, 0, "stats", index, "--json")).output)


def fingerprint(index: Path) -> str:
    """A digest of the names and bytes of everything that is part of the index."""
    digest = hashlib.sha256()
    for file in files_in(index):
        if file.name != "build.json":
            with file.open("rb") as stream:
                digest.update(bytes(file.relative_to(index)) + hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def write_index(writer: Command, index: Path, start_from: Path | None = None) -> Measurement:
    """Time a command that writes `index`, which starts absent or as a copy. Peak memory is that of all ranks."""
    shutil.rmtree(index, ignore_errors=True)
    if start_from:
        shutil.copytree(start_from, index)
    os.sync()
    measured = measure(writer)
    return replace(measured, peak_bytes=int(sum(rank_counters(index, "peak_memory"))), index_bytes=size_of(index))


def build(bench: Bench, label: str, inputs: Sequence[Path], *options: str, ranks: int = 2, once: bool = False,
          index: Path | None = None) -> Measurement:
    """Time and report a build. The index stays in `index`, by default the scratch folder's "index"."""
    output = index or bench.scratch / "index"
    builder = command(bench, ranks, "build", *inputs, "-o", output, *options)
    settle(inputs)
    measured = median_run(1 if once else bench.repeat, lambda: write_index(builder, output))
    bench.report.row(f"{label}, {ranks} rank{'' if ranks == 1 else 's'}", measured, size_of(*inputs))
    return measured


def build_on_threads(bench: Bench, label: str, inputs: Sequence[Path], threads: int, *options: str) -> Measurement:
    """The same without a launcher. Peak memory is what the system saw of the process."""
    index = bench.scratch / "index"
    builder = command(bench, 0, "build", *inputs, "-o", index, "--threads", threads, *options)

    def run() -> Measurement:
        shutil.rmtree(index, ignore_errors=True)
        os.sync()
        return replace(measure(builder), index_bytes=size_of(index))

    settle(inputs)
    measured = median_run(bench.repeat, run)
    bench.report.row(f"{label}, {threads} thread{'' if threads == 1 else 's'}", measured, size_of(*inputs))
    return measured


def build_nothing(bench: Bench, ranks: int) -> Measurement:
    """Time a build of one word, which is all start-up."""
    word = bench.scratch / "word.txt"
    word.write_text("word\n")
    return build(bench, "start-up", [word], ranks=ranks)
