"""Building from an Arrow stream."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mpindex
import pytest
from support import FIELDS, bytes_of, records

pyarrow = pytest.importorskip("pyarrow", "14")


def test_a_table_gives_the_bytes_of_its_rows(tmp_path: Path) -> None:
    table = pyarrow.Table.from_pylist(records())
    assert bytes_of(mpindex.build(table, tmp_path / "table", **FIELDS)) == bytes_of(
        mpindex.build(records(), tmp_path / "rows", **FIELDS))


def test_a_stream_that_fails_makes_no_index(tmp_path: Path) -> None:
    batch = pyarrow.RecordBatch.from_pylist(records())

    def batches() -> Iterator[Any]:
        yield batch
        raise OSError("the share is gone")

    with pytest.raises(mpindex.Error, match="the share is gone"):
        mpindex.build(pyarrow.RecordBatchReader.from_batches(batch.schema, batches()), tmp_path)
    assert not (tmp_path / "manifest.json").exists()
