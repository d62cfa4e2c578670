"""Tables whose shapes and distributions come from a seed, so that none is chosen."""

from typing import NamedTuple

import numpy as np

MOST_CELLS = 20_000_000


def correlated(rng, n_rows, n_columns):
    """Standard normal columns that share a few hidden factors."""
    n_factors = rng.integers(1, 1 + max(1, n_columns // 2))
    loadings = rng.normal(size=(n_factors, n_columns)) / n_factors**0.5
    X = rng.normal(size=(n_rows, n_factors)) @ loadings
    X += rng.uniform(0.3, 1) * rng.normal(size=X.shape)
    return X / X.std(axis=0)


def skewed(rng, n_rows, n_columns):
    """Log-normal, like amounts of money."""
    return np.exp(correlated(rng, n_rows, n_columns) * rng.uniform(0.3, 1.2, n_columns))


def unscaled(rng, n_rows, n_columns):
    """Skewed columns in very different units."""
    return skewed(rng, n_rows, n_columns) * 10 ** rng.uniform(-1, 3, n_columns)


def counts(rng, n_rows, n_columns):
    """Small whole numbers, so that many distances tie."""
    return rng.poisson(skewed(rng, n_rows, n_columns)).astype(float)


def clustered(rng, n_rows, n_columns):
    """A few groups with heavy tails."""
    centres = 3 * rng.normal(size=(rng.integers(2, 10), n_columns))
    return rng.choice(centres, n_rows) + rng.standard_t(4, size=(n_rows, n_columns))


DISTRIBUTIONS = [correlated, skewed, unscaled, counts, clustered]


class DrawnTable(NamedTuple):
    shape: tuple[int, int, int]  # rows, minority rows, columns
    distribution: str
    X: np.ndarray
    y: np.ndarray


def draw_shape(rng):
    """Each size is log-uniform: 2 to 20 columns are as likely as 20 to 200."""
    while True:
        ranges = np.log([(500, 500_000), (0.002, 0.3), (2, 500)])
        n_rows, minority_share, n_columns = np.exp(rng.uniform(*ranges.T))
        shape = round(n_rows), round(n_rows * minority_share), round(n_columns)
        if 20 <= shape[1] <= 30_000 and shape[0] * shape[2] <= MOST_CELLS:
            return shape


def draw_table(rng, shape=None, distribution=None):
    n_rows, n_minority, n_columns = shape = shape or draw_shape(rng)
    distribution = distribution or rng.choice(DISTRIBUTIONS)
    X = distribution(rng, n_rows, n_columns)
    # The minority are the rows with the highest noisy score, so the classes overlap.
    score = X[:, 0] / X[:, 0].std() + 2 * rng.normal(size=n_rows)
    y = np.zeros(n_rows, dtype=int)
    y[np.argsort(score)[-n_minority:]] = 1
    return DrawnTable(shape, distribution.__name__, X, y)


def drawn_tables(seed, n_tables):
    for rng in np.random.default_rng(seed).spawn(n_tables):
        yield draw_table(rng)
