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

TICK_ERROR_SECONDS = 0.05  # the kernel counts the machine's time in ticks


@dataclass(frozen=True)
class Measurement:
    wall: float
    cpu: float
    peak_bytes: int
    output: str
    disturbed: bool  # other processes took a quarter of a core meanwhile
    index_bytes: int = 0


def user_seconds() -> float:
    """The CPU time of all the machine's processes so far, outside the kernel."""
    return sum(map(int, Path("/proc/stat").read_text().split()[1:3])) / os.sysconf("SC_CLK_TCK")


def measure(command: Command, stdin: Path | None = None, stdout: Path | None = None) -> Measurement:
    """Run `command` to its end. CPU time includes its children; peak memory is the largest single process's.

    What it prints goes to `stdout` if that is given, and otherwise into the result.
    A failure raises ChildProcessError with the end of the command's messages.
    """
    words = [str(word) for word in command]
    # A child's peak memory starts at its parent's, so forget what making a corpus took.
    Path("/proc/self/clear_refs").write_text("5")
    with (tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as messages,
          open(stdin or os.devnull, "rb") as source, stdout.open("wb") if stdout else output as sink):
        user_before, start = user_seconds(), time.perf_counter()
        process = subprocess.Popen(words, stdin=source, stdout=sink, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        disturbed = user_seconds() - user_before - usage.ru_utime > wall / 4 + TICK_ERROR_SECONDS
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        messages.seek(0)
        if process.returncode:
            said = (output.read() + messages.read())[-2000:].decode(errors="replace")
            raise ChildProcessError(f"{shlex.join(words)} ended with status {process.returncode}\n{said}")
        return Measurement(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, output.read().decode(),
                           disturbed)


def converse(command: Command, lines: Iterable[str]) -> list[tuple[float, str]]:
    """Give one process each line once it has answered the last. Returns each answer's seconds and its one line."""
    words = [str(word) for word in command]
    answers = []
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        assert process.stdin and process.stdout
        for line in lines:
            start = time.perf_counter()
            print(line, file=process.stdin, flush=True)
            answer = process.stdout.readline()
            if not answer.strip():
                raise ChildProcessError(f"{shlex.join(words)} did not answer {line!r}")
            answers.append((time.perf_counter() - start, answer))
    return answers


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
