"""Printing measurements and judging targets."""

import os
import re
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

from harness.measure import Measurement


def say(line: str) -> None:
    print(line, flush=True)


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} cores"


class Report:
    def __init__(self) -> None:
        self.case = ""
        self.met = 0
        self.missed: list[str] = []
        self.skipped: list[str] = []
        self.pooled: dict[tuple[str, float], list[float]] = defaultdict(list)
        self.has_heading = False

    def describe_machine(self) -> None:
        say(f"{machine()}, load {os.getloadavg()[0]:.1f}")
        if tuned := sorted(name for name in os.environ if name.startswith(("OMPI_MCA_", "PRTE_MCA_"))):
            say(f"Open MPI is not at its defaults: {', '.join(tuned)}")

    def begin(self, case: str) -> None:
        self.case = case
        self.has_heading = False
        say(f"\n== {case}")

    def note(self, text: str) -> None:
        say(f"  {text}")

    def row(self, label: str, measured: Measurement, input_bytes: int = 0) -> None:
        if not self.has_heading:
            self.note(f"{'':40}{'wall s':>9}{'CPU s':>9}{'MB/s':>9}{'peak MB':>9}{'index MB':>10}")
            self.has_heading = True
        speed = f"{input_bytes / 1e6 / measured.wall:.1f}" if input_bytes else ""
        size = f"{measured.index_bytes / 1e6:.1f}" if measured.index_bytes else ""
        self.note(f"{label:40}{measured.wall:9.2f}{measured.cpu:9.2f}{speed:>9}{measured.peak_bytes / 1e6:9.0f}"
                  f"{size:>10}{'  DISTURBED' if measured.disturbed else ''}")

    def require(self, claim: str, holds: bool) -> None:
        self.note(f"{'met' if holds else 'MISSED':7}{claim}")
        if holds:
            self.met += 1
        else:
            self.missed.append(f"{self.case}: {claim.splitlines()[0]}")

    def at_least(self, what: str, value: float, target: float) -> None:
        self.require(f"{what}: {value:.3g} (at least {target:g})", value >= target)

    def at_most(self, what: str, value: float, target: float) -> None:
        self.require(f"{what}: {value:.3g} (at most {target:g})", value <= target)

    def mean_at_least(self, what: str, values: list[float], target: float) -> None:
        """The target is for the geometric mean of all cases' values, so it is judged at the end."""
        self.note(f"{'':7}{what}, geometric mean: {geometric_mean(values):.3g}")
        self.pooled[what, target] += values

    def skip(self, reason: str) -> None:
        self.note(f"skipped: {reason}")
        self.skipped.append(self.case)

    def finish(self) -> int:
        """Print the totals, and return the exit status."""
        for (what, target), values in self.pooled.items():
            self.begin("all cases")
            self.at_least(f"{what}, geometric mean of {len(values)}", geometric_mean(values), target)
        say(f"\n{self.met} targets met, {len(self.missed)} missed, {len(self.skipped)} cases skipped")
        for claim in self.missed:
            self.note(f"MISSED {claim}")
        return 1 if self.missed else 0
