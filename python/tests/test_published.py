"""The manual's SciFact example gives Anserini's published figure."""

from pathlib import Path

import pytest
from support import SAMPLES, examples_in, python

SCIFACT = SAMPLES / "judged" / "scifact"
if not SCIFACT.exists():
    pytest.skip(f"there is no {SCIFACT}", allow_module_level=True)


def test_scifact_from_a_generator(tmp_path: Path) -> None:
    folder = tmp_path / "scifact"
    folder.mkdir()
    (folder / "corpus.jsonl").write_bytes(b"".join(map(Path.read_bytes, sorted(SCIFACT.glob("corpus/*")))))
    for name in ("queries.jsonl", "qrels"):
        (folder / name).symlink_to(SCIFACT / name)
    [script] = (example for example in examples_in("docs/python.md") if "scifact" in example)
    assert len(script.splitlines()) < 10
    assert python(script, folder=tmp_path) == "0.6789\n"
