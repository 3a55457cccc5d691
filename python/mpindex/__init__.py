"""Build inverted indexes on every core, search them and evaluate the results.

    index = mpindex.build([{"id": "a", "text": "The red fox"}], "index", analyzer="english")
    index.search("foxes")

Options have the command line's names, with underscores, and lists where it has commas.
"""

from . import _core
from ._building import build, dry_run, import_ciff, merge
from ._errors import CorruptFile, Error, IoError, Notice, QueryError, UsageError
from ._evaluation import ComparedValue, Comparison, compare, evaluate, evaluate_topics, fuse, read_qrels, read_topics
from ._index import Index, analyze
from ._progress import Progress
from ._results import Hit, Hits, Origin, Overlap, Posting, ScorePart, Span, Summary, TermCounts
from ._run import Run, RunArrays

__version__: str = _core.version

__all__ = [
    "ComparedValue", "Comparison", "CorruptFile", "Error", "Hit", "Hits", "Index", "IoError", "Notice", "Origin",
    "Overlap", "Posting", "Progress", "QueryError", "Run", "RunArrays", "ScorePart", "Span", "Summary", "TermCounts",
    "UsageError", "analyze", "build", "compare", "dry_run", "evaluate", "evaluate_topics", "fuse", "import_ciff",
    "merge", "read_qrels", "read_topics",
]

# Tracebacks, help() and pickles then use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
