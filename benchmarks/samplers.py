"""Time each sampler beside imbalanced-learn's, and print the tables of the docs.

python benchmarks/samplers.py                   # everything
python benchmarks/samplers.py smote real        # some of: smote real others memory
python benchmarks/samplers.py others --sampler TomekLinks --shape 30000,6636,23
"""

import argparse
import gc
import os
import platform
import statistics
import time
import tracemalloc
from importlib.metadata import version

import numpy as np
import pandas as pd
from imblearn import over_sampling, under_sampling
from threadpoolctl import threadpool_limits

from smotelab import datasets, sampling

SHAPES = [  # rows, minority rows, columns
    (200, 20, 3),
    (11_183, 260, 6),
    (30_000, 6_636, 23),
    (284_807, 492, 30),
    (1_000_000, 1_000, 10),
    (200_000, 20_000, 10),
    (100_000, 10_000, 100),
    (5_000, 500, 1_000),
]
TABLES = ["german", "hypothyroid", "satimage", "yeast", "abalone", "vowel"]
OTHERS = [
    "RandomOverSampler",
    "RandomUnderSampler",
    "BorderlineSMOTE",
    "ADASYN",
    "TomekLinks",
    "EditedNearestNeighbours",
]
NUMBERS_ONLY = OTHERS[2:]  # in imbalanced-learn
CLEANERS = OTHERS[-2:]
# imbalanced-learn's cleaners need over a minute on these.
TOO_SLOW_TO_CLEAN = [SHAPES[3], SHAPES[4]]

clock = time.perf_counter


def simulate(shape, as_frame=False):
    """Two overlapping normal clouds, in shuffled order."""
    n_rows, n_minority, n_columns = shape
    rng = np.random.default_rng(0)
    y = rng.permutation(np.arange(n_rows) < n_minority).astype(int)
    X = rng.normal(size=(n_rows, n_columns))
    X[y == 1] += 2 / n_columns**0.5
    return (pd.DataFrame(X).add_prefix("x"), pd.Series(y)) if as_frame else (X, y)


def load_filled(name):
    """A real table with its gaps filled, as both libraries require."""
    X, y = datasets.load(name)
    X = X.dropna(axis=1, how="all")
    return X.fillna({c: X[c].mode()[0] for c in X if X[c].isna().any()}), y


def contestants(name, X):
    """Our sampler and imbalanced-learn's, set to do the same job."""
    ours = getattr(sampling, name)()
    peer = getattr(
        over_sampling if hasattr(over_sampling, name) else under_sampling, name
    )()
    is_frame = isinstance(X, pd.DataFrame)
    text = list(X.select_dtypes(exclude=["number", "bool"])) if is_frame else []
    if name == "SMOTE" and text:
        peer = over_sampling.SMOTENC(text)
    shared = {"random_state": 0, "kind_sel": "all"}
    for sampler in ours, peer:
        sampler.set_params(**{k: v for k, v in shared.items() if hasattr(sampler, k)})
    return ours, peer


def race(name, X, y, budget):
    """Best seconds of (ours, peer), taking turns until `budget` seconds are spent."""
    samplers = contestants(name, X)
    best, spent = [np.inf, np.inf], [0.0, 0.0]
    for turn in range(200):
        for side, sampler in enumerate(samplers):
            if spent[side] < budget or (turn < 3 and best[side] < budget * 2):
                start = clock()
                result = sampler.fit_resample(X, y)
                seconds = clock() - start
                del result
                best[side], spent[side] = (
                    min(best[side], seconds),
                    spent[side] + seconds,
                )
    return best


def peak_megabytes(sampler, X, y):
    """The most memory allocated at once during the call, and the result's size."""
    few = np.concatenate([np.flatnonzero(y == c)[:n] for c, n in enumerate([180, 20])])
    sampler.fit_resample(X.take(few, axis=0), y.take(few))  # first-call set-up
    gc.collect()
    tracemalloc.start()
    X_new, y_new = sampler.fit_resample(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6, (np.asarray(X_new).nbytes + np.asarray(y_new).nbytes) / 1e6


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(title, *cells):
    print(f"\n### {title}\n")
    row(*cells)
    row("---", *["--:"] * (len(cells) - 1))


def label(shape):
    return " / ".join(f"{n:,}" for n in shape)


def milliseconds(seconds):
    return f"{seconds * 1e3:,.{2 if seconds < 0.01 else 0}f}"


def timing_cells(ours, peer):
    return milliseconds(ours), milliseconds(peer), f"{peer / ours:.1f}x"


def mean_of(speedups):
    return f"**{statistics.geometric_mean(speedups):.1f}x**" if speedups else ""


def report_smote(shapes, names):
    columns = ["ours, ms", "peer, ms", "speed-up"]
    kinds = [f"{kind}: {columns[0]}" for kind in ("Array", "DataFrame")]
    first = "Rows / minority / columns"
    header("SMOTE", first, kinds[0], *columns[1:], kinds[1], *columns[1:])
    speedups = {False: [], True: []}
    for shape in shapes:
        cells = []
        for as_frame, found in speedups.items():
            ours, peer = race("SMOTE", *simulate(shape, as_frame), budget=0.6)
            found.append(peer / ours)
            cells += timing_cells(ours, peer)
        row(label(shape), *cells)
    arrays, frames = map(mean_of, speedups.values())
    row("Geometric mean", "", "", arrays, "", "", frames)


def report_real(shapes, names):
    title = "Real tables: SMOTE's times, then each other sampler's speed-up"
    header(title, "Table", "Peer", "Ours, ms", "Peer, ms", "SMOTE", *names)
    speedups = {name: [] for name in ["SMOTE", *names]}
    for table in TABLES:
        X, y = load_filled(table)
        peer_name = type(contestants("SMOTE", X)[1]).__name__
        cells = []
        for name, found in speedups.items():
            if peer_name == "SMOTENC" and name in NUMBERS_ONLY:
                cells.append("no peer")
                continue
            ours, peer = race(name, X, y, budget=0.2)
            found.append(peer / ours)
            timings = timing_cells(ours, peer)
            cells += timings if name == "SMOTE" else timings[-1:]
        row(table, peer_name, *cells)
    row("Geometric mean", "", "", "", *map(mean_of, speedups.values()))


def report_others(shapes, names):
    title = "The other samplers: speed-up on arrays / on DataFrames"
    header(title, "Rows / minority / columns", *names)
    speedups = {name: ([], []) for name in names}
    for shape in shapes:
        inputs = simulate(shape), simulate(shape, as_frame=True)
        cells = []
        for name in names:
            if name in CLEANERS and shape in TOO_SLOW_TO_CLEAN:
                cells.append("not run")
                continue
            pair = []
            for (X, y), found in zip(inputs, speedups[name], strict=True):
                ours, peer = race(name, X, y, budget=0.15)
                found.append(peer / ours)
                pair.append(f"{peer / ours:.1f}x")
                if peer > 5:  # the search is all that counts, so once is enough
                    break
            cells.append(" / ".join(pair))
        row(label(shape), *cells)
    means = (filter(None, map(mean_of, pair)) for pair in speedups.values())
    row("Geometric mean", *map(" / ".join, means))


def report_memory(shapes, names):
    title = "Peak memory in MB: ours / the peer's"
    first = ["Rows / minority / columns", "SMOTE's result", "SMOTE"]
    header(title, *first, "SMOTE, DataFrame", *names)
    for shape in shapes:
        arrays = simulate(shape)
        runs = [("SMOTE", arrays), ("SMOTE", simulate(shape, as_frame=True))]
        cells = []
        for name, (X, y) in runs + [(name, arrays) for name in names]:
            n_searches = shape[0] if name in CLEANERS else shape[1]
            if name in NUMBERS_ONLY and n_searches * shape[0] >= 10**9:
                cells.append("not run")
                continue
            ours, peer = (peak_megabytes(s, X, y) for s in contestants(name, X))
            digits = 2 if peer[0] < 1 else 1 if peer[0] < 100 else 0
            cells = cells or [f"{ours[1]:.{digits}f}"]
            cells.append(f"{ours[0]:.{digits}f} / {peer[0]:.{digits}f}")
        row(label(shape), *cells)


PARTS = {
    "smote": report_smote,
    "real": report_real,
    "others": report_others,
    "memory": report_memory,
}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(PARTS)}")
    parser.add_argument("--sampler", action="append", choices=OTHERS)
    parser.add_argument(
        "--shape",
        action="append",
        type=lambda text: tuple(int(n) for n in text.split(",")),
        help="rows,minority,columns",
    )
    parser.add_argument(
        "--one-core",
        action="store_true",
        help="allow each side one thread and count CPU time: fair on a busy machine",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(sorted(unknown))}")
    if arguments.one_core:
        global clock
        clock = time.process_time
        threadpool_limits(1)
    packages = ["imbalanced-learn", "scikit-learn", "numpy", "scipy", "pandas"]
    cores = "one core's CPU time" if arguments.one_core else f"{os.cpu_count()} cores"
    print(
        f"{platform.system()} {platform.machine()}, {cores}, "
        f"Python {platform.python_version()}, "
        + ", ".join(f"{package} {version(package)}" for package in packages)
    )
    for part in arguments.parts or PARTS:
        PARTS[part](arguments.shape or SHAPES, arguments.sampler or OTHERS)


if __name__ == "__main__":
    main()
