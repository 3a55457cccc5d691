"""The examples of the README and the manual."""

import doctest
from pathlib import Path

import mpindex
import pytest
from support import examples_in, python


def test_the_manuals_sessions_print_what_it_shows(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    session = doctest.DocTestParser().get_doctest("\n".join(examples_in("docs/python.md", "pycon")), {}, "", None, None)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(session)
    assert results.attempted and not results.failed


def test_the_readmes_lines_find_their_document(tmp_path: Path) -> None:
    [script] = examples_in("README.md")
    assert python(script, folder=tmp_path).split()[::2] == ["a"]


def test_all_that_is_public_has_a_docstring() -> None:
    public = [getattr(mpindex, name) for name in mpindex.__all__]
    methods = [member for owner in (mpindex.Index, mpindex.Run) for name, member in vars(owner).items()
               if callable(member) and not name.startswith("_")]
    assert [each for each in public + methods if not each.__doc__] == []
