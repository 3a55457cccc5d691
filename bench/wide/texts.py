"""Endless streams of documents, from Debian packages that the other corpora do not use."""

import random
import re
import subprocess
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path

from harness import debian_text
from harness.bench import Bench, made_once
from harness.debian_text import Language

Text = Callable[[Bench], Iterator[str]]

KEPT_CHARACTERS = 210_000_000
LARGEST_FILE = 500_000  # the kernel's larger files are generated tables, which would make small samples unlike large
LONG_DOCUMENT_PARTS = 1000
CONTROLS = bytes([*range(9), *range(11, 32)])
COMMENT = re.compile(rb"/\*([^*]*(?:\*(?!/)[^*]*)*)\*/")

SCRIPTS = {
    "japanese": Language("[\u3040-\u30ff\u4e00-\u9fff]", "libreoffice-help-ja manpages-ja"),
    "korean": Language("[\uac00-\ud7a3]", "libreoffice-help-ko libreoffice-l10n-ko"),
    "arabic": Language("[\u0600-\u06ff]", "dict-freedict-ara-eng dict-freedict-eng-ara libreoffice-l10n-ar"),
    "hindi": Language("[\u0900-\u097f]", "dict-freedict-eng-hin libreoffice-l10n-hi"),
    "thai": Language("[\u0e00-\u0e7f]", "libreoffice-l10n-th"),
    "hebrew": Language("[\u0590-\u05ff]", "libreoffice-l10n-he"),
    "accents": Language("[\u00c0-\u00ff]", "libreoffice-help-de libreoffice-help-fr manpages-de manpages-fr", 0),
}


def keep(documents: Iterable[bytes], path: Path) -> None:
    """Write a seeded sample of `documents` as valid UTF-8, one a line, with vertical tabs for their line ends."""
    sample = list(documents)
    random.Random(0).shuffle(sample)
    with path.open("wb") as file:
        for document in sample:
            if file.tell() < KEPT_CHARACTERS:
                file.write(document.translate(None, CONTROLS).decode(errors="ignore").encode().replace(b"\n", b"\v"))
                file.write(b"\n")


def repeat(path: Path) -> Iterator[str]:
    while True:
        with path.open(encoding="utf-8") as file:
            yield from (line[:-1].replace("\v", "\n") for line in file)


def comments_of(source: bytes) -> bytes:
    lines = (line.strip(b" \t*") for line in b"\n".join(COMMENT.findall(source)).split(b"\n"))
    return b"\n".join(line for line in lines if b" " in line)


def kernel(name: str, bench: Bench) -> Iterator[str]:
    def extract(folder: Path) -> None:
        deb = debian_text.download("linux-source-6.1", bench.work / "debs")
        unpack = 'dpkg-deb --fsys-tarfile "$0" | tar -xO --wildcards "*/linux-source-*.tar.xz" | xz -dc'
        with subprocess.Popen(["sh", "-c", unpack, deb], stdout=subprocess.PIPE) as unpacker:
            sources = [data for _, data in debian_text.members(unpacker, lambda path: path.endswith((".c", ".h")))
                       if 0 < len(data) <= LARGEST_FILE]
        keep(sources, folder / "code")
        keep(filter(None, map(comments_of, sources)), folder / "comments")

    return repeat(made_once(bench.work / "wide" / "text-kernel", extract) / name)


code = partial(kernel, "code")
prose = partial(kernel, "comments")


def kept(name: str, documents: Iterable[str], bench: Bench) -> Iterator[str]:
    folder = bench.work / "wide" / f"text-{name}"
    return repeat(made_once(folder, lambda out: keep(map(str.encode, documents), out / "text")) / "text")


def script(name: str, bench: Bench) -> Iterator[str]:
    return kept(name, debian_text.documents(SCRIPTS[name], bench.work / "debs"), bench)


def pages(bench: Bench) -> Iterator[str]:
    texts = (text for package in ("ghc-doc", "libreoffice-help-de", "libreoffice-help-fr")
             for text in debian_text.file_texts(debian_text.download(package, bench.work / "debs")))
    return kept("pages", (text for text in texts if "<html" in text[:500] and len(text) <= LARGEST_FILE), bench)


def titles(bench: Bench) -> Iterator[str]:
    return (line for document in prose(bench) for line in document.split("\n"))


def long_documents(bench: Bench) -> Iterator[str]:
    parts = prose(bench)
    while True:
        yield "\n".join(islice(parts, LONG_DOCUMENT_PARTS))


def generated_log(_: Bench) -> Iterator[str]:
    """Made-up lines of a web server's log, each with a request id that occurs once."""
    bits = random.Random(0).getrandbits
    paths = ("api/v2/users", "api/v2/orders", "static/img", "search", "cart/items", "login", "health", "docs/page")
    for line in count():
        second = line // 50
        yield (f"2024-03-01T{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}.{line % 50 * 20:03}Z "
               f"{'INFO' if bits(4) else 'WARN'} web-{bits(4)} 10.{bits(2)}.{bits(8)}.{bits(8)} "
               f"{'GET' if bits(2) else 'POST'} /{paths[bits(3)]}/{bits(14)} status={200 if bits(4) else 404} "
               f"bytes={bits(15)} took={bits(9)}ms request_id={bits(64):016x}")
