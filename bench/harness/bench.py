"""The folders and settings of one benchmark run."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from harness.report import Report

PROJECT = Path(__file__).resolve().parents[2]


class Unavailable(Exception):
    """A case cannot run on this machine; the message says what it lacks."""


@dataclass(eq=False)
class Bench:
    work: Path
    corpora: Path
    build: Path
    query_log: Path
    questions: Path
    kinds: list[str]  # of queries
    repeat: int
    shared: Path  # a folder that lasts for the run
    results: Path
    sizes: list[str]
    write_docs: bool = False
    fraction: float = 1  # of the corpus, for a smoke test
    report: Report = field(default_factory=Report)
    scratch: Path = field(init=False)

    @contextmanager
    def fresh_scratch(self) -> Iterator[None]:
        """Give one case an empty `scratch` folder, and remove it afterwards."""
        with tempfile.TemporaryDirectory(dir=self.shared) as folder:
            self.scratch = Path(folder)
            yield

    def program(self, name: str) -> Path:
        for path in (self.build / name, self.build / "bench" / name):
            if path.is_file():
                return path
        raise Unavailable(f"no {name}; run: cmake --build {self.build} --target {name}")


Case = Callable[[Bench], None]


def made_once(folder: Path, make: Callable[[Path], object]) -> Path:
    """Return `folder`, first filling it by `make` if it is absent. An interrupted `make` leaves it absent."""
    if not folder.exists():
        print(f"making {folder}", file=sys.stderr)
        partial = folder.with_name(f"{folder.name}.partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        make(partial)
        partial.rename(folder)
    return folder
