"""Running a command and measuring the whole process."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | int | Path]


@dataclass(frozen=True)
class Measurement:
    wall: float
    cpu: float
    peak_bytes: int
    output: str
    index_bytes: int = 0


def measure(command: Command) -> Measurement:
    """Run `command` to its end. CPU time includes its children; peak memory is the largest single process's.

    A failure raises ChildProcessError with the end of the command's messages.
    """
    words = [str(word) for word in command]
    # A child's peak memory starts at its parent's, so forget what making a corpus took.
    Path("/proc/self/clear_refs").write_text("5")
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=output, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        messages.seek(0)
        if process.returncode:
            said = (output.read() + messages.read())[-2000:].decode(errors="replace")
            raise ChildProcessError(f"{shlex.join(words)} ended with status {process.returncode}\n{said}")
        return Measurement(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, output.read().decode())


def median_run(count: int, run: Callable[[], Measurement]) -> Measurement:
    return sorted((run() for _ in range(count)), key=lambda measured: measured.wall)[count // 2]


def files_in(path: Path) -> list[Path]:
    return [path] if path.is_file() else sorted(file for file in path.rglob("*") if file.is_file())


def size_of(*paths: Path) -> int:
    return sum(file.stat().st_size for path in paths for file in files_in(path))


def settle(inputs: Iterable[Path]) -> None:
    """Bring `inputs` into the page cache and finish earlier writes, so that no run pays for the one before."""
    for path in inputs:
        subprocess.run(["find", "-L", path, "-type", "f", "-exec", "cat", "{}", "+"], stdout=subprocess.DEVNULL,
                       check=True)
    os.sync()
