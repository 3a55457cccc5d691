"""Corpora in other scripts than Latin, from the translated manuals and messages of Debian packages."""

import gzip
import html
import json
import random
import re
import subprocess
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.bench import Unavailable

DOCUMENT_CHARACTERS = 2000
CORPUS_BYTES = 300_000_000

MARKUP = re.compile(r"<[/!?a-zA-Z][^<>]*>|\\f[BIRP]|^\.[A-Z]+ |\x1b\[[0-9;]*m", re.MULTILINE)
BREAK = re.compile(r"[\0-\x1f]+")
NOT_TEXT = re.compile(r"\.(png|jpe?g|gif|svgz?|pdf|epub|webm|ogv|mng|js|css|index|dat|ttf|woff2?)(\.gz)?$")


@dataclass(frozen=True)
class Language:
    letters: str  # a character class
    packages: str


LANGUAGES = {
    "russian": Language("[\u0370-\u04ff]", """
        aptitude-doc-ru debian-faq-ru debian-handbook developers-reference-ru dict-freedict-deu-rus
        dict-freedict-ell-eng dict-freedict-ell-rus dict-freedict-pol-rus fortunes-ru gimp-help-el gimp-help-ru
        gnome-user-docs installation-guide-amd64 kicad-doc-ru libreoffice-help-el libreoffice-help-ru
        libreoffice-l10n-el libreoffice-l10n-ru maint-guide-ru manpages-ru mueller7-dict"""),
    "chinese": Language("[\u4e00-\u9fff]", """
        debian-edu-doc-zh-cn debian-faq-zh-cn debian-reference-zh-cn debian-reference-zh-tw fortunes-zh
        gimp-help-zh-cn kicad-doc-zh libreoffice-help-zh-cn libreoffice-help-zh-tw libreoffice-l10n-zh-cn
        libreoffice-l10n-zh-tw maint-guide-zh-cn maint-guide-zh-tw manpages-zh"""),
}


def download(package: str, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.glob(f"{package}_*.deb")):
        if subprocess.run(["apt-get", "-qq", "download", package], cwd=folder).returncode:
            raise Unavailable(f"cannot download the Debian package {package}; try apt-get update")
    return max(folder.glob(f"{package}_*.deb"))


def file_texts(deb: Path) -> Iterator[str]:
    with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", deb], stdout=subprocess.PIPE) as unpacker:
        with tarfile.open(fileobj=unpacker.stdout, mode="r|") as archive:
            for member in archive:
                if member.isfile() and not NOT_TEXT.search(member.name) and (file := archive.extractfile(member)):
                    data = gzip.decompress(file.read()) if member.name.endswith((".gz", ".dz")) else file.read()
                    yield data.decode(errors="ignore")
        unpacker.communicate()


def documents(language: Language, downloads: Path) -> Iterator[str]:
    """Runs of the distinct lines in which at least a third of the characters are the language's letters."""
    letter = re.compile(language.letters)
    seen: set[str] = set()
    document = ""
    for package in language.packages.split():
        for text in filter(letter.search, file_texts(download(package, downloads))):
            for line in filter(letter.search, BREAK.split(MARKUP.sub("", text))):
                line = html.unescape(line).strip()
                if len(line) >= 8 and line not in seen and 3 * len(letter.findall(line)) >= len(line):
                    seen.add(line)
                    document += f"{line}\n"
                    if len(document) >= DOCUMENT_CHARACTERS:
                        yield document
                        document = ""


def write_corpus(language: Language, downloads: Path, folder: Path) -> None:
    """Debian has too little such text to outweigh start-up, so each file holds all of it in another order."""
    texts = [json.dumps(text, ensure_ascii=False).encode() for text in documents(language, downloads)]
    for copy in range(round(CORPUS_BYTES / sum(map(len, texts)))):
        random.Random(copy).shuffle(texts)
        (folder / f"part-{copy:03}.jsonl").write_bytes(
            b"".join(b'{"id": "%d-%d", "contents": %b}\n' % (copy, number, text) for number, text in enumerate(texts)))
