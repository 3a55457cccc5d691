"""Living in a Python process: signals, threads, forks, other modules, and its end."""

import multiprocessing
import os
import pickle
import signal
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import mpindex
import pytest
from mpindex import Index
from support import bytes_of, program, python, records

RECORDS = records()


def endless_records() -> Iterator[dict[str, Any]]:
    for number in range(sys.maxsize):
        yield {"id": number, "text": RECORDS[number % len(RECORDS)]["text"]}


def interrupt(call: Callable[[], object]) -> None:
    """The timer's thread can run only if the call has released the GIL."""
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            call()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, earlier)


def test_importing_starts_no_mpi_and_needs_no_other_package(index: Index) -> None:
    assert python("""
        import ctypes, sys, mpindex
        mpindex.Index(sys.argv[1]).run({"1": "fox"}).to_dict()
        started = ctypes.c_int(7)
        ctypes.CDLL("libmpi.so.40").MPI_Initialized(ctypes.byref(started))
        print(started.value, {"numpy", "pandas", "mpi4py", "tqdm"} & sys.modules.keys())
    """, index) == "0 set()\n"
    assert mpindex.__version__ in program("--version")


@pytest.mark.skipif(not sys.executable.startswith("/usr/bin/"), reason="an environment has its own C++ runtime")
def test_the_systems_own_runtime_will_do(index: Index, monkeypatch: pytest.MonkeyPatch) -> None:
    # It may be older than the compiler's, which the loader would otherwise find here.
    monkeypatch.setenv("LD_LIBRARY_PATH", f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}")
    assert python("import sys, mpindex; print(len(mpindex.Index(sys.argv[1])))", index) == f"{len(RECORDS)}\n"


def test_ctrl_c_ends_an_endless_build_and_leaves_the_index(tmp_path: Path) -> None:
    index = mpindex.build(RECORDS, tmp_path)
    before = bytes_of(index)
    interrupt(lambda: mpindex.build(endless_records(), tmp_path, overwrite=True))
    interrupt(lambda: index.add(endless_records()))
    assert before.items() <= bytes_of(index).items()
    assert index.add([{"id": "new", "text": "fox"}]).documents == len(RECORDS) + 1
    index.verify()


def test_ctrl_c_ends_calls_that_wait_for_a_pipe(index: Index, tmp_path: Path) -> None:
    reader, writer = os.pipe()
    os.write(writer, b'{"id": "a", "text": "fox"}\n')
    interrupt(lambda: mpindex.build(f"/dev/fd/{reader}", tmp_path, format="jsonl"))
    interrupt(lambda: index.run(f"/dev/fd/{reader}"))
    interrupt(lambda: mpindex.evaluate({"1": {"a": 1}}, f"/dev/fd/{reader}"))
    os.close(writer)
    os.close(reader)


@pytest.mark.parametrize("threads", [1, 3])
def test_ctrl_c_ends_a_batch(index: Index, threads: int) -> None:
    # Python would raise after the call in any case, so the progress must show that it was cut short.
    topics = dict.fromkeys(range(100_000), "r* d* f* fox~2 red~2")
    seen: list[mpindex.Progress] = []

    def press_ctrl_c(now: mpindex.Progress) -> None:
        seen.append(now)
        signal.pthread_kill(threading.get_ident(), signal.SIGINT)

    interrupt(lambda: index.run(topics, 1, syntax=True, threads=threads, progress=press_ctrl_c))
    assert all(now.stage == "searching" and now.done < now.total == len(topics) for now in seen)


def test_progress_is_heard_and_shown(tmp_path: Path, capsys: pytest.CaptureFixture[str],
                                     monkeypatch: pytest.MonkeyPatch) -> None:
    def until(is_over: Callable[[], object]) -> Iterator[dict[str, Any]]:
        for record in endless_records():
            yield record
            if record["id"] % 1000 == 0 and is_over():
                return

    seen: list[mpindex.Progress] = []
    mpindex.build(until(lambda: any(now.documents for now in seen)), tmp_path / "heard", progress=seen.append)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr("mpindex._progress._QUIET_SECONDS", 0)
    mpindex.build(until(lambda: "reading" in capsys.readouterr().err), tmp_path / "shown")


def test_threads_share_an_index(index: Index) -> None:
    queries = [record["title"] for record in RECORDS]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(index.search, queries)) == list(map(index.search, queries))


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_worker_processes_get_an_index_and_give_back_hits(index: Index, method: str) -> None:
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert pool.submit(index.search, "fox").result() == index.search("fox")
        assert pool.submit(index.run, {"1": "fox"}).result() == index.run({"1": "fox"})
        assert isinstance(pool.submit(index.search, "(").exception(), mpindex.QueryError)


def test_an_index_is_found_from_another_working_folder(index: Index, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(index.path.parent)
    opened = Index(index.path.name)
    monkeypatch.chdir("/")
    assert pickle.loads(pickle.dumps(opened)).search("fox") == opened.search("fox") == index.search("fox")


def test_a_fork_during_a_build_or_a_walk_holds_nothing_up(tmp_path: Path) -> None:
    assert python("""
        import multiprocessing, os, sys, mpindex
        pools = []
        def documents():
            yield from ({"id": f"{number:0200}", "text": "fox"} for number in range(5000))
            pools.append(multiprocessing.get_context("fork").Pool(1))
        index = mpindex.build(documents(), sys.argv[1])
        index.add([{"id": "late", "text": "fox"}])
        pools[0].terminate()
        matches = index.match("fox")
        if os.fork() == 0:
            try:
                list(matches)
            except mpindex.Error:
                del matches
                sys.exit(index.count("fox") % 100)
        print(os.waitstatus_to_exitcode(os.wait()[1]), len(list(matches)))
    """, tmp_path) == "1 5001\n"


def test_the_interpreter_ends_while_a_daemon_searches(index: Index) -> None:
    assert python("""
        import sys, threading, mpindex
        index = mpindex.Index(sys.argv[1])
        started = threading.Event()
        def search():
            while index.search("r* fox~2"):
                started.set()
        for _ in range(3):
            threading.Thread(target=search, daemon=True).start()
        started.wait()
        unfinished = index.terms()
    """, index) == ""


def test_a_file_that_is_cut_while_it_is_mapped_raises(tmp_path: Path) -> None:
    index = mpindex.build(records(3000), tmp_path, store=True)
    assert index.search("fox")
    for segment in tmp_path.glob("slice-*/*"):
        os.truncate(segment, 0)
    calls: list[Callable[[], object]] = [lambda: index.search("fox"), index.terms, lambda: index.text("d1"),
                                         index.verify]
    for call in calls:
        with pytest.raises(mpindex.CorruptFile):
            call()


def test_ctrl_c_ends_the_overlap_of_one_long_text(tmp_path: Path) -> None:
    # Each place of the text lines up with each of the document, which would take hours.
    text = "fox " * 1_000_000
    index = mpindex.build([{"id": "a", "text": text}], tmp_path)
    interrupt(lambda: index.overlap(text))
    interrupt(lambda: index.overlaps([text]))


def test_a_source_may_change_the_working_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    def wandering() -> Iterator[dict[str, Any]]:
        yield RECORDS[0]
        os.chdir(tmp_path / "elsewhere")
        yield RECORDS[1]

    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path)
    index = mpindex.build(wandering(), "index")
    assert (index.path, len(index)) == (tmp_path / "index", 2)
