"""Lesson 11's made-up clinic."""

import numpy as np

_N_TEXTURES = 18


def scans(
    n_healthy: int, n_diseased: int, *, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Twenty measurements of a spot on each scan, and y = 1 for disease.

    Column 0 is the spot's area in mm², in the hundreds. Column 1 is the irregularity
    of its edge, from 0 to 1. The rest are weak features of its texture, near 0.5.
    """
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat([0, 1], [n_healthy, n_diseased]))
    centre = np.array([400, 0.4] + [0.5] * _N_TEXTURES)
    spread = np.array([80, 0.08] + [0.05] * _N_TEXTURES)
    shift = np.array([0.6, 1.2] + [0.2] * _N_TEXTURES)
    deviations = rng.normal(size=(len(y), len(centre))) + np.outer(y, shift)
    return centre + spread * deviations, y
