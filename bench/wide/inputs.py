"""The files that the wide suite reads: texts in each format and container, at three sizes, made once."""

import csv
import json
import random
import re
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from harness import corpora
from harness.bench import Bench, made_once
from harness.measure import size_of
from wide import records, texts

SIZES = {"tiny": 20_000, "usual": 20_000_000, "tenfold": 200_000_000}
QUERIES = 1000
PATTERNS = 100
RUN_DEPTH = 1000

Documents = Iterator[tuple[str, str]]  # id, text
Writer = Callable[[Documents, Path], None]


def one_file(name: str, record: Callable[[str, str], str], encoding: str = "utf-8", root: str = "") -> Writer:
    def write(documents: Documents, folder: Path) -> None:
        with (folder / name).open("w", encoding=encoding, errors="replace", newline="") as file:
            file.write(root and f"<{root}>\n")
            file.writelines(record(*document) for document in documents)
            file.write(root and f"</{root}>\n")

    return write


def file_each(suffix: str) -> Writer:
    def write(documents: Documents, folder: Path) -> None:
        for number, (name, text) in enumerate(documents):
            if number % 1000 == 0:
                (part := folder / f"{number // 1000:03}").mkdir()
            (part / f"{name}{suffix}").write_text(text, encoding="utf-8")

    return write


def json_line(name: str, text: str, escape: bool = False) -> str:
    return json.dumps({"id": name, "contents": text}, ensure_ascii=escape) + "\n"


def flat(text: str) -> str:
    return text.replace("\n", " ").replace("\t", " ")


def trec_record(name: str, text: str) -> str:
    return f"<DOC>\n<DOCNO>{name}</DOCNO>\n<TEXT>\n{text.replace('<', '&lt;')}\n</TEXT>\n</DOC>\n"


HTTP_HEADER = "HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n"


def trecweb_record(name: str, page: str) -> str:
    return (f"<DOC>\n<DOCNO>{name}</DOCNO>\n<DOCHDR>\nhttp://example.org/{name}\n{HTTP_HEADER}</DOCHDR>\n"
            f"{page}\n</DOC>\n")


def warc_record(kind: str, content_type: str, header: str, name: str, text: str) -> str:
    return (f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:{name}>\r\nWARC-Date: 2024-03-01T00:00:00Z\r\n"
            f"WARC-Target-URI: http://example.org/{name}\r\nContent-Type: {content_type}\r\n"
            f"Content-Length: {len(header) + len(text.encode())}\r\n\r\n{header}{text}\r\n\r\n")


def json_array(documents: Documents, folder: Path) -> None:
    with (folder / "all.json").open("w", encoding="utf-8") as file:
        file.writelines(("," if number else "[") + json_line(*document) for number, document in enumerate(documents))
        file.write("]\n")


def csv_table(documents: Documents, folder: Path) -> None:
    with (folder / "all.csv").open("w", encoding="utf-8", newline="") as file:
        file.write("id,text\r\n")
        csv.writer(file).writerows(documents)


JSONL = one_file("all.jsonl", json_line)
TSV = one_file("all.tsv", lambda name, text: f"{name}\t{flat(text)}\n")
LINES = one_file("all.txt", lambda _, text: f"{flat(text)}\n")


@dataclass(frozen=True)
class Plain:
    text: texts.Text
    write: Writer = JSONL
    scale: float = 1
    id_prefix: str = "d"


@dataclass(frozen=True)
class Packed:
    source: str
    name: str
    pack: str  # a shell command that runs in the source's folder and writes to standard output
    unpack: str  # the same, given the packed file


INPUTS: dict[str, Plain | Packed] = {
    "jsonl": Plain(texts.prose),
    "quarter": Plain(texts.prose, scale=0.25),
    "tenth": Plain(texts.prose, scale=0.1, id_prefix="new"),
    "files": Plain(texts.prose, file_each(".txt")),
    "lines": Plain(texts.prose, LINES),
    "json-array": Plain(texts.prose, json_array),
    "tsv": Plain(texts.prose, TSV),
    "csv": Plain(texts.prose, csv_table),
    "trec": Plain(texts.prose, one_file("all.trec", trec_record)),
    "wet": Plain(texts.prose, one_file("all.wet", partial(warc_record, "conversion", "text/plain", ""))),
    "trecweb": Plain(texts.pages, one_file("all.trecweb", trecweb_record)),
    "warc": Plain(texts.pages, one_file("all.warc", partial(warc_record, "response",
                                                            "application/http; msgtype=response", HTTP_HEADER))),
    "html": Plain(texts.pages, file_each(".html")),
    "records": Plain(texts.prose, one_file("all.jsonl", records.json_line)),
    "records-csv": Plain(texts.prose, records.csv_table),
    "xml": Plain(texts.prose, one_file("all.xml", records.xml_item, root="items")),
    "mediawiki": Plain(texts.prose, one_file("all.xml", records.wiki_page, root="mediawiki")),
    "pubmed": Plain(texts.prose, one_file("all.xml", records.pubmed_article, root="PubmedArticleSet")),
    "vectors": Plain(texts.prose, one_file("all.jsonl", records.vector_line)),
    "passages": Plain(texts.prose, one_file("all.jsonl", records.passage_line)),
    "gzip": Packed("jsonl", "all.jsonl.gz", "gzip -1c *", "gzip -dc"),
    "zstd": Packed("jsonl", "all.jsonl.zst", "zstd -1c *", "zstd -dc"),
    "bzip2": Packed("quarter", "all.jsonl.bz2", "bzip2 -1c *", "bzip2 -dc"),
    "xz": Packed("quarter", "all.jsonl.xz", "xz -0c -T1 *", "xz -dc"),
    "compress": Packed("trec", "all.trec.Z", "compress -c *", "gzip -dc"),
    "tar": Packed("files", "all.tar", "tar -c --sort=name *", "tar -xOf"),
    "tar-gz": Packed("files", "all.tar.gz", "tar -c --sort=name * | gzip -1", "tar -xzOf"),
    "zip": Packed("files", "all.zip", "zip -1qr - *", "unzip -p"),
    "long": Plain(texts.long_documents),
    "one-document": Plain(texts.prose, LINES, scale=0.5),
    "titles": Plain(texts.titles, TSV),
    "log": Plain(texts.generated_log, LINES),
    "code": Plain(texts.code, file_each(".c")),
    **{name: Plain(partial(texts.script, name)) for name in texts.SCRIPTS},
    "json-escapes": Plain(partial(texts.script, "japanese"), one_file("all.jsonl", partial(json_line, escape=True)),
                          scale=0.5),
    "latin1": Plain(partial(texts.script, "accents"), one_file("all.jsonl", json_line, "latin-1")),
}


def first_documents(bench: Bench, plain: Plain, size: str) -> Documents:
    left = int(SIZES[size] * plain.scale)
    for number, text in enumerate(plain.text(bench)):
        yield f"{plain.id_prefix}{number}", text[:left]
        left -= len(text.encode())
        if left <= 0:
            return


def made(bench: Bench, name: str, size: str, make: Callable[[Path], object]) -> Path:
    return made_once(bench.work / "wide" / f"{name}-{size}", make)


def folder_of(bench: Bench, name: str, size: str) -> Path:
    if name == "parquet":
        return corpora.as_parquet(bench, folder_of(bench, "jsonl", size), bench.work / "wide" / f"parquet-{size}")
    form = INPUTS[name]

    def make(folder: Path) -> None:
        if isinstance(form, Plain):
            form.write(first_documents(bench, form, size), folder)
        else:
            with (folder / form.name).open("wb") as output:
                subprocess.run(form.pack, shell=True, cwd=folder_of(bench, form.source, size), stdout=output,
                               check=True)

    return made(bench, name, size, make)


def unpacked_bytes(bench: Bench, name: str, size: str) -> int:
    form = INPUTS.get(name)
    source = "jsonl" if name == "parquet" else form.source if isinstance(form, Packed) else name
    return size_of(folder_of(bench, source, size))


def unpacker(name: str) -> str:
    form = INPUTS.get(name)
    return form.unpack if isinstance(form, Packed) else "cat"


def ids(bench: Bench, size: str) -> Path:
    """The id of every tenth document of `jsonl`."""
    def write(folder: Path) -> None:
        documents = islice(first_documents(bench, Plain(texts.prose), size), 0, None, 10)
        (folder / "ids.txt").write_text("".join(f"{name}\n" for name, _ in documents))

    return made(bench, "ids", size, write) / "ids.txt"


def long_word(words: list[str]) -> str:
    return max(words[:20], key=len)


# How many queries of each form there are, and how one is made of the words from the middle of a document.
QUERY_FORMS: dict[str, tuple[int, Callable[[list[str], int], str]]] = {
    "queries": (QUERIES, lambda words, number: " ".join(words[:1 + number % 4])),
    "copies": (QUERIES, lambda words, _: " ".join(words[:50])),
    "strings": (QUERIES, lambda words, _: " ".join(words[:4])),
    "fielded": (QUERIES, lambda words, _: f'title:{words[0]} text:"{words[1]} {words[2]}" {words[3]}'),
    "ranges": (QUERIES, lambda words, number: f"+{words[0]} +date:[{2015 + number % 10} TO 2024-06] +score:>=0.5"),
    "wildcards": (PATTERNS, lambda words, _: f"{long_word(words)[0]}*{long_word(words)[-2:]}"),
    "suffixes": (PATTERNS, lambda words, _: f"*{long_word(words)[-4:]}"),
    "fuzzy": (PATTERNS, lambda words, number: f"{long_word(words)}~{1 + number % 2}"),
    "expressions": (PATTERNS, lambda words, _: f"/{long_word(words)[0]}[a-z]+{long_word(words)[-2:]}s?/"),
}


def queries(form: str, bench: Bench, _: str) -> Path:
    """The same at every size."""
    count, query = QUERY_FORMS[form]

    def write(folder: Path) -> None:
        documents = (re.findall(r"\b[a-z]{2,}\b", text) for text in texts.prose(bench))
        with (folder / "queries.tsv").open("w") as file:
            for number, words in enumerate(islice((words for words in documents if len(words) > 200), count)):
                print(f"{number}\t{query(words[len(words) // 2:], number)}", file=file)

    return made(bench, form, "all", write) / "queries.tsv"


def first_documents_judged(bench: Bench, _: str) -> Path:
    """Judgments that call the first ten documents relevant to every query."""
    def write(folder: Path) -> None:
        (folder / "qrels").write_text("".join(f"{topic} 0 d{n} 1\n" for topic in range(QUERIES) for n in range(10)))

    return made(bench, "relevant", "all", write) / "qrels"


def judged_run(name: str, bench: Bench, size: str) -> Path:
    """A generated `run` of about half the size's bytes, a `rerun` in another order, and `qrels` for a tenth."""
    def lines(topic: int, ranking: list[int]) -> Iterator[str]:
        return (f"{topic} Q0 d{number} {rank} {30 - rank / 50:.6f} wide\n" for rank, number in enumerate(ranking, 1))

    def write(folder: Path) -> None:
        generator = random.Random(0)
        with ((folder / "run").open("w") as run, (folder / "rerun").open("w") as rerun,
              (folder / "qrels").open("w") as qrels):
            for topic in range(1 + SIZES[size] // (70 * RUN_DEPTH)):
                ranking = generator.sample(range(10**7), RUN_DEPTH)
                run.writelines(lines(topic, ranking))
                rerun.writelines(lines(topic, sorted(ranking)))
                qrels.writelines(f"{topic} 0 d{document} {document % 3}\n" for document in ranking[::10])

    return made(bench, "runs", size, write) / name
