"""Time `smotelab.compare`, and count how often it claims a gain on pure noise.

python benchmarks/compare.py [speed] [scale] [noise]

`speed` times `compare` against imbalanced-learn pipelines, and `scale` on large tables.
Both run by default. `noise` is seeded, so it gives the same figures on any machine.
"""

import math
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE, SMOTENC, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from joblib import Parallel, delayed
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer, precision_score
from sklearn.model_selection import TunedThresholdClassifierCV, cross_validate
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from smotelab import compare, datasets

LINEAR = LogisticRegression(max_iter=1000)
SCORING = {
    "average_precision": "average_precision",
    "roc_auc": "roc_auc",
    "recall": "recall",
    "precision": make_scorer(precision_score, zero_division=0),
    "brier": "neg_brier_score",
    "balanced_accuracy": "balanced_accuracy",
}


def simulate(n_rows, n_numbers, n_categories, rare_share=0.02, bent=False):
    """A table of correlated numeric features, and categorical ones with 3 to 40 values.

    The first numeric feature has some missing values. `bent` adds an interaction of two
    features to the label, which a linear model cannot learn.
    """
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=(n_rows, n_numbers)) + rng.normal(size=(n_rows, 1))
    risk = numbers[:, :3].sum(axis=1) + 3 * rng.logistic(size=n_rows)
    if bent:  # so that the linear model, which is the quickest, does not win
        risk += 2 * numbers[:, 3] * numbers[:, 4]
    X = pd.DataFrame(numbers).add_prefix("number_")
    X.loc[rng.random(n_rows) < 0.05, "number_0"] = np.nan
    for column, n_levels in enumerate(np.geomspace(3, 40, n_categories).astype(int)):
        codes = (n_levels * rng.random(n_rows) ** 2).astype(int)
        X[f"category_{column}"] = np.char.add("level_", codes.astype(str))
        risk += codes % 2
    return X, pd.Series(risk > np.quantile(risk, 1 - rare_share), dtype=int)


def peer_pipelines(X, y):
    """The seven remedies, as someone would write them with imbalanced-learn."""
    numbers = list(X.select_dtypes("number"))
    categories = [name for name in X if name not in numbers]
    codes = list(range(len(numbers), X.shape[1]))
    scale = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    one_hot = OneHotEncoder(handle_unknown="ignore", max_categories=30)
    ordinal = OrdinalEncoder(
        handle_unknown="use_encoded_value",
        unknown_value=-1,
        encoded_missing_value=30,
        max_categories=30,
    )
    prepare = make_column_transformer((scale, numbers), (one_hot, categories))
    model, under = LogisticRegression(max_iter=1000), RandomUnderSampler(random_state=0)

    def with_smote(share, *then):
        options = {"sampling_strategy": share, "random_state": 0}
        if not categories:
            return make_pipeline(prepare, SMOTE(**options), *then, model)
        return make_pipeline(
            make_column_transformer((scale, numbers), (ordinal, categories)),
            SMOTENC(codes, **options),
            *then,
            make_column_transformer((one_hot, codes), remainder="passthrough"),
            model,
        )

    weighted = LogisticRegression(max_iter=1000, class_weight="balanced")
    return [
        make_pipeline(prepare, TunedThresholdClassifierCV(model, cv=3)),
        make_pipeline(prepare, model),
        make_pipeline(prepare, weighted),
        make_pipeline(prepare, under, model),
        make_pipeline(prepare, RandomOverSampler(random_state=0), model),
        with_smote(1.0),
        with_smote(math.sqrt(y.mean() / (1 - y.mean())), under),
    ]


def timed(function, *arguments, clock=time.perf_counter, **options):
    start = clock()
    result = function(*arguments, **options)
    return clock() - start, result


cpu_timed = partial(timed, clock=time.process_time)


@threadpool_limits.wrap(1)  # more BLAS threads only slow the peer on these tables
def speed():
    tables = {
        name: datasets.load(name) for name in ("german", "hypothyroid", "satimage")
    }
    tables["simulated, mixed"] = simulate(10_000, 10, 5)
    tables["simulated, numeric"] = simulate(30_000, 20, 0)
    print("| Table | Rows | `compare` | Peer | Ratio | Ratio to six |")
    print("|---|--:|--:|--:|--:|--:|")
    X, y = tables["german"]  # a warm-up, so that imports are not timed
    compare(X, y, LINEAR, folds=2, progress=False)
    peer_pipelines(X, y)[-1].fit(X, y)
    for name, (X, y) in tables.items():
        ours, result = cpu_timed(compare, X, y, LINEAR, progress=False)
        options = {"cv": result.splits, "scoring": SCORING, "error_score": "raise"}
        theirs = [
            cpu_timed(cross_validate, pipeline, X, y, **options)[0]
            for pipeline in peer_pipelines(X, y)
        ]
        print(
            f"| {name} | {len(X):,} | {ours:.2f} s | {sum(theirs):.2f} s "
            f"| {sum(theirs) / ours:.1f}x | {sum(theirs[1:]) / ours:.1f}x |",
            flush=True,
        )


def resources(who):
    """A whole process's CPU time and peak memory, as two cells of a Markdown table."""
    try:
        import resource
    except ImportError:  # Windows
        return "not measured | not measured"
    used = resource.getrusage(getattr(resource, who))
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return f"{used.ru_utime + used.ru_stime:.0f} s | {peak / 1e9:.2f} GB"


def call(*shape):
    X, y = simulate(*shape, bent=True)
    seconds, _ = timed(lambda: compare(X, y, progress=False).model)
    return seconds, resources("RUSAGE_SELF")


def command(*shape):
    X, y = simulate(*shape, bent=True)
    with tempfile.TemporaryDirectory() as folder:
        X.round(4).assign(rare=y).to_csv(Path(folder) / "table.csv", index=False)
        words = "-m smotelab compare table.csv --target rare --report page.html"
        words += " --score table.csv --out scored.csv"
        arguments = [sys.executable, *words.split()]
        seconds, _ = timed(
            subprocess.run, arguments, check=True, capture_output=True, cwd=folder
        )
    return seconds, resources("RUSAGE_CHILDREN")


def scale():
    print("| Rows | Numbers, texts | Rare | Through | Time | CPU time | Memory |")
    print("|--:|---|--:|---|--:|--:|--:|")
    for run, *shape in [
        (call, 5_000, 20, 10, 0.05),
        (command, 300_000, 20, 10, 0.02),
        (call, 300_000, 30, 0, 0.1),
    ]:
        # A new process, so that the peak memory does not include earlier tables.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            seconds, used = pool.submit(run, *shape).result()
        n_rows, n_numbers, n_categories, rare_share = shape
        print(
            f"| {n_rows:,} | {n_numbers}, {n_categories} | {rare_share:.1%} "
            f"| {run.__name__} | {seconds:.0f} s | {used} |",
            flush=True,
        )


def claims_on_noise(seed, n_rows, n_rare, estimator):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(n_rows, 5)), np.arange(n_rows) < n_rare
    result = compare(X, y, estimator, random_state=seed, progress=False)
    claims_gain = bool(result.better_ranking or result.better_decisions)
    # The verdict mentions "chance" only to say that the model does not beat it.
    claims_use = result.is_useful or "chance" not in result.verdict
    winner = result.models["roc_auc"].max()
    return (
        claims_gain,
        claims_use,
        claims_gain or claims_use,
        winner,
        result.expected["roc_auc"],
    )


def noise(n_seeds=100):
    print("| Pure noise | A gain | Beats chance | Either | Best ROC AUC | Reported |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, *case in [
        ("default, 40 rare rows in 400", 400, 40, None),
        ("a tree, 40 in 400", 400, 40, DecisionTreeClassifier()),
    ]:
        runs = Parallel(-1)(delayed(claims_on_noise)(s, *case) for s in range(n_seeds))
        gain, use, either, winner, reported = np.mean(runs, axis=0)
        print(
            f"| {name} | {gain:.1%} | {use:.1%} | {either:.1%} | {winner:.3f} "
            f"| {reported:.3f} |",
            flush=True,
        )


if __name__ == "__main__":
    parts = {"speed": speed, "scale": scale, "noise": noise}
    for part in sys.argv[1:] or ["speed", "scale"]:
        parts[part]()
        print()
