"""Answers that differ from the solutions and known mistakes. See test_exercises.py."""

import numpy as np
import pandas as pd
from imblearn.over_sampling import RandomOverSampler
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from smotelab import RandomUnderSampler


def tree_after(sampler):
    def method(X, y, X_new):
        tree = DecisionTreeClassifier(min_samples_leaf=0.1, random_state=0)
        return tree.fit(*sampler.fit_resample(X, y))

    return method


def drop_with_pandas(X, y, ratio, rng):
    table = pd.DataFrame(X).assign(label=y)
    common = table[table.label == 0]
    surplus = common.sample(max(len(common) - ratio * y.sum(), 0), random_state=rng)
    kept = table.drop(surplus.index)
    return kept.drop(columns="label"), kept.label


def dropping(choose):
    def drop(X, y, ratio, rng):
        kept = choose(X[y == 0], ratio * y.sum(), rng)
        return np.vstack([kept, X[y == 1]]), [0] * len(kept) + [1] * y.sum()

    return drop


def copying(choose):
    def copy(X, y, n, rng):
        copies = choose(X[y == 1], n, rng)
        return np.vstack([copies, X]), np.r_[np.ones(len(copies)), y]

    return copy


def unseeded(rng):
    """A generator that, like the global one, never repeats itself."""
    return np.random.default_rng(next(SEEDS))


SEEDS = iter(range(10**9))

RIGHT = {
    "lab-rank-the-proteins": [
        tree_after(RandomOverSampler(random_state=0)),
        tree_after(RandomUnderSampler(ratio=1, random_state=0)),
        lambda X, y, X_new: (
            make_pipeline(StandardScaler(), LogisticRegression())
            .fit(X, y)
            .predict_proba(X_new)[:, 1]
        ),
    ],
    "write-drop-at-random": [
        drop_with_pandas,
        dropping(lambda rows, n, rng: rng.permutation(rows)[:n]),
        dropping(lambda rows, n, rng: rows[rng.random(len(rows)).argsort() < n]),
    ],
    "write-copy-at-random": [
        copying(lambda rows, n, rng: [rows[rng.integers(len(rows))] for _ in range(n)]),
        copying(
            lambda rows, n, rng: rows.repeat(
                rng.multinomial(n, np.ones(len(rows)) / len(rows)), axis=0
            )
        ),
    ],
    "mend-auc-by-pairs": [roc_auc_score],
}

WRONG = {
    "write-drop-at-random": [
        dropping(lambda rows, n, rng: np.roll(rows, rng.integers(99), axis=0)[:n]),
        dropping(lambda rows, n, rng: rows[rng.random(len(rows)) < n / len(rows)]),
        dropping(lambda rows, n, rng: rng.permutation(rows[1:])[:n]),
        dropping(lambda rows, n, rng: rng.permuted(rows, axis=0)[:n]),
        dropping(lambda rows, n, rng: unseeded(rng).permutation(rows)[:n]),
        dropping(lambda rows, n, rng: np.random.default_rng(0).permutation(rows)[:n]),
        lambda X, y, ratio, rng: X,
    ],
    "write-copy-at-random": [
        copying(lambda rows, n, rng: rows[rng.integers(len(rows) - 1, size=n)]),
        copying(lambda rows, n, rng: rows[rng.integers(1, len(rows), size=n)]),
        copying(lambda rows, n, rng: rng.choice(rows, n + 1)),
        copying(lambda rows, n, rng: rng.choice(rows, n) + 0.01),
        copying(lambda rows, n, rng: unseeded(rng).choice(rows, n)),
        copying(lambda rows, n, rng: rng.permutation(rows)[np.arange(n) % len(rows)]),
    ],
}

WORKED = {
    "loss-at-the-library": 0.7,  # 6 × 32 = 192 stay; 448 / 640
    "after-the-copies": [120, 4.25],  # 24 + 4 × 24; 510 / 120
}
