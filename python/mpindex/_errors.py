"""The exceptions and warnings that the library's errors and notices become."""

import inspect
import warnings


class Error(Exception):
    """Any failure of mpindex. Its message names options as the command line does: --text-field is `text_field`."""


class UsageError(Error, ValueError):
    """An argument that cannot be right, whatever the files hold."""


class QueryError(UsageError):
    """A query that is malformed or over a limit. The message shows the place."""


class IoError(Error, OSError):
    """The system refused to open, read or write a file."""


class CorruptFile(Error):
    """A file of an index is damaged."""


class Notice(UserWarning):
    """What a command would say on standard error, such as that records were skipped."""


def notify(notice: str) -> None:
    """Warn at the caller's own line."""
    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(notice, Notice, stacklevel=level)
