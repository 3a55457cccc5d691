"""Index a folder of JSON Lines or TSV files with SQLite's FTS5. Usage: fts5_index.py FOLDER DATABASE"""

import json
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path


def texts(folder: Path) -> Iterator[tuple[str]]:
    for file in sorted(folder.iterdir()):
        with file.open(encoding="utf-8", newline="\n") as lines:
            if file.suffix == ".tsv":
                yield from ((line.partition("\t")[2],) for line in lines)
            else:
                yield from ((json.loads(line)["contents"],) for line in lines)


def write_database(path: Path, rows: Iterator[tuple[str]]) -> None:
    database = sqlite3.connect(path)
    database.executescript("""
        PRAGMA journal_mode = OFF;
        PRAGMA synchronous = OFF;
        CREATE VIRTUAL TABLE documents USING fts5(text, content='', detail=full);
        INSERT INTO documents(documents, rank) VALUES ('hashsize', 1000000000), ('automerge', 0);
    """)
    with database:
        database.executemany("INSERT INTO documents(text) VALUES (?)", rows)
    database.close()


if __name__ == "__main__":
    write_database(Path(sys.argv[2]), texts(Path(sys.argv[1])))
