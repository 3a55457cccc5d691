"""The memory of listing and deleting very many matches."""

from harness import product
from harness.bench import Bench, Case
from harness.measure import measure

DOCUMENTS = 10_000_000


def stream(bench: Bench) -> None:
    count = round(DOCUMENTS * bench.fraction)
    corpus, index, ids = (bench.scratch / name for name in ("corpus.tsv", "index", "ids.txt"))
    with corpus.open("w") as output:
        output.writelines(f"document-{number}\tthe word{number % 1000}\n" for number in range(count))
    product.build(bench, f"{count:,} tiny documents", [corpus], once=True)

    matched = measure(product.command(bench, 0, "match", index, "the"), stdout=ids)
    bench.report.row("match", matched)
    with ids.open() as lines:
        bench.report.require("every id is printed", sum(1 for _ in lines) == count)
    bench.report.at_most("MB of match", matched.peak_bytes / 1e6, 100)

    deleted = measure(product.command(bench, 0, "delete", index, "--query", "the -word7"))
    bench.report.row("delete --query", deleted)
    bench.report.at_most("MB of delete --query", deleted.peak_bytes / 1e6, 100)


CASES: dict[str, Case] = {"stream": stream}
