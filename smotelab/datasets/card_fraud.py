"""Lesson 17's made-up card payments, in which the fraud keeps changing."""

import numpy as np

_N_COLUMNS = 6


def changing_fraud(
    n_months: int = 12, *, seed: int = 0
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Payments in time order: six scaled features, y = 1 for fraud, and the month.

    A month has 190 honest payments and 10 frauds. All frauds look a little alike, but
    each month's frauds cluster around a centre that no other month has.
    """
    rng = np.random.default_rng(seed)
    month = np.repeat(np.arange(1, n_months + 1), 200)
    y = rng.permuted(np.tile(np.repeat([0, 1], [190, 10]), (n_months, 1)), axis=1)
    fraud = y.ravel() == 1
    monthly_centres = rng.normal(loc=0.8, size=(n_months, _N_COLUMNS))
    X = rng.normal(size=(len(month), _N_COLUMNS))
    X[fraud] = monthly_centres[month[fraud] - 1] + 0.25 * X[fraud]
    return X, y.ravel(), month
