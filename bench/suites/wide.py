"""Every command, format, container and option at three sizes, each beside a reference from the same run."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from harness import corpora, peers, product
from harness.bench import Bench, Case, made_once
from harness.measure import Command, Measurement, files_in, measure, median_run, settle, size_of
from wide import inputs, results, texts

ENOUGH_SECONDS = 0.1  # a command that takes longer runs once
TOO_SLOW_SECONDS = 3  # a row that takes longer goes on to no larger size


@dataclass(frozen=True)
class Row:
    """In `line`, @NAME is an input, or is named in OUTPUTS or FILES. OUT is a new path, and COPY one that starts
    as a copy of `changes`. `<` gives the next word to standard input.
    """
    line: str
    text: str = "jsonl"  # the input whose bytes measure the work; if empty, all that the line names
    ranks: int = 0
    changes: str = ""
    fts5: bool = False
    program: str = "mpindex"


def build(text: str, options: str = "", fts5: bool = False) -> Row:
    return Row(f"build @{text} -o OUT {options}", text, ranks=2, fts5=fts5)


FIELDS = "--field title,text --keyword url,language --number score --date date"
WEIGHTS = "--field-weights title=2,text=1"

# How to make each index, or other output that a row reads; each starts as a copy of the second item.
OUTPUTS = {
    "index": ("build @jsonl -o OUT", ""),
    "stored": ("build @jsonl -o OUT --store", ""),
    "sliced": ("build @jsonl -o OUT --slice-size 1M", ""),
    "added": ("build @tenth -o OUT", ""),
    "deleted": ("delete COPY --ids @ids", "index"),
    "log-index": ("build @log -o OUT --format lines", ""),
    "titles-index": ("build @titles -o OUT", ""),
    "fields-index": (f"build @records -o OUT {FIELDS} --store-records", ""),
    "vectors-index": ("build @vectors -o OUT --vector-field vector --scale 100", ""),
    "passages-index": ("build @passages -o OUT", ""),
    "ciff": ("export @index --to ciff -o OUT", ""),
    "first-run": ("run @index @queries -k 100 -o OUT", ""),
}
FILES: dict[str, Callable[[Bench, str], Path]] = {
    "ids": inputs.ids, "relevant": inputs.first_documents_judged,
    **{form: partial(inputs.queries, form) for form in inputs.QUERY_FORMS},
    **{name: partial(inputs.judged_run, name) for name in ("run", "rerun", "qrels")},
}

BUILDS = {
    **{name: build(name, fts5=True) for name in ("jsonl", "tsv", "long", "titles", *texts.SCRIPTS)},
    **{name: build(name) for name in """files json-array json-escapes csv trec trecweb warc wet html parquet gzip zstd
                                        bzip2 xz compress tar tar-gz zip one-document code""".split()},
    "lines": build("lines", "--format lines"),
    "stdin": Row("build - -o OUT --format jsonl < @jsonl", ranks=2),
    "alone": Row("build @jsonl -o OUT"),
    "latin1": build("latin1", "--encoding latin1"),
    **{name: build("jsonl", f"--analyzer {name}") for name in ("english", "whitespace", "simple")},
    "snowball": build("accents", "--stemmer german"),
    **{name: build("jsonl", f"--postings {name}") for name in ("freqs", "docs")},
    "store": build("jsonl", "--store"),
    "slices": build("jsonl", "--slice-size 1M"),
    "code-simple": build("code", "--analyzer simple"),
    "log": build("log", "--format lines"),
    "log-simple": build("log", "--format lines --analyzer simple"),
    "fields": build("records", FIELDS),
    "fields-csv": build("records-csv", FIELDS),
    "fields-xml": build("xml", f"--record-tag item {FIELDS}"),
    "fields-wet": build("wet", "--field text --keyword url --date date"),
    "store-records": build("records", "--store-records"),
    "joined-ids": build("records", "--id-field language,id"),
    "no-ids": build("records", "--id-field none"),
    "vectors": build("vectors", "--vector-field vector --scale 100"),
    "xml": build("xml", "--record-tag item --text-field title,text"),
    **{name: build(name) for name in ("mediawiki", "pubmed")},
    **{f"language-{code}": build(text, f"--language {code}") for code, text in (("de", "accents"), ("ja", "japanese"))},
}
LIBRARY_BUILDS = ("jsonl", "files", "gzip", "fields", "store-records", "vectors", "xml", "language-de")
# These run through the library too.
COMMANDS = {
    "add": Row("add COPY @tenth", "tenth", ranks=2, changes="index"),
    "delete": Row("delete COPY --ids @ids", changes="index"),
    "compact": Row("compact COPY", ranks=2, changes="deleted"),
    "merge": Row("merge @index @added -o OUT", ranks=2),
    "search": Row("search @index --queries @queries"),
    "count": Row("count @index --queries @queries"),
    "run": Row("run @index @queries -o OUT"),
    "eval": Row("eval @qrels @run", ""),
    "postings": Row("postings @index the"),
    "terms": Row("terms @index"),
    "get": Row("get @stored --ids @ids"),
    "stats": Row("stats @index"),
    "analyze": Row("analyze - < @quarter", "quarter"),
    "report": Row("report @index -o OUT"),
    "verify": Row("verify @index", ranks=2),
    **{f"export-{form}": Row(f"export @index --to {form} -o OUT") for form in ("hadoop", "ciff", "pisa")},
    "import": Row("import @ciff -o OUT"),
    **{f"search-{form}": Row(f"search @index --queries @{form}")
       for form in ("wildcards", "suffixes", "fuzzy", "expressions")},
    **{f"search-{form}": Row(f"search @fields-index --queries @{form}") for form in ("fielded", "ranges")},
    "search-filter": Row("search @fields-index --queries @queries --filter language:de"),
    "search-weights": Row(f"search @fields-index --queries @queries {WEIGHTS}"),
    "search-bm25f": Row(f"search @fields-index --queries @queries {WEIGHTS} --model bm25f"),
    "search-impact": Row("search @vectors-index --queries @queries"),
    "search-pretokenized": Row("search @index --queries @queries --pretokenized"),
    "search-explain": Row("search @index --queries @queries --explain"),
    "count-exact": Row("count @stored --queries @strings --exact"),
    "count-by": Row("count @fields-index --queries @queries --by language"),
    **{f"count-by-{field}": Row(f"count @fields-index the --by {field}") for field in ("url", "date")},
    "match": Row("match @index the"),
    "match-json": Row("match @fields-index the --json"),
    "match-records": Row("match @fields-index the --records"),
    "match-corpus": Row("match @index the --records --corpus @jsonl"),
    "delete-query": Row("delete COPY --query device", changes="index"),
    "overlap": Row("overlap @stored @copies --min-words 5"),
    "get-record": Row("get @fields-index --ids @ids --record"),
    "get-vector": Row("get @stored --ids @ids --vector"),
    "get-weights": Row("get @vectors-index d0 d1 d2 --vector"),
    **{f"run-{method}": Row(f"run @stored @queries -o OUT --feedback {method}") for method in ("rm3", "rocchio")},
    "run-syntax": Row("run @fields-index @fielded -o OUT --syntax"),
    "run-rescore": Row("run @index @queries -o OUT --rescore @first-run"),
    "run-exclude": Row("run @index @queries -o OUT --exclude @relevant"),
    "run-max-passage": Row("run @passages-index @queries -o OUT --max-passage '#'"),
    "fuse": Row("fuse @run @rerun -o OUT", ""),
    "fuse-weights": Row("fuse @run @rerun -o OUT --weights 0.3,0.7", ""),
    "eval-table": Row("eval @qrels @run @rerun", ""),
}
PROGRAM_ONLY = {
    "search-prefix": Row("search @index s*"),
    "search-snippets": Row("search @stored --queries @queries --snippets"),
    "count-phrase": Row("count @index --queries @queries --phrase"),
    "get-source": Row("get @index --ids @ids --source"),
    "compact-slices": Row("compact COPY", ranks=2, changes="sliced"),
    "search-slices": Row("search @sliced --queries @queries"),
    "terms-slices": Row("terms @sliced"),
    "export-slices": Row("export @sliced --to ciff -o OUT"),
    "stats-log": Row("stats @log-index", "log"),
    "run-json": Row("run @stored @queries -o OUT -k 10 --json --text"),
    "search-titles": Row("search @titles-index --queries @queries", "titles"),
}


def through_library(row: Row) -> Row:
    return replace(row, fts5=False, program="bench_library")


ROWS = {
    **{f"build-{name}": row for name, row in BUILDS.items()},
    **{f"build-{name}-library": through_library(BUILDS[name]) for name in LIBRARY_BUILDS},
    **COMMANDS,
    **{f"{name}-library": through_library(row) for name, row in COMMANDS.items()},
    **PROGRAM_ONLY,
}


class Job:
    """A row at one size, with everything that it reads made ready. It writes in `folder`."""

    def __init__(self, bench: Bench, row: Row, size: str, folder: Path) -> None:
        self.folder = folder
        self.start_from = path_of(bench, row.changes, size) if row.changes else None
        self.reads: list[Path] = []
        words: list[str | Path] = []
        for word in shlex.split(row.line):
            if word.startswith("@"):
                self.reads.append(path_of(bench, word[1:], size))
                words.append(self.reads[-1])
            else:
                words.append(folder / "out" if word in ("OUT", "COPY") else word)
        self.stdin = None
        if "<" in words:
            self.stdin, words = files_in(self.reads[-1])[0], words[:-2]
        self.command = product.command(bench, row.ranks, *words, program=row.program)

    def run(self) -> Measurement:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        if self.start_from:
            shutil.copytree(self.start_from, self.folder / "out")
        os.sync()
        return measure(self.command, stdin=self.stdin, stdout=self.folder / "printed")


def path_of(bench: Bench, name: str, size: str) -> Path:
    if name in OUTPUTS:
        line, changes = OUTPUTS[name]
        return made_once(bench.shared / f"{name}-{size}",
                         lambda folder: Job(bench, Row(line, changes=changes), size, folder).run()) / "out"
    return FILES[name](bench, size) if name in FILES else inputs.folder_of(bench, name, size)


def timed(bench: Bench, run: Callable[[], Measurement]) -> Measurement:
    first = run()
    return first if first.wall > ENOUGH_SECONDS or bench.repeat == 1 else median_run(bench.repeat, run)


@cache
def start_up(bench: Bench, ranks: int) -> float:
    """What it takes to start and end so many ranks; a process alone is charged for all of its time."""
    word = bench.shared / "word.txt"
    word.write_text("word\n")
    builder = product.command(bench, ranks, "build", word, "-o", bench.shared / "word")
    return median_run(5, lambda: product.write_index(builder, bench.shared / "word")).wall if ranks else 0


@cache
def headline(bench: Bench, ranks: int) -> tuple[float, bool]:
    """Bytes of `docs` a second, start-up aside, and whether that build was disturbed."""
    docs = corpora.corpus(bench, "docs")
    built = product.build(bench, "headline: docs", [docs], ranks=ranks, once=not ranks)
    return size_of(docs) / (built.wall - start_up(bench, ranks)), built.disturbed


def read_all(paths: list[Path], reader: str = "cat") -> Command:
    return ["sh", "-c", f'find "$@" -type f -exec {reader} {{}} + >/dev/null', "sh", *paths]


@cache
def input_floor(bench: Bench, name: str, size: str) -> float:
    reader = read_all([inputs.folder_of(bench, name, size)], inputs.unpacker(name))
    return timed(bench, lambda: measure(reader)).wall


def fts5_seconds(bench: Bench, folder: Path) -> float:
    return measure([sys.executable, peers.SOURCES / "fts5_index.py", folder, bench.scratch / "fts5.db"]).wall


def time_row(name: str, bench: Bench) -> None:
    row = ROWS[name]
    for size in bench.sizes:
        job = Job(bench, row, size, bench.scratch / "job")
        (speed, disturbed), starting = headline(bench, row.ranks), start_up(bench, row.ranks)
        settle(job.reads)
        measured = timed(bench, job.run)
        if name.startswith("build-"):
            floor = input_floor(bench, row.text, size)
        else:
            floor = timed(bench, partial(measure, read_all([*job.reads, job.folder]))).wall
        text_bytes = inputs.unpacked_bytes(bench, row.text, size) if row.text else size_of(*job.reads)
        result = results.Result(name, size, text_bytes, measured.wall, starting, measured.cpu, measured.peak_bytes,
                                text_bytes / speed, floor,
                                fts5_seconds(bench, job.reads[0]) if row.fts5 and size == "usual" else 0,
                                int(disturbed or measured.disturbed))
        bench.report.row(size, measured, text_bytes)
        results.update(bench.results, [result])
        if result.net > TOO_SLOW_SECONDS:
            break


CASES: dict[str, Case] = {name: partial(time_row, name) for name in ROWS}
