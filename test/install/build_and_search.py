"""Builds an index in the folder that is named, and prints a search's best hit and a run's mean average precision."""

import sys

import mpindex

texts = ["it is what it is", "what is it", "it is a banana"]
index = mpindex.build(({"id": f"T{number}", "text": text} for number, text in enumerate(texts)), sys.argv[1])
print(index.search("banana")[0].id, mpindex.evaluate({"q1": {"T2": 1}}, index.run({"q1": "banana"}), "map")["map"])
