from pathlib import Path

import mpindex
import pytest
from support import FIELDS, records, write_jsonl


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("filterwarnings", "error::mpindex.Notice")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return write_jsonl(tmp_path_factory.mktemp("corpus") / "corpus.jsonl", records())


@pytest.fixture(scope="session")
def index(corpus: Path, tmp_path_factory: pytest.TempPathFactory) -> mpindex.Index:
    """Of `records()`, with its fields and whole records. No test may change it."""
    return mpindex.build(corpus, tmp_path_factory.mktemp("index"), store_records=True, **FIELDS)
