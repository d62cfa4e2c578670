"""Reads SMOTE's choices back from its output.

In a table of scattered rows, a point on the line through two rows gives away both
rows and its λ. So any implementation can be read, however it uses the generator.
"""

from typing import Any

import numpy as np

CLOSE = 1e-4  # loose enough for float32


def distance_ranks(minority: np.ndarray, power: float = 2) -> np.ndarray:
    """At [i, j], 1 if row j is the nearest to row i, 2 if the next, and so on."""
    distances = np.linalg.norm(minority[:, None] - minority, ord=power, axis=2)
    return distances.argsort().argsort()


def project(
    points: np.ndarray, starts: np.ndarray, directions: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each point and line: how far along the line it is, and how far off it."""
    offset = points[:, None] - starts
    along = (offset * directions).sum(axis=2) / (directions**2).sum(axis=1)
    return along, np.linalg.norm(offset - along[..., None] * directions, axis=2)


def smallest_k(synthetic: np.ndarray, rare: np.ndarray, stretch: Any = 1) -> float:
    """The fewest neighbours with which SMOTE could have made `synthetic` from `rare`.

    Distances are measured with the columns multiplied by `stretch`. It is infinite if
    some row lies between no two rare rows.
    """
    first, second = np.triu_indices(len(rare), 1)
    along, miss = project(synthetic, rare[first], rare[second] - rare[first])
    on_segment = (miss < CLOSE) & (abs(along - 0.5) < 0.5 + CLOSE)
    ranks = distance_ranks(rare * stretch)
    needed = np.where(on_segment, np.minimum(ranks, ranks.T)[first, second], np.inf)
    return float(needed.min(axis=1).max())


def positions(rows: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Where each row is in `table`, or -1 if it is not there."""
    gaps = abs(rows[:, None] - table).max(axis=2)
    return np.where(gaps.min(axis=1) < CLOSE, gaps.argmin(axis=1), -1)


def is_standard(rows: np.ndarray) -> bool:
    """Whether a scaler was fitted on these very rows, dividing by n or by n − 1."""
    centred = abs(rows.mean(axis=0)).max() < CLOSE
    return bool(centred and abs(rows.std(axis=0) - 1).max() < 0.02)


def standardise(rows: np.ndarray, training_rows: np.ndarray) -> np.ndarray:
    """`rows`, scaled by a `StandardScaler` that was fitted on `training_rows`."""
    return (rows - training_rows.mean(axis=0)) / training_rows.std(axis=0)
