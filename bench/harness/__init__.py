"""What the benchmark suites share: corpora, peers, measuring and reporting."""
