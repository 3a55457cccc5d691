"""Convert a folder of JSON Lines files to Parquet, with Arrow's defaults. Usage: write_parquet.py FOLDER OUTPUT"""

import sys
from pathlib import Path

from pyarrow import json, parquet

ROWS_PER_GROUP = 1000  # as in FineWeb

for file in sorted(Path(sys.argv[1]).iterdir()):
    table = json.read_json(file, json.ReadOptions(block_size=file.stat().st_size))
    parquet.write_table(table, Path(sys.argv[2]) / f"{file.stem}.parquet", row_group_size=ROWS_PER_GROUP)
