"""The benchmarks. Each module names its cases in CASES."""
