"""Building with --language, against Anserini's -language, on Debian's translations into each."""

from functools import partial
from pathlib import Path

from harness import debian_text, peers, product
from harness.bench import Bench, Case, made_once
from harness.debian_text import LANGUAGES, Language

ARABIC = "[\u0600-\u06ff]"


def in_latin_letters(code: str) -> Language:
    return Language(r"[^\W\d_]", f"libreoffice-help-{code}", 0.6)


# The languages that both have, and in which Debian has text.
TEXTS = {
    "ar": Language(ARABIC, "libreoffice-l10n-ar"),
    "fa": Language(ARABIC, "libreoffice-l10n-fa"),
    "hi": Language("[\u0900-\u097f]", "libreoffice-help-hi libreoffice-l10n-hi"),
    "ja": Language("[\u3040-\u30ff\u4e00-\u9fff]", "libreoffice-help-ja libreoffice-l10n-ja manpages-ja"),
    "ko": Language("[\uac00-\ud7a3]", "libreoffice-help-ko libreoffice-l10n-ko"),
    "ru": LANGUAGES["russian"],
    "th": Language("[\u0e00-\u0e7f]", "libreoffice-l10n-th"),
    "uk": Language("[\u0400-\u04ff]", "libreoffice-l10n-uk manpages-uk"),
    "zh": LANGUAGES["chinese"],
    **{code: in_latin_letters(code) for code in "da de es fi fr hu id it nl pt sv tr".split()},
}


def corpus_in(bench: Bench, code: str) -> Path:
    size = round(debian_text.CORPUS_BYTES * bench.fraction)
    return made_once(bench.work / f"language-{code}-{bench.fraction:g}",
                     lambda folder: debian_text.write_corpus(TEXTS[code], bench.work / "debs", folder, size))


def against_anserini(code: str, bench: Bench) -> None:
    corpus, index = corpus_in(bench, code), bench.scratch / "anserini"
    ours = product.build(bench, f"mpindex --language {code}", [corpus], "--language", code)
    indexer = peers.anserini(bench, "io.anserini.index.IndexCollection", "-collection", "JsonCollection", "-input",
                             corpus, "-index", index, "-language", code, "-storePositions", "-threads", peers.THREADS)
    theirs = peers.time_indexer(bench, f"Anserini, {peers.THREADS} threads", indexer, corpus, index)
    bench.report.at_least("speed over Anserini's", theirs.wall / ours.wall, 5)


CASES: dict[str, Case] = {code: partial(against_anserini, code) for code in sorted(TEXTS)}
