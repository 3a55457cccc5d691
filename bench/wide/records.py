"""A text as a record with fields or weights, in the formats that hold those."""

import csv
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

from harness import metadata

LONGEST_TITLE = 200
PASSAGES_OF_A_DOCUMENT = 5


def record(name: str, text: str) -> dict[str, str | float]:
    """The first line is the title, and the other keys are made up from the id."""
    title = text.partition("\n")[0][:LONGEST_TITLE]
    return {"id": name, "title": title, "text": text[len(title):].lstrip(), "url": f"https://example.org/{name}",
            "score": zlib.crc32(name.encode()) % 10_000 / 10_000, **metadata.language_and_date(name)}


def json_line(name: str, text: str) -> str:
    return json.dumps(record(name, text), ensure_ascii=False) + "\n"


def csv_table(documents: Iterator[tuple[str, str]], folder: Path) -> None:
    with (folder / "all.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, list(record("", "")))
        table.writeheader()
        table.writerows(record(*document) for document in documents)


def escaped(name: str, text: str) -> dict[str, str]:
    return {key: escape(str(value)) for key, value in record(name, text).items()}


def xml_item(name: str, text: str) -> str:
    children = "".join(f"  <{key}>{value}</{key}>\n" for key, value in escaped(name, text).items())
    return f"<item>\n{children}</item>\n"


def wiki_page(name: str, text: str) -> str:
    return ("<page>\n  <title>{title}</title>\n  <ns>0</ns>\n  <id>{id}</id>\n  <revision>\n"
            '    <timestamp>{date}</timestamp>\n    <text xml:space="preserve">{text}</text>\n  </revision>\n'
            "</page>\n").format_map(escaped(name, text))


def pubmed_article(name: str, text: str) -> str:
    return ("<PubmedArticle><MedlineCitation>\n  <PMID>{id}</PMID>\n  <Article>\n"
            "    <ArticleTitle>{title}</ArticleTitle>\n    <Abstract><AbstractText>{text}</AbstractText></Abstract>\n"
            "    <Language>{language}</Language>\n  </Article>\n</MedlineCitation></PubmedArticle>\n"
            ).format_map(escaped(name, text))


def vector_line(name: str, text: str) -> str:
    """Each word weighs the square root of its count."""
    counts = Counter(re.findall(r"[a-z]{2,20}", text.lower()))
    return json.dumps({"id": name, "vector": {word: round(count ** 0.5, 3) for word, count in counts.items()}}) + "\n"


def passage_line(name: str, text: str) -> str:
    document, passage = divmod(int(name.removeprefix("d")), PASSAGES_OF_A_DOCUMENT)
    return json.dumps({"id": f"d{document}#{passage}", "contents": text}, ensure_ascii=False) + "\n"
