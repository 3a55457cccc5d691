"""Corpora from the manuals, messages and dictionaries of Debian packages."""

import gzip
import html
import json
import random
import re
import subprocess
import tarfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.bench import Unavailable

DOCUMENT_CHARACTERS = 2000
CORPUS_BYTES = 300_000_000
HELD_OUT_BYTES = 100_000_000

MARKUP = re.compile(r"<[/!?a-zA-Z][^<>]*>|\\f[BIRP]|^\.[A-Z]+ |\x1b\[[0-9;]*m", re.MULTILINE)
BREAK = re.compile(r"[\0-\x1f]+")
NOT_TEXT = re.compile(r"\.(png|jpe?g|gif|svgz?|pdf|epub|webm|ogv|mng|js|css|index|dat|ttf|woff2?)(\.gz)?$")


@dataclass(frozen=True)
class Language:
    letters: str  # a character class
    packages: str
    share: float = 1 / 3  # of a line's characters that must be such letters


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
# No other corpus uses these packages.
HELD_OUT = Language("[a-z ]", """
    bind9-doc debian-policy dict-devil emacs-el exim4-doc-html fortunes freebsd-manpages gimp-help-en kicad-doc-en
    libglib2.0-doc libgtk-4-doc libreoffice-help-en-us postfix-doc python-pandas-doc python-sklearn-doc
    python-statsmodels-doc wireshark-doc wx3.2-doc""", 0.6)


def download(package: str, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.glob(f"{package}_*.deb")):
        if subprocess.run(["apt-get", "-qq", "download", package], cwd=folder).returncode:
            raise Unavailable(f"cannot download the Debian package {package}; try apt-get update")
    return max(folder.glob(f"{package}_*.deb"))


def members(unpacker: "subprocess.Popen[bytes]", wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    """The paths and bytes of the wanted files in the tar archive that `unpacker` writes."""
    with tarfile.open(fileobj=unpacker.stdout, mode="r|") as archive:
        for member in archive:
            if member.isfile() and wanted(member.name) and (file := archive.extractfile(member)):
                yield member.name, file.read()
    unpacker.communicate()


def file_texts(deb: Path) -> Iterator[str]:
    with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", deb], stdout=subprocess.PIPE) as unpacker:
        for path, data in members(unpacker, lambda path: not NOT_TEXT.search(path)):
            yield (gzip.decompress(data) if path.endswith((".gz", ".dz")) else data).decode(errors="ignore")


def documents(language: Language, downloads: Path) -> Iterator[str]:
    """Runs of the distinct lines that hold enough of the language's letters."""
    letter = re.compile(language.letters)
    seen: set[str] = set()
    document = ""
    for package in language.packages.split():
        for text in filter(letter.search, file_texts(download(package, downloads))):
            for line in filter(letter.search, BREAK.split(MARKUP.sub("", text))):
                line = html.unescape(line).strip()
                if len(line) >= 8 and line not in seen and len(letter.findall(line)) / len(line) >= language.share:
                    seen.add(line)
                    document += f"{line}\n"
                    if len(document) >= DOCUMENT_CHARACTERS:
                        yield document
                        document = ""


def write_corpus(language: Language, downloads: Path, folder: Path, size: int = CORPUS_BYTES) -> None:
    """Debian has too little such text to outweigh start-up, so each file holds all of it in another order."""
    texts = [json.dumps(text, ensure_ascii=False).encode() for text in documents(language, downloads)]
    for copy in range(max(1, round(size / sum(map(len, texts))))):
        random.Random(copy).shuffle(texts)
        (folder / f"part-{copy:03}.jsonl").write_bytes(
            b"".join(b'{"id": "%d-%d", "contents": %b}\n' % (copy, number, text) for number, text in enumerate(texts)))


def write_held_out(downloads: Path, folder: Path) -> None:
    with (folder / "all.jsonl").open("wb") as file:
        for number, text in enumerate(documents(HELD_OUT, downloads)):
            if file.tell() < HELD_OUT_BYTES:
                record = {"id": f"doc-{number:06}", "contents": text}
                file.write(json.dumps(record, ensure_ascii=False).encode() + b"\n")
