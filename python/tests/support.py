"""What the tests share. They compare with the program, which is on the PATH."""

import json
import os
import random
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
SAMPLES = PROJECT.parent / "shared" / "samples"
WORDS = "red fox dog den runs quick lazy brown river stone über 北京 heron otter wind field".split()
FIELDS: dict[str, Any] = {"field": ["title", "text"], "keyword": "language", "number": "year", "date": "day"}
FIELD_ARGUMENTS = ["--field", "title,text", "--keyword", "language", "--number", "year", "--date", "day"]


def records(count: int = 400, seed: int = 1) -> list[dict[str, Any]]:
    """Few words, so that scores tie, and some rare ones for feedback."""
    chance = random.Random(seed)
    return [{"id": f"d{number}",
             "title": " ".join(chance.choices(WORDS, k=2)),
             "text": " ".join([*chance.choices(WORDS, k=chance.randint(1, 20)), f"rare{chance.randrange(60)}"]),
             "language": chance.choice(["en", "de", "zh"]),
             "year": chance.randrange(2000, 2005),
             "day": f"2024-0{chance.randint(1, 9)}-15"} for number in range(count)]


def write_jsonl(path: Path, rows: Iterable[object]) -> Path:
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path


def output_of(*command: object, folder: Path | None = None) -> str:
    done = subprocess.run([os.fspath(word) if isinstance(word, os.PathLike) else str(word) for word in command],
                          capture_output=True, encoding="utf-8", cwd=folder, stdin=subprocess.DEVNULL, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def program(*arguments: object) -> str:
    return output_of("mpindex", *arguments)


def python(script: str, *arguments: object, folder: Path | None = None) -> str:
    """Run a script in an interpreter of its own."""
    return output_of(sys.executable, "-c", textwrap.dedent(script), *arguments, folder=folder)


def examples_in(page: str, language: str = "python") -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", (PROJECT / page).read_text(), re.MULTILINE | re.DOTALL)


def bytes_of(index: os.PathLike[str]) -> dict[Path, bytes]:
    """All that the same input must give the same of."""
    folder = Path(index)
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder): file.read_bytes() for file in files if file.name != "build.json"}
