"""The texts, inputs and results of the wide suite."""
