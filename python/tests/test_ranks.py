"""Calls that the ranks of an mpi4py communicator share."""

import json
import sys
from pathlib import Path
from typing import Any

import mpindex
import pytest
from support import FIELDS, bytes_of, examples_in, output_of, records

pytest.importorskip("mpi4py")

SCRIPT = """
import json, sys
from mpi4py import MPI
import mpindex

world = MPI.COMM_WORLD
corpus, fields = sys.argv[1], json.loads(sys.argv[2])

def failure_of(call):
    try:
        call()
    except Exception as error:
        return type(error).__name__

def failing(count):
    yield from [{"id": "a", "text": "fox"}] * count
    raise ZeroDivisionError

index = mpindex.build(corpus, "files", store_records=True, comm=world, **fields)
drawn = mpindex.build(map(json.loads, open(corpus)), "records", comm=world)
drawn.add([{"id": "new", "text": "fox"}] if world.rank == 0 else None, comm=world)
drawn.compact(comm=world)
drawn.verify(comm=world)
answers = {
    "documents": [len(drawn), drawn.summary.documents],
    "run": index.run({"1": "red fox", "2": "rare7"}, 5, feedback="rm3", comm=world).to_dict(),
    "covered": index.overlaps({"1": index.text("d3")}, min_words=2, comm=world)["1"].covered,
    "alone": len(mpindex.build(corpus, f"own-{world.rank}", comm=MPI.COMM_SELF)),
    "failures": [failure_of(lambda: mpindex.build("absent", "none", comm=world)),
                 failure_of(lambda: mpindex.build(failing(1), "none", comm=world)),
                 failure_of(lambda: mpindex.build(failing(0) if world.rank == 0 else [], "none", comm=world))],
}
answers = world.gather(answers)
if answers:
    print(json.dumps(answers))
"""


def test_ranks_give_the_same_index_and_answers(index: mpindex.Index, corpus: Path, tmp_path: Path) -> None:
    printed = output_of("mpirun", "-np", 3, sys.executable, "-c", SCRIPT, corpus, json.dumps(FIELDS), folder=tmp_path)
    assert bytes_of(tmp_path / "files") == bytes_of(index)
    count = len(records())
    for rank, answers in enumerate(json.loads(printed)):
        absent, *raised = answers.pop("failures")
        assert absent and (raised == ["ZeroDivisionError"] * 2 if rank == 0 else all(raised))
        assert answers == {"documents": [count + 1, count + 1], "alone": count,
                           "run": index.run({"1": "red fox", "2": "rare7"}, 5, feedback="rm3").to_dict(),
                           "covered": index.overlap(index.text("d3"), min_words=2).covered}


def test_the_manuals_example(corpus: Path, tmp_path: Path) -> None:
    (tmp_path / "corpus").symlink_to(corpus.parent)
    (tmp_path / "topics.tsv").write_text("1\tred fox\n")
    [script] = (example for example in examples_in("docs/python.md") if "mpi4py" in example)
    output_of("mpirun", "-np", 2, sys.executable, "-c", script, folder=tmp_path)
    assert mpindex.Run(tmp_path / "run.txt")["1"][0].id == mpindex.Index(tmp_path / "index").search("red fox")[0].id


def test_only_a_communicator_is_taken(index: mpindex.Index) -> None:
    comm: Any = 0
    with pytest.raises(TypeError, match="intracommunicator"):
        index.verify(comm=comm)
