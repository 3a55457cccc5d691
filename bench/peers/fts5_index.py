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


def main(folder: Path, path: Path) -> None:
    database = sqlite3.connect(path)
    database.executescript("""
        PRAGMA journal_mode = OFF;
        PRAGMA synchronous = OFF;
        CREATE VIRTUAL TABLE documents USING fts5(text, content='', detail=full);
        INSERT INTO documents(documents, rank) VALUES ('hashsize', 1000000000), ('automerge', 0);
    """)
    with database:
        database.executemany("INSERT INTO documents(text) VALUES (?)", texts(folder))
    database.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
