"""Seeded simulations that several lessons share. In `y`, 1 is the rare class."""

import numpy as np


def two_clouds(
    n_majority: int,
    n_minority: int,
    *,
    separation: float = 2.0,
    n_columns: int = 2,
    seed: int = 0,
) -> tuple[np.ndarray, np.ndarray]:
    """Two round Gaussian clouds whose centres are `separation` deviations apart.

    With a separation of 0 the table is pure noise: no model can beat chance.
    """
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat([0, 1], [n_majority, n_minority]))
    X = rng.normal(size=(len(y), n_columns))
    X[y == 1] += separation / np.sqrt(n_columns)
    return X, y
