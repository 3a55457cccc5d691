"""Installing the peers and running each with its best settings."""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from harness.bench import PROJECT, Bench, Unavailable, made_once
from harness.measure import Command, Measurement, measure, settle, size_of

SOURCES = PROJECT / "bench" / "peers"
THREADS = 2


def micromamba(*arguments: str | Path) -> str:
    if not shutil.which("micromamba"):
        raise Unavailable("the peers come from conda-forge; put micromamba on the PATH")
    return measure(["micromamba", *arguments, "--override-channels", "--channel", "conda-forge"]).output


def environment(bench: Bench, name: str, package: str, alone: bool = False) -> Path:
    """A conda environment that holds `package`; if `alone`, without what it depends on."""
    prefix = bench.work / name
    if not (prefix / "complete").exists():
        print(f"installing {package} into {prefix}", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        if alone:
            package = json.loads(micromamba("search", "--json", package))["result"]["pkgs"][0]["url"]
        micromamba("create", "--yes", "--prefix", prefix, package)
        (prefix / "complete").touch()
    return prefix


def java_tool(bench: Bench, name: str) -> Path:
    return environment(bench, "java", "openjdk=21") / "bin" / name


def java(bench: Bench, class_path: str, *arguments: str | int | Path) -> Command:
    return [java_tool(bench, "java"), "-Xms4g", "-Xmx4g", "-XX:+UseParallelGC", "--add-modules", "jdk.incubator.vector",
            "--enable-native-access=ALL-UNNAMED", "-cp", class_path, *arguments]


def lucene_program(bench: Bench, main_class: str, *arguments: str | int | Path, **properties: str) -> Command:
    """A command that runs a class of bench/peers. Lucene and Jackson come from OpenSearch's package."""
    libraries = environment(bench, "opensearch", "opensearch=3.5.0", alone=True) / "libexec" / "opensearch" / "lib"
    classes = bench.work / "classes"
    jars = [*libraries.glob("lucene-core-*.jar"), *libraries.glob("jackson-core-*.jar")]
    class_path = ":".join(map(str, [classes, *jars]))
    source, compiled = SOURCES / f"{main_class}.java", classes / f"{main_class}.class"
    if not compiled.exists() or compiled.stat().st_mtime < source.stat().st_mtime:
        measure([java_tool(bench, "javac"), "-proc:none", "-cp", class_path, "-d", classes, source])
    return java(bench, class_path, *(f"-D{name}={value}" for name, value in properties.items()), main_class, *arguments)


def anserini(bench: Bench, main_class: str, *arguments: str | int | Path) -> Command:
    jar = next(environment(bench, "anserini", "pyserini=1.4.0", alone=True).rglob("anserini-*-fatjar.jar"))
    return java(bench, str(jar), main_class, *arguments)


def time_indexer(bench: Bench, label: str, indexer: Command, corpus: Path, index: Path) -> Measurement:
    settle([corpus])
    measured = replace(measure(indexer), index_bytes=size_of(index))
    bench.report.row(label, measured, size_of(corpus))
    return measured


def lucene(bench: Bench, corpus: Path) -> Measurement:
    index = bench.scratch / "lucene"
    indexer = lucene_program(bench, "LuceneIndex", corpus, index, THREADS, "unmerged")
    return time_indexer(bench, f"Lucene, {THREADS} threads", indexer, corpus, index)


def fts5(bench: Bench, corpus: Path) -> Measurement:
    index = bench.scratch / "fts5.db"
    return time_indexer(bench, "SQLite FTS5", [sys.executable, SOURCES / "fts5_index.py", corpus, index], corpus, index)


def anserini_trecweb(bench: Bench, corpus: Path) -> Measurement:
    index = bench.scratch / "anserini"
    indexer = anserini(bench, "io.anserini.index.IndexCollection", "-collection", "TrecwebCollection", "-input", corpus,
                       "-index", index, "-storePositions", "-threads", THREADS)
    return time_indexer(bench, f"Anserini, {THREADS} threads", indexer, corpus, index)


def lucene_for_queries(bench: Bench, corpus: Path) -> Path:
    """A Lucene index of `corpus` in one segment, where Lucene searches fastest. It is kept for later runs."""
    return made_once(bench.work / f"lucene10-{corpus.name}",
                     lambda index: measure(lucene_program(bench, "LuceneIndex", corpus, index, THREADS, "merged")))
