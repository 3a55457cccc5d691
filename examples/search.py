#!/usr/bin/env python3
"""Ask one mpindex process many queries. Usage: search.py INDEX QUERY..."""

import json
import subprocess
import sys
from typing import Any


def search(process: "subprocess.Popen[str]", query: str) -> Any:
    assert process.stdin and process.stdout
    print("q", " ".join(query.split()), sep="\t", file=process.stdin, flush=True)
    answer = json.loads(process.stdout.readline())
    if "error" in answer:
        raise ValueError(answer["error"])
    return answer["hits"]


def main() -> None:
    command = ["mpindex", "search", sys.argv[1], "--queries", "-", "--json", "--plain", "-k", "3"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        for query in sys.argv[2:]:
            print(query, [hit["id"] for hit in search(process, query)])


if __name__ == "__main__":
    main()
