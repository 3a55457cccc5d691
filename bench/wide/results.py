"""The wide suite's results: their file, their ranking, and two of them side by side."""

import csv
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from harness.report import say

NOISE_SECONDS = 0.02  # added to both sides of each ratio, so that times too short to measure give about 1
GROWTH_LIMIT = 1.3


@dataclass(frozen=True)
class Result:
    row: str
    size: str
    bytes: int  # of the unpacked input, or of the text that the index holds
    wall: float
    start_up: float
    cpu: float
    peak_bytes: int
    headline: float  # the seconds that `bytes` take at the speed of `docs`, start-up aside, on as many ranks
    floor: float
    fts5: float  # 0 where it was not run
    disturbed: int  # 1 if other processes were busy during this command or the headline's

    @property
    def is_build(self) -> bool:
        return self.row.startswith("build-")

    @property
    def net(self) -> float:
        return max(self.wall - self.start_up, 0)

    @property
    def share(self) -> float:
        """Speed as a share of the headline's."""
        return ratio(self.headline, self.net)

    @property
    def distance(self) -> float:
        return ratio(self.net, max(self.headline, self.floor) if self.is_build else self.floor)


Results = dict[tuple[str, str], Result]  # by row and size


def ratio(seconds: float, other: float) -> float:
    return (seconds + NOISE_SECONDS) / (other + NOISE_SECONDS)


def read(path: Path) -> Results:
    with path.open(newline="") as file:
        results = [Result(**{field.name: field.type(line[field.name]) for field in fields(Result)})
                   for line in csv.DictReader(file, delimiter="\t")]
    return {(result.row, result.size): result for result in results}


def update(path: Path, measured: Iterable[Result]) -> None:
    """Write `measured` into the file, which keeps its other rows."""
    results = (read(path) if path.exists() else {}) | {(result.row, result.size): result for result in measured}
    with path.open("w", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow([*(field.name for field in fields(Result)), "share", "distance"])
        for result in results.values():
            writer.writerow(f"{value:.4f}" if isinstance(value, float) else value
                            for value in (*asdict(result).values(), result.share, result.distance))


def growth(usual: Result, tenfold: Result) -> dict[str, float]:
    """How many times the cost of a byte rose."""
    factor = tenfold.bytes / usual.bytes
    return {"time": ratio(tenfold.net / factor, usual.net), "memory": tenfold.peak_bytes / factor / usual.peak_bytes}


def remarks(results: Results, row: str) -> str:
    usual, tenfold = results.get((row, "usual")), results.get((row, "tenfold"))
    said = ["DISTURBED"] if any(result and result.disturbed for result in (usual, tenfold)) else []
    if usual and usual.fts5:
        said.append(f"{ratio(usual.fts5, usual.net):.1f} x FTS5")
    if usual and tenfold:
        said += [f"{cost} per byte GROWS {rise:.1f} x" for cost, rise in growth(usual, tenfold).items()
                 if rise > GROWTH_LIMIT]
    return "".join(f"  {remark}" for remark in said)


def ranked(results: Results, builds: bool) -> list[Result]:
    """Each row at its largest size, the farthest from its reference first."""
    by_size = sorted(results.values(), key=lambda result: result.bytes)
    largest = {result.row: result for result in by_size if result.is_build == builds}
    return sorted(largest.values(), key=lambda result: -result.distance)


TABLES = {True: "builds, by distance from the headline or the floor",
          False: "other commands, by distance from the floor"}


def print_ranking(results: Results) -> None:
    for builds, title in TABLES.items():
        if rows := ranked(results, builds):
            say(f"\n{title}\n{'':28}{'MB':>6}{'net s':>8}{'MB/s':>8}{'share':>7}{'floor s':>9}{'peak MB':>9}"
                f"{'distance':>10}{'usual':>7}{'tiny':>7}")
        for result in rows:
            smaller = "".join(f"{results[result.row, size].distance:7.1f}" if (result.row, size) in results else " " * 7
                              for size in ("usual", "tiny"))
            say(f"{result.row:28}{result.bytes / 1e6:6.0f}{result.net:8.2f}"
                f"{result.bytes / 1e6 / max(result.net, NOISE_SECONDS):8.0f}{result.share:7.2f}{result.floor:9.2f}"
                f"{result.peak_bytes / 1e6:9.0f}{result.distance:10.1f}{smaller}{remarks(results, result.row)}")


def print_side_by_side(before: Results, after: Results) -> None:
    both = {key: result for key, result in after.items() if key in before}
    for builds, title in TABLES.items():
        if rows := ranked(both, builds):
            say(f"\n{title}: before, after\n{'':28}{'MB':>6}{'net s':>16}{'speed-up':>10}{'share':>14}{'peak MB':>14}"
                f"{'distance':>14}")
        for new in rows:
            old = before[new.row, new.size]
            say(f"{new.row:28}{new.bytes / 1e6:6.0f}{old.net:8.2f}{new.net:8.2f}{ratio(old.net, new.net):10.2f}"
                f"{old.share:7.2f}{new.share:7.2f}{old.peak_bytes / 1e6:7.0f}{new.peak_bytes / 1e6:7.0f}"
                f"{old.distance:7.1f}{new.distance:7.1f}{remarks(after, new.row)}")
