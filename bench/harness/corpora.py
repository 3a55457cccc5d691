"""The corpora: those that the user supplies, and those derived from them in the work folder."""

import json
import subprocess
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from harness import debian_text, peers
from harness.bench import PROJECT, Bench, Unavailable, made_once
from harness.measure import files_in, measure

MAKE_CORPUS = PROJECT.parent / "shared" / "corpora" / "make-corpus"
SMALL_FILES = 200_000


def corpus(bench: Bench, name: str) -> Path:
    """docs (JSON Lines), passages (TSV), web (TRECWEB), heldout, russian or chinese (JSON Lines)."""
    folder = bench.corpora / name
    if name == "heldout":
        return made_once(folder, lambda out: debian_text.write_held_out(bench.work / "debs", out))
    if name in debian_text.LANGUAGES:
        language = debian_text.LANGUAGES[name]
        return made_once(folder, lambda out: debian_text.write_corpus(language, bench.work / "debs", out))
    if not folder.exists():
        if not MAKE_CORPUS.exists():
            raise Unavailable(f"no corpus {folder}; bench/README.md says what to put there")
        subprocess.run([MAKE_CORPUS, name, folder], check=True)
    return folder


def lines(folder: Path) -> Iterator[bytes]:
    for file in files_in(folder):
        with file.open("rb") as stream:
            yield from stream


def with_id_prefix(record: bytes, prefix: str) -> bytes:
    fields = json.loads(record)
    return json.dumps({**fields, "id": f"{prefix}-{fields['id']}"}, ensure_ascii=False).encode() + b"\n"


def copies_of_docs(bench: Bench, count: int) -> list[Path]:
    """`count` folders that each hold the text of docs, under ids of their own."""
    docs = corpus(bench, "docs")

    def copy(folder: Path) -> None:
        for file in files_in(docs):
            records = (with_id_prefix(record, folder.stem.removeprefix("docs-")) for record in lines(file))
            (folder / file.name).write_bytes(b"".join(records))

    return [docs] + [made_once(bench.work / f"docs-{number}", copy) for number in range(2, count + 1)]


def fourfold_docs(bench: Bench) -> Path:
    """Four copies of docs in one folder, as the peers take them."""
    def link(folder: Path) -> None:
        for number, copy in enumerate(copies_of_docs(bench, 4)):
            for file in files_in(copy):
                (folder / f"{number}-{file.name}").symlink_to(file.resolve())

    return made_once(bench.work / "docs-fourfold", link)


def gzipped_passages(bench: Bench) -> Path:
    def compress(folder: Path) -> None:
        with (folder / "collection.tsv.gz").open("wb") as output:
            subprocess.run(["gzip", "-c", *files_in(corpus(bench, "passages"))], stdout=output, check=True)

    return made_once(bench.work / "passages-gzip", compress)


def as_parquet(bench: Bench, jsonl: Path, folder: Path) -> Path:
    if "libparquet" not in measure(["ldd", bench.program("mpindex")]).output:
        raise Unavailable("this mpindex was built without Arrow; see docs/install.md")
    python = peers.environment(bench, "pyarrow", "pyarrow") / "bin" / "python"
    return made_once(folder, lambda out: measure([python, peers.SOURCES / "write_parquet.py", jsonl, out]))


def small_files(bench: Bench) -> tuple[Path, Path]:
    """A tree with a file for each of the first passages, and the same text as one JSON Lines file."""
    def write(folder: Path) -> None:
        with (folder / "all.jsonl").open("w", encoding="utf-8") as together:
            for number, line in enumerate(islice(lines(corpus(bench, "passages")), SMALL_FILES)):
                name = f"{number // 1000:03}/{number:06}.txt"
                text = line.partition(b"\t")[2]
                (folder / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / "tree" / name).write_bytes(text)
                print(json.dumps({"id": name, "contents": text.decode()}, ensure_ascii=False), file=together)

    folder = made_once(bench.work / "small-files", write)
    return folder / "tree", folder / "all.jsonl"
