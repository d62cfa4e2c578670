"""Time `read_table` against `pandas.read_csv`.

python benchmarks/read_table.py

pandas is told the separator, decimal mark and date format. `read_table` must find them.
"""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from smotelab import read_table

N_ROWS = 300_000


def seconds(read, path):
    start = time.process_time()
    read(path)
    return time.process_time() - start


def main():
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(N_ROWS, 30)).round(6)).add_prefix("x")
    moments = pd.to_datetime(rng.integers(10**9, 2 * 10**9, N_ROWS), unit="s")
    mixed = numbers.assign(
        **{f"x{i}": rng.choice(["low", "middle", "high"], N_ROWS) for i in range(8)},
        x8=moments.strftime("%d.%m.%Y %H:%M"),
    )
    european = {"sep": ";", "decimal": ","}
    dates = {"parse_dates": ["x8"], "date_format": "%d.%m.%Y %H:%M"}
    print("| 300,000 rows by 30 columns | `read_table` | `pandas.read_csv` |")
    print("|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, table, style, extra in [
            ("numbers", numbers, {}, {}),
            (
                "semicolons, decimal commas, 8 text columns, a date",
                mixed,
                european,
                dates,
            ),
        ]:
            table.to_csv(path, index=False, **style)
            ours = seconds(read_table, path)
            theirs = seconds(partial(pd.read_csv, **style, **extra), path)
            print(f"| {name} | {ours:.1f} s | {theirs:.1f} s |")


if __name__ == "__main__":
    main()
